"""Spreadsheets: marks, adjustments, groups, and the gradebook of each LMS."""

from logitlab.sheets.exports import Export, ExportRow, read_export
from logitlab.sheets.lists import read_adjustments, read_groups
from logitlab.sheets.marks.reading import MarkSheet, read_marks
from logitlab.sheets.marks.record import Marking, MarkRecord
from logitlab.sheets.marks.writing import WrittenQuestion, mark_sheet_rows
from logitlab.sheets.table import encode_csv, refilled_xlsx, write_table

__all__ = [
    "Export",
    "ExportRow",
    "MarkRecord",
    "MarkSheet",
    "Marking",
    "WrittenQuestion",
    "encode_csv",
    "mark_sheet_rows",
    "read_adjustments",
    "read_export",
    "read_groups",
    "read_marks",
    "refilled_xlsx",
    "write_table",
]
