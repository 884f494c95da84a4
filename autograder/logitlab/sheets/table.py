"""Reading and writing CSV files that people open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import webencodings
from msgspec import Struct

from logitlab.errors import UserError
from logitlab.files import write_atomically

MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_COLUMNS = 16_384  # as in Excel
ROWS_ABOVE_HEADER = 20
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx, ods, Numbers; old xls

# Apostrophes already in front count too, so that `unguard` undoes `guard` exactly.
FORMULA = re.compile(r"['\s]*[=+\-@].", re.DOTALL)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")

Cell = str | float | None


class Table(Struct, frozen=True):
    """Cells come without surrounding spaces, and every row is as long as the header."""

    path: Path
    delimiter: str
    header: list[str]
    rows: dict[int, list[str]]  # by the row number that a spreadsheet shows

    def column(self, name: str) -> int | None:
        found = [i for i, title in enumerate(self.header) if fold(title) == fold(name)]
        if len(found) > 1:
            raise UserError(f"{self.path} has {len(found)} columns called {name!r}. Keep one.")
        return found[0] if found else None

    def columns(self, *names: str) -> list[int]:
        """Those of the named columns that are there."""
        return [index for index in map(self.column, names) if index is not None]


def fold(text: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(
    path: Path, is_header: Callable[[list[str], list[str]], bool], expected: str
) -> Table:
    """`is_header` sees a row and the next; the separator is the one under which it finds one."""
    text = _read_text(path)
    csv.field_size_limit(MAX_BYTES)
    for delimiter in ",;\t|":
        if text.count(delimiter) > MAX_CELLS:
            raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
        top = list(islice(_rows(path, text, delimiter, strict=False), ROWS_ABOVE_HEADER + 2))
        for (start, header), (_, below) in pairwise([*top, (0, [])]):
            if len(header) <= MAX_COLUMNS and is_header(header, below):
                return Table(path, delimiter, header, _body(path, text, delimiter, start, header))
    raise UserError(f"{path} does not have the header row of {expected}")


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith(WORKBOOK_SIGNATURES):
        raise UserError(f'{path} is a workbook or a zip. Save the sheet as "CSV UTF-8".')
    try:
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError as error:
        raise UserError(
            f'{path} is not UTF-8, so its accents cannot be read. Save it as "CSV UTF-8".'
        ) from error


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, with their numbers."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if number > MAX_ROWS:
                raise UserError(f"{path} has over {MAX_ROWS:,} rows.")
            if any(stripped := [cell.strip() for cell in row]):
                yield number, stripped
    except csv.Error as error:
        raise UserError(
            f"{path}, row {number + 1}: a quotation mark is unpaired, or the file is cut short."
        ) from error


def _body(
    path: Path, text: str, delimiter: str, start: int, header: list[str]
) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    for number, row in _rows(path, text, delimiter, strict=True):
        if number <= start or row == header:
            continue
        if any(row[len(header) :]):
            raise UserError(
                f"{path}, row {number}: more cells than the header has. "
                f"Put quotes around any cell that contains {delimiter!r}."
            )
        if len(rows) * len(header) > MAX_CELLS:
            raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
        rows[number] = row[: len(header)] + [""] * (len(header) - len(row))
    return rows


def parse_number(text: str) -> float | None:
    """Points, with a decimal point or comma. A lone separator is never one of thousands."""
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("−", "-")
    if re.fullmatch(r"\d{1,3}([ ,.])\d{3}(?!\1)[.,]\d+", text):
        text = re.sub(r"[ ,.]", "", text, count=1)
    if re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text):
        return float(text.replace(",", "."))
    return None


def guard(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text


def write_table(path: Path, rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> None:
    """Text stays text and numbers numbers. The byte-order mark makes Excel show accents."""
    lines = (delimiter.join(_field(cell, delimiter) for cell in row) + "\r\n" for row in rows)
    write_atomically(path, "".join(lines).encode("utf-8-sig", errors="replace"))


def _field(cell: Cell, delimiter: str) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.15g}".replace(".", "," if delimiter == ";" else ".")
    text = guard(CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", cell))
    # The csv module quotes only for its own separator, but LibreOffice splits at all of these.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
