"""What the reader of each LMS's gradebook returns, and the step that all of them share."""

import csv
import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from logitlab.course.people import CANVAS, SCHOOL, Id, Person
from logitlab.sheets.table import Spreadsheet, fold_title

# What a spreadsheet makes of a long id, such as 1.23457E+11.
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")


class Column(Struct, frozen=True):
    """A column of a gradebook that takes points."""

    index: int  # its position in the header
    title: str  # the assignment's name, without what the LMS adds to it
    maximum: float | None  # what it is out of, if the export says


class ExportRow(Struct, frozen=True):
    """What a gradebook says of one student and one assignment. A class stores these."""

    number: int  # of the row, as a spreadsheet shows it
    person: Person
    group: str = ""
    # Only Moodle's worksheet gives these:
    locked: bool = False  # the grade cannot be changed
    late_status: str = ""  # the text of the status, if it calls the work late
    draft_status: str = ""  # the text of the status, if it calls the work a draft
    lacks_work: bool = False  # the student had uploaded nothing yet
    alias: str = ""  # Moodle's word for "Participant", which names the work under blind marking
    # What the cell in the assignment's column holds, once that column has been chosen:
    points: float | None = None
    is_excused: bool = False
    words: str = ""  # any other text that somebody has entered, such as "N/A"

    @property
    def id(self) -> str:
        """Return the id by which the gradebook finds the row."""
        return self.person.ids[0].text

    @property
    def is_test_student(self) -> bool:
        """Say whether this is the Canvas account with which teachers see a student's view."""
        return self.person.ids[0].issuer == CANVAS and fold_title(self.person.name) == "studenttest"


class Export(Struct, frozen=True, kw_only=True):
    """A gradebook export that has been read, and the form of the file that its LMS imports."""

    system: str  # the name of the LMS, for messages
    table: Spreadsheet
    students: list[ExportRow]
    columns: list[Column]  # those that take points
    is_for_one_assignment: bool = False  # so its one column need not have the assignment's name

    # The file to upload. Columns are given by their positions in `table.header`.
    columns_before_grade: list[int]  # are copied in front of the column of grades
    columns_after: list[int] = []  # are copied behind it
    id_columns: list[int]  # the LMS finds a student by these, so their cells are never escaped
    points_row: int | None = None  # the number of a row of maxima, which is copied too
    end_column: tuple[str, str] | None = None  # the title and the cell that must end each line
    encoding: str = "utf-8-sig"
    quoting: Literal[0, 1] = csv.QUOTE_MINIMAL


class Layout(Struct, frozen=True):
    """How to recognise and read the gradebook export of one LMS."""

    description: str  # the LMS and its columns, for the error that says that no layout fits
    # It is given a row's cells in lower case, with only their letters and digits.
    fits: Callable[[set[str]], bool]
    read: Callable[[Spreadsheet], Export]


def student_rows(
    table: Spreadsheet, name_columns: list[int], id_columns: list[int], first_issuer: str = SCHOOL
) -> list[ExportRow]:
    """Return a row for each student in the table. A row that is repeated counts once.

    Rows without an id or a name, such as notes and totals, are left out. The ids in the first of
    `id_columns` come from `first_issuer`, and all others from the school.
    """
    row_numbers = {tuple(cells): number for number, cells in table.rows.items()}
    group_columns = table.columns("Group", "Group Name", "Team")
    students = []
    for cells, number in row_numbers.items():
        name = " ".join(cells[i] for i in name_columns).strip()
        ids = []
        for i in id_columns:
            text = cells[i].removeprefix("#")  # Brightspace puts one before each id
            if text and i == id_columns[0]:
                ids.append(Id(first_issuer, text))
            elif text and not _ROUNDED_NUMBER.fullmatch(text):
                ids.append(Id(SCHOOL, text))
        if ids and (name or not name_columns):
            group = cells[group_columns[0]] if group_columns else ""
            students.append(ExportRow(number, Person(name, ids, is_enrolled=True), group))
    return students
