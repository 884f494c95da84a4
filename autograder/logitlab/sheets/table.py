"""Read and write the CSV and .xlsx files that people open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
SHOWN_LENGTH = 30_000  # of a text that we write, which leaves a person room to add to the cell
MAX_PROBLEMS = 20  # that an error lists
ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

# Text that a spreadsheet would run as a formula. It still matches with apostrophes in front, so
# that escaping can be undone exactly.
FORMULA = re.compile(r"['\s]*[=+\-@].", re.DOTALL)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# "1,234.5", "1.234,5" or "1 234,5": a separator of thousands, and then a different decimal mark.
_WITH_THOUSANDS = re.compile(r"\d{1,3}([ ,.])\d{3}(?!\1)[.,]\d+")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?")

Cell = str | float | None
NumberedRow = tuple[int, list[str]]  # the row number that a spreadsheet shows, and the cells


class Uncalculated(str):
    """The text of a workbook's formula whose value was not saved with it."""


class Spreadsheet(Struct, frozen=True):
    """A table that has been read from a file.

    Cells have no spaces around them, and no row is shorter than the header.
    """

    path: Path
    delimiter: str
    header: list[str]
    rows: dict[int, list[str]]  # by the row number that a spreadsheet shows
    above: dict[int, list[str]]  # titles, or rows that a sort has put above the header

    def with_rows_above(self, is_data: Callable[[list[str]], object]) -> "Spreadsheet":
        """Return the table with those rows from above the header that pass `is_data` as its first.

        Sorting a whole sheet can move rows of data above its header.
        """
        data = {number: row for number, row in self.above.items() if is_data(row)}
        return replace(self, rows=data | self.rows, above={})

    def column(self, name: str) -> int | None:
        """Return the position of the column with this title, or None. Refuses two such columns.

        Letter case, spaces and punctuation in a title do not matter.
        """
        found = [i for i, title in enumerate(self.header) if fold_title(title) == fold_title(name)]
        if len(found) > 1:
            raise UserError(f"{self.path} has {len(found)} columns called {name!r}. Keep one.")
        return found[0] if found else None

    def columns(self, *names: str) -> list[int]:
        """Return the positions of the named columns that exist, in the order of `names`."""
        return [index for index in map(self.column, names) if index is not None]


def fold_title(text: str) -> str:
    """Return only the text's letters and digits, in lower case, so that titles can be compared."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def cells_by_name(cells: Sequence[str], columns: Mapping[str, int | None]) -> dict[str, str]:
    """Return a row's unescaped cells by their columns' names. A column that is None gives ""."""
    return {name: "" if i is None else unescape_formula(cells[i]) for name, i in columns.items()}


def read_table(
    path: Path,
    is_header: Callable[[list[str], list[str]], bool],
    expected: str,
    *,
    keeps_long_rows: bool = False,
) -> Spreadsheet:
    """Read a CSV or .xlsx file, whose header is the first row that passes `is_header`.

    `is_header` is given a row and the next one. The separator, or the workbook's tab, is the one in
    which it finds a header. If it finds none, the error says that the file lacks the header of
    `expected`. A row with more cells than the header is refused, unless the caller sets
    `keeps_long_rows` and judges such rows itself.
    """
    data = _read_bytes(path)
    if data.startswith(ZIP_SIGNATURE):
        tabs = [tab for tab in _read_tabs(path, data) if _find_header(tab, is_header)]
        if len(tabs) > 1:
            raise UserError(f"{path} has {len(tabs)} tabs that fit. Save each as its own file.")
        if tabs and (found := _find_header(tabs[0], is_header)):
            start, header = found
            padding = [""] * (max(len(row) for _, row in tabs[0]) - len(header))
            return _build_table(path, ",", tabs[0], start, header + padding)
    else:
        text = _decode(path, data)
        csv.field_size_limit(MAX_BYTES)
        for delimiter in ",;\t|":
            if text.count(delimiter) > MAX_CELLS:
                raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
            if found := _find_header(_csv_rows(path, text, delimiter, strict=False), is_header):
                rows = _csv_rows(path, text, delimiter, strict=True)
                return _build_table(path, delimiter, rows, *found, keeps_long_rows=keeps_long_rows)
    raise UserError(f"{path} does not have the header row of {expected}")


def _find_header(
    rows: Iterable[NumberedRow], is_header: Callable[[list[str], list[str]], bool]
) -> NumberedRow | None:
    """Return the first row that passes `is_header`, or None."""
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


def _read_tabs(path: Path, data: bytes) -> list[list[NumberedRow]]:
    from logitlab.sheets.workbook import read_tabs  # slow to import

    return read_tabs(path, data)


def _csv_rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[NumberedRow]:
    """Yield the rows that are not empty, with their numbers.

    `strict` is off while separators are being tried, since a wrong one makes quotes look unpaired.
    """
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


def _build_table(
    path: Path,
    delimiter: str,
    rows: Iterable[NumberedRow],
    start: int,
    header: list[str],
    *,
    keeps_long_rows: bool = False,
) -> Spreadsheet:
    """Sort the rows into those above and below the header, which is in row number `start`.

    A repeated header, as in two files that were joined, is skipped.
    """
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


def refuse_problems(path: Path, problems: Sequence[str]) -> None:
    """Raise one error for all the problems of a file's rows, if there are any."""
    lines = [f"{path}, {problem}" for problem in problems[:MAX_PROBLEMS]]
    if len(problems) > MAX_PROBLEMS:
        lines.append(f"... and {len(problems) - MAX_PROBLEMS} more.")
    if lines:
        raise UserError("\n".join(lines))


