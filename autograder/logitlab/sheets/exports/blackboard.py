"""Read a gradebook that Blackboard has exported."""

import csv
import re

from logitlab.sheets.exports.layout import Column, Export, Layout, student_rows
from logitlab.sheets.table import Spreadsheet, fold_title, parse_number

# "Homework 1 [Total Pts: 20 Score] |4711". A calculated column says "up to 20", and does not match.
_ASSIGNMENT_TITLE = re.compile(
    r"(?P<name>.*)\[Total Pts: *(?P<maximum>[\d.,]+) *(?P<shown_as>[^\]]*)\] *\| *\d+",
    re.IGNORECASE,
)


def _fits(titles: set[str]) -> bool:
    return "username" in titles and any("totalpts" in title for title in titles)


def _read(table: Spreadsheet) -> Export:
    id_columns = table.columns("Username", "Student ID")
    columns = []
    for i, title in enumerate(table.header):
        match = _ASSIGNMENT_TITLE.fullmatch(title)
        # A column that is shown as letters or percentages does not take points.
        if match and fold_title(match["shown_as"]) in ("", "score"):
            columns.append(Column(i, match["name"].strip(), parse_number(match["maximum"])))
    return Export(
        system="Blackboard",
        table=table,
        students=student_rows(table, table.columns("First Name", "Last Name"), id_columns),
        columns=columns,
        columns_before_grade=[*table.columns("Last Name", "First Name"), *id_columns],
        id_columns=id_columns,
        quoting=csv.QUOTE_ALL,
    )


LAYOUT = Layout("Blackboard (Username, and columns with 'Total Pts')", _fits, _read)
