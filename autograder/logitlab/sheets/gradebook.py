"""Find an assignment's column in a gradebook export, and write the file that fills it."""

import csv
import io
import re
from collections.abc import Mapping

from msgspec.structs import replace

from logitlab.sheets.exports import Column, Export, ExportRow
from logitlab.sheets.table import escape_formula, fold_title, parse_number
from logitlab.support.errors import UserError

# What an LMS itself puts in a cell that has no grade yet. Any other words were somebody's decision.
AWAITING_GRADE = re.compile(r"-*|(needs grading|needs marking|in progress).*", re.IGNORECASE)
EXCUSED = "EX"  # what Canvas imports as excused


def students_in(export: Export, column: Column, scale: float) -> list[ExportRow]:
    """Return the export's rows, each with what its cell in this column holds.

    Points are divided by `scale`, which puts them on the scale of our own totals.
    """
    rows = []
    for row in export.students:
        cell = export.table.rows[row.number][column.index]
        if (points := parse_number(cell)) is not None:
            row = replace(row, points=points / scale)
        elif fold_title(cell) in ("ex", "excused", "exempt", "exempted"):
            row = replace(row, is_excused=True)
        elif not AWAITING_GRADE.fullmatch(cell):
            row = replace(row, words=cell)
        rows.append(row)
    return rows


def find_column(export: Export, assignment: str, wanted: str | None) -> Column:
    """Return the column with the `wanted` title or, if that is None, with the assignment's name.

    Raises a `UserError` unless exactly one column fits.
    """
    header = export.table.header
    if wanted is not None:
        found = _columns_titled(export, wanted)
    elif export.is_for_one_assignment:
        found = export.columns
    else:
        found = [c for c in export.columns if _names_assignment(c.title, assignment)]
    if len(found) == 1:
        return found[0]
    if not export.columns:
        raise UserError(
            f"{export.table.path} has no column that takes points. Create the assignment in "
            f"{export.system}, graded and shown in points, and export again."
        )
    choices = ", ".join(repr(header[c.index]) for c in found or export.columns)
    raise UserError(
        f"{export.table.path} has {len(found) or 'no'} columns of points for "
        f"{wanted or assignment!r}. Choose with --column from: {choices}."
    )


def _columns_titled(export: Export, wanted: str) -> list[Column]:
    """Return the columns with exactly this title, or else with it in another case or spacing."""
    exact, alike = [], []
    for column in export.columns:
        titles = column.title, export.table.header[column.index]
        if wanted in titles:
            exact.append(column)
        elif _normalised_title(wanted) in map(_normalised_title, titles):
            alike.append(column)
    return exact or alike


def _normalised_title(title: str) -> str:
    return " ".join(title.casefold().split())


def _names_assignment(title: str, assignment: str) -> bool:
    """Say whether a column's title names this assignment.

    "PS 01" and "Problem set #1: Lists" name ps1. "ps10", "PS 1.2" and "PS 1 quiz" do not.
    """
    name = re.escape(assignment.casefold())
    if parts := re.fullmatch(r"([a-z]+)[_-]?0*(\d+)", assignment.casefold()):
        letters, number = parts.groups()
        if len(letters) == 2:  # they may be spelt out, as "hw" is in "homework"
            letters = f"{letters[0]}[a-z]* ?{letters[1]}[a-z]*"
        name = rf"{letters}[ #_.-]*0*{number}"
    subtitle = r" ?[:(.,_–—-] ?[^\d ].*"  # a punctuation mark, and then anything but a number
    return re.fullmatch(rf"{name}({subtitle})?", _normalised_title(title)) is not None


def column_scale(export: Export, column: Column, max_points: float, rescale: bool) -> float:
    """Return the factor that turns our totals, out of `max_points`, into the column's points.

    If the column is out of something else, that is refused unless `rescale` allows it.
    """
    if column.maximum is None:
        raise UserError(
            f"{export.table.path} does not say what {column.title!r} is out of. "
            f"Give it {max_points:g} points in {export.system} and export again."
        )
    if round(column.maximum, 2) == round(max_points, 2):
        return 1.0
    if rescale and column.maximum > 0 and max_points > 0:
        return column.maximum / max_points
    raise UserError(
        f"{column.title!r} is out of {column.maximum:g} in {export.system}, but the grades are out "
        f"of {max_points:g}. If this is the right assignment, change it there and export again, "
        "or set the points in course.toml."
    )


def encode_upload(export: Export, column: Column, grades: Mapping[int, float | str]) -> bytes:
    """Return the CSV file that the LMS imports. `grades` has points, or EXCUSED, by row number.

    The file has no other students and no other assignments. So importing it cannot blank their
    grades, or put them back to older values.
    """
    copied = [*export.columns_before_grade, column.index, *export.columns_after]

    def line(number: int, points: float | str) -> list[str]:
        cells = [
            cell if i in export.id_columns else escape_formula(cell)
            for i, cell in enumerate(export.table.rows[number])
        ]
        cells[column.index] = points if isinstance(points, str) else f"{points:.2f}"
        return [cells[i] for i in copied]

    header = [export.table.header[i] for i in copied]
    lines = []
    if export.points_row and column.maximum is not None:
        lines.append(line(export.points_row, column.maximum))
    lines += [line(number, grades[number]) for number in sorted(grades)]
    if export.end_column:
        end_title, end_cell = export.end_column
        header.append(end_title)
        lines = [[*cells, end_cell] for cells in lines]
    text = io.StringIO()
    csv.writer(text, quoting=export.quoting).writerows([header, *lines])
    return text.getvalue().encode(export.encoding)
