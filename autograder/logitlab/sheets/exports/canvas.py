"""Read a gradebook that Canvas has exported."""

import re

from logitlab.course.people import CANVAS
from logitlab.sheets.exports.layout import Column, Export, Layout, student_rows
from logitlab.sheets.table import Spreadsheet, fold_title, parse_number
from logitlab.support.errors import UserError

_ASSIGNMENT_TITLE = re.compile(r"(?P<name>.*\S)\s*\(\d+\)", re.DOTALL)  # "Homework 1 (4711)"


def _fits(titles: set[str]) -> bool:
    has_names = "student" in titles or {"lastname", "firstname"} <= titles
    return has_names and {"id", "section"} <= titles


def _read(table: Spreadsheet) -> Export:
    name_columns = table.columns("Student") or table.columns("LastName", "FirstName")
    id_columns = table.columns("ID", "SIS User ID", "SIS Login ID", "Integration ID")
    points_row = _find_points_row(table, name_columns[0])
    maxima = table.rows[points_row]
    columns = []
    for i, title in enumerate(table.header):
        match = _ASSIGNMENT_TITLE.fullmatch(title)
        if match and fold_title(maxima[i]) != "readonly":
            columns.append(Column(i, match["name"], parse_number(maxima[i])))

    students = student_rows(table, name_columns, id_columns, CANVAS)
    for row in students:
        canvas_id = table.rows[row.number][id_columns[0]]
        if not canvas_id.isdecimal():  # Canvas would read 1.23457E+11 as user 1
            raise UserError(
                f"{table.path}, row {row.number}: {canvas_id!r} is not a Canvas ID. "
                "Export the gradebook again, and use it without saving it from a spreadsheet."
            )

    sis_columns = table.columns("SIS User ID", "SIS Login ID")
    if len(sis_columns) < 2:  # the file to upload has both or neither
        sis_columns = []
    return Export(
        system="Canvas",
        table=table,
        students=students,
        columns=columns,
        columns_before_grade=[
            *name_columns,
            id_columns[0],
            *sis_columns,
            *table.columns("Section"),
        ],
        id_columns=id_columns,
        points_row=points_row,
        encoding="utf-8",  # no byte-order mark: Canvas compares the first title with "LastName"
    )


def _find_points_row(table: Spreadsheet, name_column: int) -> int:
    """Return the number of the row that says what each assignment is out of."""
    for number, cells in table.rows.items():
        if fold_title(cells[name_column]) == "pointspossible":
            return number
    raise UserError(f"{table.path} has lost its 'Points Possible' row. Export it again.")


LAYOUT = Layout("Canvas (Student, ID, Section)", _fits, _read)
