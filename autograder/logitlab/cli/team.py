"""Commands for a teaching team: mark together, send feedback back, and sum up a term."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from logitlab.cli.opening import open_for_command
from logitlab.cli.options import Config, Graded
from logitlab.support.errors import UserError

commands = typer.Typer()


class ShareBy(StrEnum):
    """The values of `share --by`."""

    QUESTION = "question"
    STUDENT = "student"


@commands.command()
def share(
    graded: Graded,
    markers: Annotated[list[str], typer.Argument(metavar="MARKER...", help="A name for each.")],
    by: Annotated[ShareBy, typer.Option(help="What one marker sees whole.")] = ShareBy.QUESTION,
    take_from: Annotated[
        list[str] | None,
        typer.Option(metavar="MARKER", help="Deal this marker's unmarked answers afresh."),
    ] = None,
    config: Config = None,
) -> None:
    """Share the unmarked written answers among markers, with a page for each."""
    from logitlab.classroom.marking.pages import write_marking_pages
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with open_for_command(graded, None, config) as classroom:
        classroom.require_finished_grading()
        published = publish(classroom)
        pages = write_marking_pages(
            classroom, published, markers, take_from or [], by_student=by == ShareBy.STUDENT
        )
        summaries.print_marking_pages(classroom, published, pages)
        mark_as_shown(classroom, published)


@commands.command()
def marks(
    graded: Graded,
    sheets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SHEET]...", help="From marking pages, or copies of marks.csv."),
    ] = None,
    config: Config = None,
) -> None:
    """Read mark sheets into the class's record, and bring its grades up to date."""
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with open_for_command(graded, None, config) as classroom:
        classroom.require_finished_grading()
        published = publish(classroom, sheets or [])
        summaries.print_class_status(classroom, published)
        mark_as_shown(classroom, published)


@commands.command()
def feedback(
    graded: Graded,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to write.")],
    plain: Annotated[
        bool, typer.Option("--plain", help="A page named after each student, whatever the LMS.")
    ] = False,
    config: Config = None,
) -> None:
    """Pack each student's feedback, as your LMS takes it in bulk."""
    from logitlab.classroom.grades.sent_grades import record_sent_grades
    from logitlab.classroom.lms.feedback_zip import pack_feedback
    from logitlab.classroom.reports.feedback_files import zip_bytes
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with open_for_command(graded, None, config) as classroom:
        classroom.check_output_path(out, ".zip")
        classroom.require_finished_grading()
        published = publish(classroom)
        feedback_zip = pack_feedback(classroom, published, is_plain=plain)
        summaries.print_feedback_left_out(feedback_zip, published)
        mark_as_shown(classroom, published)
        if not feedback_zip.files:
            raise UserError("There is no feedback to pack yet, for the reasons above.")
        record_sent_grades(classroom.state, feedback_zip.reached, is_upload=False)
        classroom.save()  # first, so that no grade goes out without being on record
        classroom.outputs.write(out, zip_bytes(feedback_zip.files))
        summaries.print_feedback_zip(feedback_zip, out)


@commands.command()
def term(
    graded: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Graded folders.")],
    out: Annotated[Path, typer.Option(metavar="FILE.csv")] = Path("term.csv"),
    config: Config = None,
) -> None:
    """Write one table of each student's totals, and the mistakes that persist."""
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.classroom.reports.term import Term
    from logitlab.cli import summaries
    from logitlab.sheets import encode_csv

    given = [path for path in graded if not path.is_file()] or graded  # `graded/*` finds files too
    table, folders = Term(), list({folder.resolve(): folder for folder in given}.values())
    with ExitStack() as stack:
        # All are opened first, since each adds to the roster and may spend slip days.
        classrooms = [
            stack.enter_context(open_for_command(folder, None, config)) for folder in folders
        ]
        for classroom in classrooms:
            classroom.check_output_path(out, ".csv")
            classroom.require_finished_grading()
        for classroom in classrooms:
            published = publish(classroom)
            summaries.print_changes(published, where=f" in {classroom.folder.root}")
            mark_as_shown(classroom, published)
            table.add(classroom, published)
        classrooms[-1].outputs.write(out, encode_csv(table.rows()))
        summaries.print_term(table, out)
