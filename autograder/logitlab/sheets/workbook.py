"""Read and write .xlsx workbooks, as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from logitlab.sheets.table import MAX_CELLS, MAX_ROWS, Cell, NumberedRow, Uncalculated
from logitlab.support.errors import UserError

MAX_UNZIPPED_BYTES = 200_000_000
EXCEL_ROWS = 1_048_576
MIN_WIDTH, MAX_WIDTH = 10, 50  # of a column, in characters


def read_tabs(path: Path, data: bytes) -> list[list[NumberedRow]]:
    """Return each tab's rows that are not empty, with their numbers. A formula gives its value."""
    try:
        unzipped = sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unzipped > MAX_UNZIPPED_BYTES:
            raise UserError(f"{path} is over the limit of {MAX_UNZIPPED_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl leaves out
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            tabs = zip(values.worksheets, formulas.worksheets, strict=True)
            return [list(_tab_rows(path, *tab)) for tab in tabs]
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise UserError(
            f'{path} is damaged, or is not an .xlsx workbook. Save it as .xlsx or "CSV UTF-8".'
        ) from error


def _tab_rows(path: Path, values: Any, formulas: Any) -> Iterator[NumberedRow]:
    """Yield one tab's rows that are not empty, with their numbers.

    openpyxl gives either a tab's `values` or its `formulas`, so the tab is passed in both forms.
    """
    values.reset_dimensions()  # some programs state a wrong size
    formulas.reset_dimensions()
    cells = 0
    for number, (row, typed) in enumerate(zip(values.rows, formulas.rows, strict=True), start=1):
        cells += len(row)
        if cells > MAX_CELLS:
            raise UserError(f"{path} has over {MAX_CELLS:,} cells.")
        texts = list(map(_cell_text, row, typed))
        if number > (MAX_ROWS if any(texts) else EXCEL_ROWS):
            raise UserError(f"{path} has over {MAX_ROWS:,} rows.")
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield number, texts


def _cell_text(cell: Any, typed: Any) -> str:
    """Return a cell's value as text. `typed` is the same cell, with its formula if it has one.

    Percentages and dates keep their look, so that neither is taken for a plain number.
    """
    match cell.value:
        case None if typed.data_type == "f" and cell.data_type != "str":  # "str" is an empty text
            return Uncalculated(getattr(typed.value, "text", typed.value))
        case None:
            return ""
        case datetime() as day if day.time() == time.min and "h" not in cell.number_format.lower():
            return day.date().isoformat()
        case bool():
            return str(cell.value)
        case int() | float() as number:
            return f"{number * 100:.15g}%" if "%" in cell.number_format else f"{number:.15g}"
    return unescape(str(cell.value)).replace("\r\n", "\n").strip()


def with_tab_replaced(data: bytes | None, position: int, rows: Sequence[Sequence[Cell]]) -> bytes:
    """Return the workbook `data`, or a new one, with `rows` in place of the tab at `position`.

    The header is fixed at the top, and long text is wrapped.
    """
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data)) if data else openpyxl.Workbook()
    old = book.worksheets[position]
    index = book.index(old)
    book.remove(old)
    tab = book.create_sheet(old.title, index)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for down, row in enumerate(rows, start=1):
        for across, value in enumerate(row, start=1):
            tab.cell(down, across, value).alignment = wrapped
    for across, column in enumerate(zip(*rows, strict=True), start=1):
        longest = max(len(str(value or "")) for value in column) + 2
        width = min(max(longest, MIN_WIDTH), MAX_WIDTH)
        tab.column_dimensions[get_column_letter(across)].width = width
    tab.freeze_panes = "A2"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def blank_text_workbook(header: Sequence[str]) -> bytes:
    """Return a workbook with only this header, and text cells in which 3/7 stays 3/7."""
    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.append(list(header))
    for across in range(1, len(header) + 1):
        column = tab.column_dimensions[get_column_letter(across)]
        column.number_format, column.width = "@", MIN_WIDTH
    tab.freeze_panes = "A2"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