def parse_number(text: str) -> float | None:
    """Read a number with a decimal point or a decimal comma. Return None if it is not a number.

    A lone separator is always the decimal mark, so "1,234" is 1.234.
    """
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("−", "-")
    if _WITH_THOUSANDS.fullmatch(text):
        text = re.sub(r"[ ,.]", "", text, count=1)
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    return None


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` puts in front."""
    return text.removeprefix("'") if FORMULA.match(text) else text


def write_table(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Write the rows as a CSV file, replacing any earlier file in one step."""
    write_atomically(path, encode_csv(rows))


def encode_csv(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> bytes:
    """Return the rows as a CSV file in which no text can run as a formula.

    It starts with a byte-order mark, which Excel needs in order to show accents.
    """
    lines = (delimiter.join(_csv_field(cell, delimiter) for cell in row) + "\r\n" for row in rows)
    return "".join(lines).encode("utf-8-sig", errors="replace")


def xlsx_with_rows_replaced(
    path: Path, is_header: Callable[[list[str]], bool], rows: Iterable[Sequence[Cell]]
) -> bytes:
    """Return the workbook at `path` with `rows` in place of the tab that has a fitting header.

    Its other tabs stay as they are.
    """
    from logitlab.sheets.workbook import with_tab_replaced  # slow to import

    data = _read_bytes(path)
    safe_rows = [[_safe_for_cell(c) if isinstance(c, str) else c for c in row] for row in rows]
    if not data.startswith(ZIP_SIGNATURE):  # a text file that is only named like a workbook
        return with_tab_replaced(None, 0, safe_rows)
    has_header = [any(is_header(row) for _, row in tab) for tab in _read_tabs(path, data)]
    return with_tab_replaced(data, has_header.index(True), safe_rows)


def shorten_for_cell(text: str) -> str:
    """Return the text, cut short with a note if it is too long for a cell."""
    return text if len(text) <= SHOWN_LENGTH else f"{text[:SHOWN_LENGTH]} [cut short here]"


def replace_control_characters(text: str) -> str:
    """Return the text with U+FFFD in place of each character that a sheet cannot hold."""
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


def _safe_for_cell(text: str) -> str:
    return escape_formula(replace_control_characters(text))


def _csv_field(cell: Cell, delimiter: str) -> str:
    """Return one cell as CSV text. Where semicolons separate cells, numbers get a decimal comma."""
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.15g}".replace(".", "," if delimiter == ";" else ".")
    text = _safe_for_cell(cell)
    # The csv module quotes only for its own separator, but LibreOffice splits at all of these.
    if re.search(r'[",;|\t\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text
