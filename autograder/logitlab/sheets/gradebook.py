"""Filling one column of an instructor's gradebook export."""

import csv
import io
import re
from collections.abc import Mapping

from msgspec.structs import replace

from logitlab.sheets.exports import Column, Export, ExportRow
from logitlab.sheets.table import escape_formula, fold, parse_number
from logitlab.support.errors import UserError

# Any other words in a grade's place, such as EX or Exempt, were somebody's decision.
AWAITING_GRADE = re.compile(r"-*|(needs grading|needs marking|in progress).*", re.IGNORECASE)
EXCUSED = "EX"  # what Canvas imports as excused


def students_in(book: Export, column: Column, scale: float) -> list[ExportRow]:
    """The export's rows, each with what its cell says. Points are divided by `scale`."""
    rows = []
    for row in book.students:
        cell = book.table.rows[row.number][column.index]
        if (points := parse_number(cell)) is not None:
            row = replace(row, points=points / scale)
        elif fold(cell) in ("ex", "excused", "exempt", "exempted"):
            row = replace(row, is_excused=True)
        elif not AWAITING_GRADE.fullmatch(cell):
            row = replace(row, words=cell)
        rows.append(row)
    return rows


def find_column(book: Export, assignment: str, wanted: str | None) -> Column:
    """The column with the `wanted` title or, without one, the one that names the assignment."""
    header = book.table.header
    if wanted is not None:
        found = [c for c in book.columns if wanted in (c.title, header[c.index])] or [
            c for c in book.columns if _plain(wanted) in (_plain(c.title), _plain(header[c.index]))
        ]
    elif book.system == "Moodle":  # a worksheet belongs to one assignment
        found = book.columns
    else:
        found = [c for c in book.columns if _is_titled(c.title, assignment)]
    if len(found) == 1:
        return found[0]
    if not book.columns:
        raise UserError(
            f"{book.table.path} has no column that takes points. Create the assignment in "
            f"{book.system}, graded and shown in points, and export again."
        )
    choices = ", ".join(repr(header[c.index]) for c in found or book.columns)
    raise UserError(
        f"{book.table.path} has {len(found) or 'no'} columns of points for "
        f"{wanted or assignment!r}. Choose with --column from: {choices}."
    )


def _plain(title: str) -> str:
    return " ".join(title.casefold().split())


def _is_titled(title: str, assignment: str) -> bool:
    """For ps1: "PS 01" or "Problem set #1: Lists", but not "ps10", "PS 1.2" or "PS 1 quiz"."""
    name = re.escape(assignment.casefold())
    if parts := re.fullmatch(r"([a-z]+)[_-]?0*(\d+)", assignment.casefold()):
        letters, number = parts.groups()
        spelt_out = "[a-z]* ?".join(letters) + "[a-z]*" if len(letters) == 2 else letters
        name = rf"{spelt_out}[ #_.-]*0*{number}"
    return re.fullmatch(rf"{name}( ?[:(.,_–—-] ?[^\d ].*)?", _plain(title)) is not None


def column_scale(book: Export, column: Column, max_points: float, rescale: bool) -> float:
    """What totals are multiplied by to fit the column. It is 1 unless `rescale` allows another."""
    if column.maximum is None:
        raise UserError(
            f"{book.table.path} does not say what {column.title!r} is out of. "
            f"Give it {max_points:g} points in {book.system} and export again."
        )
    if round(column.maximum, 2) == round(max_points, 2):
        return 1.0
    if rescale and column.maximum > 0 and max_points > 0:
        return column.maximum / max_points
    raise UserError(
        f"{column.title!r} is out of {column.maximum:g} in {book.system}, but the grades are out "
        f"of {max_points:g}. If this is the right assignment, change it there and export again, "
        "or set the points in course.toml."
    )


def encode_upload(book: Export, column: Column, grades: Mapping[int, float | str]) -> bytes:
    """A file to import, with only this column and the rows whose numbers are in `grades`.

    Whatever it leaves out, the upload cannot blank or put back to an older value.
    """

    def line(number: int, points: float | str) -> list[str]:
        cells = book.table.rows[number]
        cells = [
            cell if i in book.verbatim else escape_formula(cell) for i, cell in enumerate(cells)
        ]
        cells[column.index] = points if isinstance(points, str) else f"{points:.2f}"
        return [cells[i] for i in kept]

    kept = [*book.before, column.index, *book.after]
    lines = [[book.table.header[i] for i in kept]]
    if book.points_row and column.maximum is not None:
        lines.append(line(book.points_row, column.maximum))
    lines += [line(number, grades[number]) for number in sorted(grades)]
    if book.system == "Brightspace":
        lines = [[*lines[0], "End-of-Line Indicator"], *([*cells, "#"] for cells in lines[1:])]
    text = io.StringIO()
    csv.writer(text, quoting=book.quoting).writerows(lines)
    return text.getvalue().encode(book.encoding)
