"""Reading and writing the files that people open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import webencodings
from msgspec import Struct
from msgspec.structs import replace

from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
MAX_LINES = 1_000_000  # that are searched for a header
MAX_CELLS = 5_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELL_LENGTH = 32_767  # characters, as in Excel
FITTED_LENGTH = 30_000  # leaves room to add to a cell
MAX_PROBLEMS = 20  # that an error lists
ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

# Apostrophes already in front count too, so that escaping can be undone exactly.
FORMULA = re.compile(r"['\s]*[=+\-@].", re.DOTALL)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Cell = str | float | None
NumberedRow = tuple[int, list[str]]


class Uncalculated(str):
    """The text of a workbook's formula whose value was not saved with it."""


class Spreadsheet(Struct, frozen=True):
    """Cells come without surrounding spaces, and no row is shorter than the header."""

    path: Path
    delimiter: str
    header: list[str]
    rows: dict[int, list[str]]  # by the row number that a spreadsheet shows
    above: dict[int, list[str]]  # titles, or rows that a sort has put above the header

    def with_rows_above(self, is_data: Callable[[list[str]], object]) -> "Spreadsheet":
        """The table, with those rows above the header that are not titles."""
        data = {number: row for number, row in self.above.items() if is_data(row)}
        return replace(self, rows=data | self.rows, above={})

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
    path: Path,
    is_header: Callable[[list[str], list[str]], bool],
    expected: str,
    *,
    keeps_long_rows: bool = False,
) -> Spreadsheet:
    """Read a CSV or .xlsx file. `is_header` sees a row and the next.

    The separator, or the workbook's tab, is the one in which it finds a header. A row with more
    cells than the header is refused, unless the caller `keeps_long_rows` to judge them itself.
    """
    data = _read_bytes(path)
    if data.startswith(ZIP_SIGNATURE):
        tabs = [tab for tab in _tabs(path, data) if _header_in(tab, is_header)]
        if len(tabs) > 1:
            raise UserError(f"{path} has {len(tabs)} tabs that fit. Save each as its own file.")
        if tabs and (found := _header_in(tabs[0], is_header)):
            start, header = found
            padding = [""] * (max(len(row) for _, row in tabs[0]) - len(header))
            return _table(path, ",", tabs[0], start, header + padding)
    else:
        text = _decode(path, data)
        csv.field_size_limit(MAX_BYTES)
        for delimiter in ",;\t|":
            if text.count(delimiter) > MAX_CELLS:
                raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
            if found := _header_in(_rows(path, text, delimiter, strict=False), is_header):
                rows = _rows(path, text, delimiter, strict=True)
                return _table(path, delimiter, rows, *found, keeps_long_rows=keeps_long_rows)
    raise UserError(f"{path} does not have the header row of {expected}")


def _header_in(
    rows: Iterable[NumberedRow], is_header: Callable[[list[str], list[str]], bool]
) -> NumberedRow | None:
    for (number, row), (_, below) in pairwise(chain(rows, [(0, [])])):
        if len(row) <= MAX_COLUMNS and is_header(row, below):
            return number, row
    return None


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB.")
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise UserError(f"{path} is an old .xls workbook, or has a password. Save it as .xlsx.")
    return data


def _decode(path: Path, data: bytes) -> str:
    try:
        text = str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError as error:
        raise UserError(
            f'{path} is not UTF-8, so its accents cannot be read. Save it as "CSV UTF-8" or .xlsx.'
        ) from error
    return text.replace("\n\ufeff", "\n")  # where two files were joined


def _tabs(path: Path, data: bytes) -> list[list[NumberedRow]]:
    from logitlab.sheets.workbook import read_tabs  # slow to import

    return read_tabs(path, data)


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[NumberedRow]:
    """The rows that are not empty, with their numbers."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if any(stripped := [cell.strip() for cell in row]):
                yield number, stripped
            # Under the wrong separator, every line of a long cell would count as a row.
            if strict and number > MAX_ROWS:
                raise UserError(f"{path} has over {MAX_ROWS:,} rows.")
            if number > MAX_LINES:
                return
    except csv.Error as error:
        raise UserError(
            f"{path}, row {number + 1}: a quotation mark is unpaired, or the file is cut short."
        ) from error


def _table(
    path: Path,
    delimiter: str,
    rows: Iterable[NumberedRow],
    start: int,
    header: list[str],
    *,
    keeps_long_rows: bool = False,
) -> Spreadsheet:
    table = Spreadsheet(path, delimiter, header, {}, {})
    titles = [title for title in header if title]
    for number, row in rows:
        if [cell for cell in row if cell] == titles:
            if row[: len(header)] != header[: len(row)]:
                raise UserError(f"{path}, row {number}: a second header, with its columns moved.")
            continue
        if number > start and any(row[len(header) :]) and not keeps_long_rows:
            raise UserError(
                f"{path}, row {number}: more cells than the header has. "
                f"Put quotes around any cell that contains {delimiter!r}."
            )
        if (len(table.rows) + len(table.above)) * len(header) > MAX_CELLS:
            raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
        side = table.rows if number > start else table.above
        side[number] = row + [""] * (len(header) - len(row))
    return table


def refuse(path: Path, problems: Sequence[str]) -> None:
    """Raise one error for all the problems of a file's rows, if there are any."""
    lines = [f"{path}, {problem}" for problem in problems[:MAX_PROBLEMS]]
    if len(problems) > MAX_PROBLEMS:
        lines.append(f"... and {len(problems) - MAX_PROBLEMS} more.")
    if lines:
        raise UserError("\n".join(lines))


def parse_number(text: str) -> float | None:
    """Points, with a decimal point or comma. A lone separator is never one of thousands."""
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("−", "-")
    if re.fullmatch(r"\d{1,3}([ ,.])\d{3}(?!\1)[.,]\d+", text):
        text = re.sub(r"[ ,.]", "", text, count=1)
    if re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text):
        return float(text.replace(",", "."))
    return None


def escape_formula(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text


def write_table(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    write_atomically(path, encode_csv(rows))


def encode_csv(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> bytes:
    """Text stays text and numbers numbers. The byte-order mark makes Excel show accents."""
    lines = (delimiter.join(_field(cell, delimiter) for cell in row) + "\r\n" for row in rows)
    return "".join(lines).encode("utf-8-sig", errors="replace")


def refilled_xlsx(
    path: Path, is_header: Callable[[list[str]], bool], rows: Iterable[Sequence[Cell]]
) -> bytes:
    """The workbook with these rows in the tab that has such a header. Its other tabs stay."""
    from logitlab.sheets.workbook import refilled  # slow to import

    data = _read_bytes(path)
    inert = [[_inert(c) if isinstance(c, str) else c for c in row] for row in rows]
    if not data.startswith(ZIP_SIGNATURE):  # text under a workbook's name
        return refilled(None, 0, inert)
    fits = [any(is_header(row) for _, row in tab) for tab in _tabs(path, data)]
    return refilled(data, fits.index(True), inert)


def fitted(text: str) -> str:
    """As much of a text as a cell can show, with a sign if that is not all."""
    return text if len(text) <= FITTED_LENGTH else f"{text[:FITTED_LENGTH]} [cut short here]"


def visible(text: str) -> str:
    """The text as a cell shows it: characters that a sheet cannot hold are replaced."""
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def _inert(text: str) -> str:
    return escape_formula(visible(text))


def _field(cell: Cell, delimiter: str) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.15g}".replace(".", "," if delimiter == ";" else ".")
    text = _inert(cell)
    # The csv module quotes only for its own separator, but LibreOffice splits at all of these.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
