"""Commands for instructors."""

from pathlib import Path
from typing import Annotated

import typer

from logitlab import paths
from logitlab.cli.options import CONFIG_NAME, Assignment, Config, find_config
from logitlab.errors import UserError

commands = typer.Typer()


@commands.command()
def init(
    path: Annotated[Path, typer.Argument(metavar="[FILE]")] = Path(CONFIG_NAME),
) -> None:
    """Write a commented course.toml for points, due dates and the like."""
    from logitlab.bank import default_bank
    from logitlab.policy import write_template

    banks = map(default_bank, paths.course_questions())
    write_template(path, {bank.assignment: bank.points for bank in banks})
    print(f"Wrote {path}.")


@commands.command()
def grade(
    assignment: Assignment,
    source: Annotated[Path, typer.Argument(help="A file, a folder or an LMS download.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Workers. By default, one for each core.")
    ] = None,
    config: Config = None,
    student: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="Grade only this student, even if nothing has changed."),
    ] = None,
    new_cases: Annotated[
        bool, typer.Option("--new-cases", help="Regrade on the course's present checks.")
    ] = False,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Go on where student code cannot be confined.")
    ] = False,
) -> None:
    """Grade a class. Run it again after any change: only what is new is graded."""
    from rich.console import Console
    from rich.progress import track

    from logitlab.classroom.folder import ClassFolder
    from logitlab.classroom.publish import publish
    from logitlab.classroom.run import ClassRun, chosen_uploads
    from logitlab.classroom.setup import open_class, pin_cases, refuse_nameless_file
    from logitlab.cli import summaries
    from logitlab.intake import find_uploads
    from logitlab.workers import usable_cores

    assignment, folder = paths.assignment_named(assignment), ClassFolder(out)
    if source.resolve() == out.resolve():
        raise UserError("--out must be another folder than the one with the submissions.")
    download = find_uploads(source, ignore=out)
    uploads = chosen_uploads(download.uploads, student or [])
    refuse_nameless_file(folder, assignment, download)
    policy, config = open_class(folder, assignment, config, find_config(None))
    notice = pin_cases(folder, assignment, policy, config, renew=new_cases)
    run = ClassRun(
        folder,
        source,
        policy.limits,
        must_confine=not unconfined,
        again=bool(student),
        is_single_file=download.layout == "single file",
    )
    console = Console(stderr=True)
    outcomes = run.grade(uploads, jobs or usable_cores())
    hide = not console.is_terminal
    graded = sum(track(outcomes, "Grading", len(uploads), console=console, disable=hide))
    published = publish(folder, policy)
    summaries.of_run(published, download.layout, uploads, graded)
    summaries.of_class(folder, published, download, config, notice)


@commands.command()
def gradebook(
    graded: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `logitlab grade`.")],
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
    config: Config = None,
) -> None:
    """Fill one column of your LMS's gradebook export, ready to upload."""
    from logitlab.classroom.folder import ClassFolder
    from logitlab.classroom.publish import publish
    from logitlab.classroom.setup import open_class
    from logitlab.cli import summaries
    from logitlab.sheets import Entry, fill_gradebook

    if graded.is_file():
        raise UserError(
            f"{graded} is a file. The graded folder comes first: logitlab gradebook DIR EXPORT.csv"
        )
    folder = ClassFolder(graded)
    out = out or folder.upload
    policy, _ = open_class(folder, None, config, find_config(None))
    published = publish(folder, policy)  # so that the latest marks and settings count
    rules = policy.for_assignment(published.assignment)
    entries = [
        Entry(
            s.student,
            None if s.withheld_because else s.grade.total,
            s.withheld_because,
            rules.question_if_late(s.student, published.points),
        )
        for s in published.standings
    ]
    report = fill_gradebook(
        export, out, published.assignment, entries, published.out_of, column, rescale=rescale
    )
    summaries.of_gradebook(report, published, out)


@commands.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path("logitlab-demo"),
) -> None:
    """Make a sample class, grade it, mark it and fill its gradebook."""
    from logitlab.cli import summaries
    from logitlab.demo import sample_class as sample

    sample.write_class(out)
    graded, config = out / "graded", out / CONFIG_NAME
    download, export = out / sample.DOWNLOAD, out / sample.EXPORT
    print(f"Wrote a simulated class to {out}.\n")
    print(f"$ logitlab grade {sample.ASSIGNMENT} {download} --out {graded} --config {config}")
    # This code is our own, so the demo also runs where there is no confinement.
    grade(sample.ASSIGNMENT, download, graded, config=config, unconfined=True)
    sample.enter_marks(graded)
    print(f"\nEntered sample marks in {graded / 'marks.csv'}.\n")
    print(f"$ logitlab gradebook {graded} {export}")
    gradebook(graded, export)
    summaries.of_demo(graded)
