"""Recognise which LMS a gradebook export comes from, and read it.

Each LMS has a module here, which defines its `LAYOUT`. layout.py has what they share.
"""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from logitlab.sheets.exports import blackboard, brightspace, canvas, moodle
from logitlab.sheets.exports.layout import Column, Export, ExportRow
from logitlab.sheets.table import Spreadsheet, fold_title, read_table
from logitlab.support.errors import UserError

__all__ = ["Column", "Export", "ExportRow", "read_export"]

# The first that fits is used. Keep Moodle last: its description is worded to end the list.
_LAYOUTS = [canvas.LAYOUT, blackboard.LAYOUT, brightspace.LAYOUT, moodle.LAYOUT]


def read_export(path: Path, upload_names: Collection[str] = ()) -> Export:
    """Read the gradebook export of any LMS that we know.

    `upload_names` are the names on the class's uploads. In a Moodle worksheet that is not in
    English, they show which column holds the groups.
    """

    def is_header(row: list[str], next_row: list[str]) -> bool:
        return _reader_for(row, next_row, upload_names) is not None

    *first, last = (layout.description for layout in _LAYOUTS)
    expected = f"a gradebook from {', '.join(first)} or {last}. Export it again."
    table = read_table(path, is_header, expected)
    first_row = next(iter(table.rows.values()), [])
    read = _reader_for(table.header, first_row, upload_names)
    table = table.with_rows_above(_looks_like_a_student)
    if read is None or not table.rows:
        raise UserError(f"{path} lists no students. Export it again with the whole class.")
    return read(table)


def _reader_for(
    header: list[str], next_row: list[str], upload_names: Collection[str]
) -> Callable[[Spreadsheet], Export] | None:
    """Return the function that reads a table with this header, or None if no layout fits."""
    titles = set(map(fold_title, header))
    for layout in _LAYOUTS:
        if layout.fits(titles):
            return layout.read
    if moodle.may_be_translated(titles, header, next_row):
        return partial(moodle.read_translated, upload_names=upload_names)
    return None


def _looks_like_a_student(cells: list[str]) -> bool:
    """Tell a student's row from a title: it fills four cells or more, and one looks like an id."""
    filled = [cell for cell in cells if cell]
    return len(filled) > 3 and any(c.isdecimal() or "@" in c or "#" in c for c in filled)
