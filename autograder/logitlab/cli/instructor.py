"""Commands for instructors."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from logitlab.cli import quiz, team
from logitlab.cli.opening import open_for_command
from logitlab.cli.options import CONFIG_NAME, Assignment, Config, Graded, find_config, settings_line
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell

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

    from logitlab.classroom.grades.book import load_accounts
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.classroom.storage.snapshots import ensure_snapshot
    from logitlab.classroom.students.naming import (
        group_uploads_of_partners,
        refuse_nameless_file,
        resolve_upload_keys,
        with_known_keys,
    )
    from logitlab.classroom.uploads import batch
    from logitlab.classroom.uploads.handins import DownloadImport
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
    with open_for_command(out, assignment if source else None, config) as classroom:
        state, is_single_file = classroom.state, download.layout == "single file"
        if state.assignment != assignment:
            raise UserError(f"{out} holds the grades of {state.assignment}. Use another --out.")
        if not (new_cases or release):
            classroom.require_bank()
        if revision and classroom.rules.settings.recover is None:
            raise UserError(
                "First say what share of the lost points a revision wins back: put a line like "
                f"`recover = 0.5` under {classroom.rules.table_name()} in course.toml."
            )

        # Work out which keys this run is about. Nothing is changed yet.
        accounts = load_accounts(classroom)
        known = [handin.student for handin in state.handins.values()]
        uploads = with_known_keys(download.uploads, state.handins, accounts)
        group_upload_of = group_uploads_of_partners(uploads, accounts)
        if is_single_file:
            refuse_nameless_file(assignment, uploads[0], state.handins)
        offered = [upload.student for upload in uploads] if source else known
        offered_keys = {label.key for label in offered}
        forced_keys = resolve_upload_keys(student or [], offered, accounts)
        # An interrupted run may have dropped them already.
        to_drop = [name for name in drop or [] if state.is_finished or accounts.has_upload(name)]
        dropped = resolve_upload_keys(to_drop, known, accounts)
        keys = (forced_keys or offered_keys) - dropped
        if revision and keys.isdisjoint({*state.handins, *group_upload_of}):
            raise UserError(f"Nobody in {source} has earlier work in {out}, so none is a revision.")

        # Take in the download.
        state.is_finished = False
        batch.drop_uploads(classroom, dropped)
        arrived = {}
        if source:
            importer = DownloadImport(
                classroom,
                source,
                is_single_file=is_single_file,
                is_forced=bool(forced_keys),
                is_revision=revision,
                group_upload_of=group_upload_of,
            )
            arrived = batch.take_in_download(
                classroom, importer, [u for u in uploads if u.student.key in keys]
            )
        classroom.save()

        # Grade whatever has no up-to-date result.
        ensure_snapshot(classroom, renew=new_cases, release=release)
        to_grade = batch.uploads_to_grade(classroom, arrived, forced_keys)
        run = batch.ClassRun(classroom, source, must_confine=not unconfined)
        if to_grade:
            run.confine(in_container=container)
        graded = set(_with_progress_bar(run.grade(to_grade, jobs), len(to_grade)))
        state.limits, state.choices = classroom.policy.limits, classroom.question_settings
        state.is_finished, state.conditions = True, run.conditions

        # Work out the grades, and report. A revision is counted in place of its first attempt.
        published = publish(classroom, confirm=confirm or [])
        revised = {state.handins[key].revises for key in arrived}
        summaries.print_grading_counts(
            published, download.layout, (keys - revised) | arrived.keys(), graded
        )
        from_earlier_runs = len(state.first_attempts.keys() - offered_keys)
        summaries.print_class_status(
            classroom, published, from_earlier_runs, repeats_ineffective_settings=True
        )
        mark_as_shown(classroom, published)


def _with_progress_bar(keys: Iterable[str], total: int) -> Iterable[str]:
    """Pass on the keys as they are graded, showing a progress bar if stderr is a terminal."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(keys, "Grading", total, console=console, disable=not console.is_terminal)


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
    from logitlab.classroom.grades.sent_grades import record_sent_grades
    from logitlab.classroom.lms.gradebook_upload import check_upload_path, fill_export, read_target
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with open_for_command(
        graded, None, config, usage="logitlab gradebook DIR EXPORT.csv"
    ) as classroom:
        out = out or classroom.folder.gradebook_upload
        check_upload_path(classroom, out, export)
        classroom.require_finished_grading()
        target = read_target(classroom, export, column, rescale=rescale, afresh=afresh)
        classroom.add_to_roster()
        published = publish(classroom)  # so that the latest marks and settings count
        if target is None:
            print(
                f"{published.assignment} is practice, so there is nothing to upload. To count it, "
                f"put `for_credit = true` under {classroom.rules.table_name()} in course.toml."
            )
            return
        upload_file = fill_export(target, published)
        record_sent_grades(classroom.state, upload_file.filled, is_upload=True)
        classroom.save()  # first, so that no grade goes out without being on record
        classroom.outputs.write(out, upload_file.data)
        summaries.print_gradebook_upload(upload_file, published, out)
        mark_as_shown(classroom, published, out)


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

    def show_command(*words: Path | str) -> None:
        print("\n$ logitlab", *map(quote_for_shell, words))

    assignment = sample.write_class(out)
    graded, config = out / "graded", out / CONFIG_NAME
    download, export = out / sample.DOWNLOAD, out / sample.EXPORT
    print(f"Wrote a simulated class to {out}.")
    show_command("grade", assignment, download, "--out", graded, "--config", config)
    try:
        grade(assignment, graded, download, config=config, container=container)
    except NoContainer as refusal:
        if container:
            raise
        print(f"\nFor a real class, `grade` would stop here.\n{refusal}")
        print("The demo's answers are logitlab's own, so it goes on with --unconfined.\n")
        grade(assignment, graded, download, config=config, unconfined=True)
    show_command("share", graded, "ta1", "ta2")
    team.share(graded, ["ta1", "ta2"])
    sheet = sample.write_marks(graded)
    print("\nWrote sample marks, as the markers' pages would.")
    show_command("marks", graded, sheet)
    team.marks(graded, [sheet])
    show_command("gradebook", graded, export)
    gradebook(graded, export)
    show_command("feedback", graded, "--out", out / "feedback.zip")
    team.feedback(graded, out / "feedback.zip")
    answers, graded_quiz = sample_quiz.write_quiz(config, assignment), out / "graded-quiz"
    print(f"\nDrew {sample_quiz.NAME}, as `logitlab quiz` would, and typed in sample answers.")
    show_command("grade", sample_quiz.NAME, answers, "--out", graded_quiz, "--config", config)
    quiz.grade_quiz(sample_quiz.NAME, graded_quiz, answers, config)
    show_command("term", graded, graded_quiz, "--out", out / "term.csv")
    team.term([graded, graded_quiz], out / "term.csv")
    summaries.print_demo_ending(graded, graded_quiz)
