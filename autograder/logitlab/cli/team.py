"""Commands for a teaching team: mark together, send feedback back, and sum up a term."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from logitlab.cli.opening import opened
from logitlab.cli.options import Config, Graded
from logitlab.support.errors import UserError

commands = typer.Typer()


class Deal(StrEnum):
    QUESTION = "question"
    STUDENT = "student"


@commands.command()
def share(
    graded: Graded,
    markers: Annotated[list[str], typer.Argument(metavar="MARKER...", help="A name for each.")],
    by: Annotated[Deal, typer.Option(help="What one marker sees whole.")] = Deal.QUESTION,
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

    with opened(graded, None, config) as room:
        room.refuse_unfinished()
        published = publish(room)
        pages = write_marking_pages(
            room, published, markers, take_from or [], by_student=by == Deal.STUDENT
        )
        summaries.of_marking_pages(room, published, pages)
        mark_as_shown(room, published)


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

    with opened(graded, None, config) as room:
        room.refuse_unfinished()
        published = publish(room, sheets or [])
        summaries.of_class(room, published)
        mark_as_shown(room, published)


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
    from logitlab.classroom.grades.returned import note_returned
    from logitlab.classroom.lms.feedback_zip import pack
    from logitlab.classroom.reports.feedback_files import zipped
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.cli import summaries

    with opened(graded, None, config) as room:
        room.refuse_target(out, ".zip")
        room.refuse_unfinished()
        published = publish(room)
        parcel = pack(room, published, is_plain=plain)
        summaries.of_parcel(parcel, published)
        mark_as_shown(room, published)
        if not parcel.files:
            raise UserError("There is no feedback to pack yet, for the reasons above.")
        note_returned(room.state, parcel.reached, is_upload=False)
        room.save()  # first, so that no grade goes out without being on record
        room.outputs.write(out, zipped(parcel.files))
        summaries.of_feedback_zip(parcel, out)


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
        rooms = [stack.enter_context(opened(folder, None, config)) for folder in folders]
        for room in rooms:
            room.refuse_target(out, ".csv")
            room.refuse_unfinished()
        for room in rooms:
            published = publish(room)
            summaries.of_changes(published, where=f" in {room.folder.root}")
            mark_as_shown(room, published)
            table.add(room, published)
        rooms[-1].outputs.write(out, encode_csv(table.rows()))
        summaries.of_term(table, out)
