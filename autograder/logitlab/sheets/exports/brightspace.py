"""Read a gradebook that Brightspace has exported."""

import re

from logitlab.sheets.exports.layout import Column, Export, Layout, student_rows
from logitlab.sheets.table import Spreadsheet, parse_number

# "Homework 1 Points Grade <Numeric MaxPoints:20>"
_ASSIGNMENT_TITLE = re.compile(r"(?P<name>.*) Points Grade(?: *<(?P<details>.*)>)?", re.IGNORECASE)
_MAXIMUM = re.compile(r"Max ?Points: *([\d.,]+)", re.IGNORECASE)


def _fits(titles: set[str]) -> bool:
    if titles.isdisjoint({"username", "orgdefinedid"}):
        return False
    return "endoflineindicator" in titles or any("pointsgrade" in title for title in titles)


def _read(table: Spreadsheet) -> Export:
    id_columns = table.columns("OrgDefinedId", "Username")
    name_columns = table.columns("First Name", "Last Name")
    columns = []
    for i, title in enumerate(table.header):
        if match := _ASSIGNMENT_TITLE.fullmatch(title):
            maximum = _MAXIMUM.search(match["details"] or "")
            columns.append(Column(i, match["name"], parse_number(maximum[1]) if maximum else None))
    return Export(
        system="Brightspace",
        table=table,
        students=student_rows(table, name_columns, [*id_columns, *table.columns("Email")]),
        columns=columns,
        columns_before_grade=id_columns,
        id_columns=id_columns,
        end_column=("End-of-Line Indicator", "#"),
        encoding="utf-8",
    )


LAYOUT = Layout("Brightspace (Username or OrgDefinedId, and 'Points Grade' columns)", _fits, _read)
