"""Commands for instructors."""

from pathlib import Path
from typing import Annotated

import typer

from logitlab.cli import quiz, team
from logitlab.cli.opening import opened
from logitlab.cli.options import CONFIG_NAME, Assignment, Config, Graded, find_config, settings_line
from logitlab.support.errors import UserError
from logitlab.support.files import quoted

commands = typer.Typer()

Container = Annotated[
    bool,
    typer.Option("--container", help="Grade in Docker or Podman, even where it is not needed."),
]


@commands.command()
def init(
    path: Annotated[Path, typer.Argument(metavar="[FILE]")] = Path(CONFIG_NAME),
) -> None:
    """Write a short course.toml, with a seed of your own, for due dates and the like."""
    from logitlab.policy import write_template

    write_template(path)
    print(f"Wrote {path}.")


@commands.command()
def release(
    assignment: Assignment,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    config: Config = None,
) -> None:
    """Make the handout, and autograder.zip for Gradescope and otter."""
    from logitlab.hosts.release import make_release

    print(settings_line(find_config(config)))
    print(*make_release(assignment.lower(), out, find_config(config)), sep="\n")


@commands.command()
def grade(
    assignment: Assignment,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    source: Annotated[
        Path | None,
        typer.Argument(help="A file, a folder or an LMS download. By default, the kept uploads."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Workers. By default, one for each core.")
    ] = None,
    config: Config = None,
    student: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="Grade only this student, even if nothing has changed."),
    ] = None,
    confirm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY", help="Let this student's held grade stand. Also takes a kind of hold."
        ),
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Take this upload out of the class.")
    ] = None,
    revision: Annotated[
        bool, typer.Option("--revision", help="Grade the download as revisions of earlier work.")
    ] = False,
    new_cases: Annotated[
        bool, typer.Option("--new-cases", help="Grade on the course's present checks.")
    ] = False,
    release: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Grade on the checks of this release.")
    ] = None,
    container: Container = False,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Go on where student code cannot be confined.")
    ] = False,
) -> None:
    """Grade a class. Run it again after any change: only what is new is graded."""
    from rich.console import Console
    from rich.progress import track

    from logitlab.classroom.grades.book import accounts_of
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.classroom.storage.snapshots import keep_snapshot
    from logitlab.classroom.students.naming import (
        keys_named,
        refuse_nameless_file,
        shared_uploads,
        under_known_keys,
    )
    from logitlab.classroom.uploads import batch
    from logitlab.classroom.uploads.handins import Arrival
    from logitlab.cli import summaries
    from logitlab.intake import Download, find_uploads

    assignment = assignment.lower()
    if quiz.is_quiz(assignment, out, config):
        if revision or new_cases or release:
            raise UserError("--revision, --new-cases and --release are for homework, not a quiz.")
        quiz.grade_quiz(assignment, out, source, config, student or [], confirm or [], drop or [])
        return
    if new_cases and release:
        raise UserError("Give --new-cases or --release, but not both.")
    if container and unconfined:
        raise UserError("Give --container or --unconfined, but not both.")
    if student and (new_cases or release):
        raise UserError(
            "Other checks apply to the whole class. For one student, use another --out."
        )
    if revision and not source:
        raise UserError("--revision needs the download that holds the revisions.")
    if source and source.resolve() == out.resolve():
        raise UserError("--out must be another folder than the one with the submissions.")
    download = (
        find_uploads(source, assignment, ignore=out) if source else Download("kept uploads", [])
    )
    with opened(out, assignment if source else None, config) as room:
        state, is_single_file = room.state, download.layout == "single file"
        if state.assignment != assignment:
            raise UserError(f"{out} holds the grades of {state.assignment}. Use another --out.")
        if not (new_cases or release):
            room.refuse_without_bank()
        if revision and room.rules.settings.recover is None:
            raise UserError(
                "First say what share of the lost points a revision wins back: put a line like "
                f"`recover = 0.5` under {room.rules.table()} in course.toml."
            )
        accounts, known = accounts_of(room), [handin.student for handin in state.handins.values()]
        uploads = under_known_keys(download.uploads, state.handins, accounts)
        shared = shared_uploads(uploads, accounts)
        if is_single_file:
            refuse_nameless_file(assignment, uploads[0], state.handins)
        offered = [upload.student for upload in uploads] if source else known
        again = keys_named(student or [], offered, accounts)
        # An interrupted run may have dropped them already.
        to_drop = [name for name in drop or [] if state.is_finished or accounts.has_upload(name)]
        dropped = keys_named(to_drop, known, accounts)
        keys = (again or {student.key for student in offered}) - dropped
        if revision and keys.isdisjoint({*state.handins, *shared}):
            raise UserError(f"Nobody in {source} has earlier work in {out}, so none is a revision.")

        state.is_finished, arrived = False, {}
        batch.drop(room, dropped)
        if source:
            arrival = Arrival(room, source, is_single_file, bool(again), revision, shared)
            arrived = batch.take_in(room, arrival, [u for u in uploads if u.student.key in keys])
        room.save()
        keep_snapshot(room, renew=new_cases, release=release)
        to_grade = batch.uploads_to_grade(room, arrived, again)
        run = batch.ClassRun(room, source, must_confine=not unconfined)
        if to_grade:
            run.confine(in_container=container)
        console = Console(stderr=True)
        done = run.grade(to_grade, jobs)
        hide = not console.is_terminal
        graded = set(track(done, "Grading", len(to_grade), console=console, disable=hide))
        state.limits, state.choices = room.policy.limits, room.question_settings
        state.is_finished, state.conditions = True, run.conditions

        published = publish(room, confirm=confirm or [])
        revised = {state.handins[key].revises for key in arrived}
        summaries.of_run(published, download.layout, (keys - revised) | arrived.keys(), graded)
        kept = state.first_attempts.keys() - {student.key for student in offered}
        summaries.of_class(room, published, len(kept), repeats_idle_settings=True)
        mark_as_shown(room, published)


