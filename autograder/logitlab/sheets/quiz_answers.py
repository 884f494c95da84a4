"""Reading the answers to a paper quiz, as an assistant has typed them in."""

import re
from pathlib import Path

from msgspec import Struct

from logitlab.sheets.table import fold, parse_number, read_table, unescape_formula
from logitlab.support.errors import UserError


class TypedRow(Struct, frozen=True):
    """One sheet's answers. Nothing in it has been checked."""

    file: str
    number: int  # as a spreadsheet shows it
    sheet: str
    student: str
    answers: tuple[str, ...]  # one for each answer column, and then any cells beyond the header

    @property
    def place(self) -> str:
        """Where it is, for a message."""
        return f"{Path(self.file).name}, row {self.number}"

    @property
    def sheet_number(self) -> int | None:
        """Also if a spreadsheet has given it decimals, or a separator of thousands."""
        text = self.sheet.removeprefix("'").removeprefix("#")
        number = parse_number(re.sub(r"[\s,.'’](?=\d{3}(\D|$))", "", text))
        return int(number) if number is not None and number >= 0 and number.is_integer() else None


def answer_columns(boxes: int) -> list[str]:
    """The titles of that many columns of answers."""
    return [f"a{number}" for number in range(1, boxes + 1)]


def read_answers(path: Path, boxes: int) -> list[TypedRow]:
    """The rows that have an answer, or both a sheet and a student. `boxes` columns must be there.

    So a list of all sheets, or of all students, can be pasted in first.
    """

    def is_header(row: list[str], _: list[str]) -> bool:
        return {"sheet", "student", "a1"} <= set(map(fold, row))

    expected = f"a quiz's answers: sheet, student, {', '.join(answer_columns(boxes))}."
    table = read_table(path, is_header, expected, keeps_long_rows=True)
    if missing := [title for title in answer_columns(boxes) if table.column(title) is None]:
        raise UserError(f"{path} has no column {missing[0]}. Is it for another quiz?")
    sheet, student = table.columns("sheet", "student")
    columns = table.columns(*answer_columns(len(table.header)))
    untitled = [at for at, title in enumerate(table.header) if not title and at > max(columns)]

    def typed_row(number: int, cells: list[str]) -> TypedRow:
        answers = [*(cells[at] for at in [*columns, *untitled]), *cells[len(table.header) :]]
        texts = map(unescape_formula, [cells[sheet], cells[student], *answers])
        return TypedRow(str(path.resolve()), number, next(texts), next(texts), tuple(texts))

    # Above the header, a row is a title unless a sort has put it there.
    table = table.with_rows_above(lambda cells: cells[student] and cells[sheet][:1].isdecimal())
    rows = (typed_row(number, cells) for number, cells in table.rows.items())
    return [row for row in rows if any(row.answers) or (row.sheet and row.student)]
