"""Spreadsheets: grades.csv, the mark sheet, and the gradebooks of learning management systems."""

from logitlab.sheets.gradebook import Entry, GradebookReport, fill_gradebook
from logitlab.sheets.marks import Marking, MarkSheet, Question, read_marks, write_marks
from logitlab.sheets.table import write_table

__all__ = [
    "Entry",
    "GradebookReport",
    "MarkSheet",
    "Marking",
    "Question",
    "fill_gradebook",
    "read_marks",
    "write_marks",
    "write_table",
]