@commands.command()
def gradebook(
    graded: Graded,
    export: Annotated[Path, typer.Argument(metavar="EXPORT.csv", help="From your LMS.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default DIR/upload.csv.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="If its title does not name the assignment.")
    ] = None,
    rescale: Annotated[
        bool, typer.Option("--rescale", help="Scale totals to the column's own maximum.")
    ] = False,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Forget the exports that this class was given before.")
    ] = False,
    config: Config = None,
) -> None:
    """Fill one column of your LMS's gradebook export, ready to upload."""
    from logitlab.classroom.grades.returned import note_returned
    from logitlab.classroom.lms.gradebook_upload import fill, read_target, refuse_out
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with opened(graded, None, config, usage="logitlab gradebook DIR EXPORT.csv") as room:
        out = out or room.folder.upload
        refuse_out(room, out, export)
        room.refuse_unfinished()
        target = read_target(room, export, column, rescale=rescale, afresh=afresh)
        room.add_to_roster()
        published = publish(room)  # so that the latest marks and settings count
        if target is None:
            print(
                f"{published.assignment} is practice, so there is nothing to upload. To count it, "
                f"put `for_credit = true` under {room.rules.table()} in course.toml."
            )
            return
        filling = fill(target, published)
        note_returned(room.state, filling.filled, is_upload=True)
        room.save()  # first, so that no grade goes out without being on record
        room.outputs.write(out, filling.data)
        summaries.of_gradebook(filling, published, out)
        mark_as_shown(room, published, out)


@commands.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path("logitlab-demo"),
    container: Container = False,
) -> None:
    """Make a sample class, grade it, mark it, pack its grades and feedback, and give it a quiz."""
    from logitlab.cli import summaries
    from logitlab.container.engines import NoContainer
    from logitlab.demo import sample_class as sample
    from logitlab.demo import sample_quiz

    def show(*words: Path | str) -> None:
        print("\n$ logitlab", *map(quoted, words))

    assignment = sample.write_class(out)
    graded, config = out / "graded", out / CONFIG_NAME
    download, export = out / sample.DOWNLOAD, out / sample.EXPORT
    print(f"Wrote a simulated class to {out}.")
    show("grade", assignment, download, "--out", graded, "--config", config)
    try:
        grade(assignment, graded, download, config=config, container=container)
    except NoContainer as refusal:
        if container:
            raise
        print(f"\nFor a real class, `grade` would stop here.\n{refusal}")
        print("The demo's answers are logitlab's own, so it goes on with --unconfined.\n")
        grade(assignment, graded, download, config=config, unconfined=True)
    show("share", graded, "ta1", "ta2")
    team.share(graded, ["ta1", "ta2"])
    sheet = sample.write_marks(graded)
    print("\nWrote sample marks, as the markers' pages would.")
    show("marks", graded, sheet)
    team.marks(graded, [sheet])
    show("gradebook", graded, export)
    gradebook(graded, export)
    show("feedback", graded, "--out", out / "feedback.zip")
    team.feedback(graded, out / "feedback.zip")
    answers, sat = sample_quiz.write_quiz(config, assignment), out / "graded-quiz"
    print(f"\nDrew {sample_quiz.NAME}, as `logitlab quiz` would, and typed in sample answers.")
    show("grade", sample_quiz.NAME, answers, "--out", sat, "--config", config)
    quiz.grade_quiz(sample_quiz.NAME, sat, answers, config)
    show("term", graded, sat, "--out", out / "term.csv")
    team.term([graded, sat], out / "term.csv")
    summaries.of_demo(graded, sat)
