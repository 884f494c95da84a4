"""Read the answers to a paper quiz, as an assistant has typed them into a spreadsheet."""

import re
from pathlib import Path

from msgspec import Struct

from logitlab.sheets.table import fold_title, parse_number, read_table, unescape_formula
from logitlab.support.errors import UserError

_THOUSANDS_SEPARATOR = re.compile(r"[\s,.'’](?=\d{3}(\D|$))")


class TypedRow(Struct, frozen=True):
    """The answers on one student's sheet, as they were typed in. Nothing has been checked yet."""

    file: str  # the path of the spreadsheet
    number: int  # of the row, as a spreadsheet shows it
    sheet: str  # the sheet's number, as it was typed
    student: str
    answers: tuple[str, ...]  # one for each answer column, and then any cells beyond the header

    @property
    def place(self) -> str:
        """Return the file's name and the row's number, for a message."""
        return f"{Path(self.file).name}, row {self.number}"

    @property
    def sheet_number(self) -> int | None:
        """Return the `sheet` cell as a whole number, or None if it is not one.

        A spreadsheet may have given it decimals, or a separator of thousands.
        """
        text = self.sheet.removeprefix("'").removeprefix("#")
        number = parse_number(_THOUSANDS_SEPARATOR.sub("", text))
        if number is None or number < 0 or not number.is_integer():
            return None
        return int(number)


def answer_columns(boxes: int) -> list[str]:
    """Return the titles a1, a2, ... of the columns for that many boxes."""
    return [f"a{number}" for number in range(1, boxes + 1)]


def read_answers(path: Path, boxes: int) -> list[TypedRow]:
    """Read a file of typed answers, which must have a column for each of that many `boxes`.

    A row with only a sheet's number, or only a student, is skipped. So an assistant can paste in a
    list of all sheets, or of all students, before typing.
    """

    def is_header(row: list[str], _: list[str]) -> bool:
        return {"sheet", "student", "a1"} <= set(map(fold_title, row))

    expected = f"a quiz's answers: sheet, student, {', '.join(answer_columns(boxes))}."
    table = read_table(path, is_header, expected, keeps_long_rows=True)
    if missing := [title for title in answer_columns(boxes) if table.column(title) is None]:
        raise UserError(f"{path} has no column {missing[0]}. Is it for another quiz?")
    sheet, student = table.columns("sheet", "student")
    columns = table.columns(*answer_columns(len(table.header)))
    untitled = [at for at, title in enumerate(table.header) if not title and at > max(columns)]

    def typed_row(number: int, cells: list[str]) -> TypedRow:
        answers = [*(cells[at] for at in [*columns, *untitled]), *cells[len(table.header) :]]
        return TypedRow(
            file=str(path.resolve()),
            number=number,
            sheet=unescape_formula(cells[sheet]),
            student=unescape_formula(cells[student]),
            answers=tuple(map(unescape_formula, answers)),
        )

    # Above the header, a row is a title unless a sort has put it there.
    table = table.with_rows_above(lambda cells: cells[student] and cells[sheet][:1].isdecimal())
    rows = (typed_row(number, cells) for number, cells in table.rows.items())
    return [row for row in rows if any(row.answers) or (row.sheet and row.student)]
