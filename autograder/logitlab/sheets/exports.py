"""Recognising each system's gradebook export, and what it wants back."""

import csv
import re
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from logitlab.course.people import CANVAS, MOODLE, SCHOOL, Id, Person
from logitlab.sheets.table import Spreadsheet, fold, parse_number, read_table
from logitlab.support.errors import UserError

CANVAS_COLUMN = re.compile(r"(.*\S)\s*\(\d+\)", re.DOTALL)
BLACKBOARD_COLUMN = re.compile(r"(.*)\[Total Pts: *([\d.,]+) *([^\]]*)\] *\| *\d+", re.IGNORECASE)
BRIGHTSPACE_COLUMN = re.compile(r"(.*) Points Grade(?: *<(.*)>)?", re.IGNORECASE)
MOODLE_IDENTIFIER = re.compile(r"(\D+)(\d+)")
# "Draft (not submitted)": the translations that we have seen all keep the brackets.
MOODLE_DRAFT = re.compile(r"(?i)draft\b|(?:(?! - ).)*[(\uff08]")
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")  # what a spreadsheet makes of a long id
MOODLE_TIME = re.compile(r"-|.*\d:\d\d.*")


class Column(Struct, frozen=True):
    """A column that takes points."""

    index: int
    title: str
    maximum: float | None


class ExportRow(Struct, frozen=True):
    """What a gradebook says of one student and one assignment."""

    number: int  # as a spreadsheet shows it
    person: Person
    group: str = ""
    locked: bool = False
    late_status: str = ""  # Moodle's words, if they call the work late
    draft_status: str = ""  # or if they call it a draft
    lacks_work: bool = False  # Moodle had no upload of theirs yet
    alias: str = ""  # Moodle's word for "Participant", which names the work under blind marking
    # The cell of the assignment's column, once that has been chosen:
    points: float | None = None
    is_excused: bool = False
    words: str = ""  # any others, which were somebody's decision

    @property
    def id(self) -> str:
        """The id by which the gradebook finds the row."""
        return self.person.ids[0].text

    @property
    def is_test_student(self) -> bool:
        """Canvas lists the account with which teachers view the course as a student."""
        return self.person.ids[0].issuer == CANVAS and fold(self.person.name) == "studenttest"


class Export(Struct, frozen=True):
    system: Literal["Canvas", "Moodle", "Blackboard", "Brightspace"]
    table: Spreadsheet
    students: list[ExportRow]
    columns: list[Column]
    # The file to upload: these columns, the grades' column, then these.
    before: list[int]
    after: list[int]
    verbatim: list[int]  # the columns by which the system finds a student
    points_row: int | None = None
    encoding: str = "utf-8-sig"
    quoting: Literal[0, 1] = csv.QUOTE_MINIMAL


def read_export(path: Path, upload_names: Collection[str] = ()) -> Export:
    """`upload_names` show which column of a translated Moodle worksheet holds the groups."""
    table = read_table(
        path,
        lambda header, below: _reader(header, below, ()) is not None,
        "a gradebook from Canvas (Student, ID, Section), Blackboard (Username, and columns with "
        "'Total Pts'), Brightspace (Username or OrgDefinedId, and 'Points Grade' columns) or of "
        "Moodle's grading worksheet (Identifier, Grade). Export it again.",
    )
    reader = _reader(table.header, next(iter(table.rows.values()), []), upload_names)
    table = table.with_rows_above(_is_student)
    if reader is None or not table.rows:
        raise UserError(f"{path} lists no students. Export it again with the whole class.")
    return reader(table)


def _is_student(cells: list[str]) -> bool:
    """A title fills few cells, and a student's row has an id."""
    filled = [cell for cell in cells if cell]
    return len(filled) > 3 and any(c.isdecimal() or "@" in c or "#" in c for c in filled)


def _reader(
    header: list[str], below: list[str], upload_names: Collection[str]
) -> Callable[[Spreadsheet], Export] | None:
    names = set(map(fold, header))
    if {"id", "section"} <= names and ("student" in names or {"lastname", "firstname"} <= names):
        return _canvas
    if "username" in names and any("totalpts" in name for name in names):
        return _blackboard
    if names & {"username", "orgdefinedid"} and any(
        "pointsgrade" in name or name == "endoflineindicator" for name in names
    ):
        return _brightspace
    if {"identifier", "grade"} <= names:
        return _moodle
    if (
        len(names) >= 6
        and MOODLE_IDENTIFIER.fullmatch(below[0] if below else "")
        and not MOODLE_IDENTIFIER.fullmatch(header[0])
        and any(MOODLE_TIME.fullmatch(cell) for cell in below[4:])
    ):
        return partial(_translated_moodle, upload_names=upload_names)
    return None


def _students(
    table: Spreadsheet, names: list[int], ids: list[int], first_issuer: str = SCHOOL
) -> list[ExportRow]:
    """Notes and totals, which lack an id or a name, are not students. A repeat counts once."""
    numbers = {tuple(cells): number for number, cells in table.rows.items()}
    groups = table.columns("Group", "Group Name", "Team")
    students = []
    for cells, number in numbers.items():
        name = " ".join(cells[i] for i in names).strip()
        own = [
            Id(first_issuer if i == ids[0] else SCHOOL, text)
            for i in ids
            if (text := cells[i].removeprefix("#"))
            and (i == ids[0] or not ROUNDED_NUMBER.fullmatch(text))
        ]
        if own and (name or not names):
            group = cells[groups[0]] if groups else ""
            students.append(ExportRow(number, Person(name, own, is_enrolled=True), group))
    return students


def _canvas(table: Spreadsheet) -> Export:
    names = table.columns("Student") or table.columns("LastName", "FirstName")
    ids = table.columns("ID", "SIS User ID", "SIS Login ID", "Integration ID")
    points_rows = [n for n, row in table.rows.items() if fold(row[names[0]]) == "pointspossible"]
    if not points_rows:
        raise UserError(f"{table.path} has lost its 'Points Possible' row. Export it again.")
    points = table.rows[points_rows[0]]
    columns = [
        Column(i, match[1], parse_number(points[i]))
        for i, title in enumerate(table.header)
        if (match := CANVAS_COLUMN.fullmatch(title)) and fold(points[i]) != "readonly"
    ]
    students = _students(table, names, ids, CANVAS)
    for row in students:
        # Canvas would read 1.23457E+11 as user 1.
        if not (id_ := table.rows[row.number][ids[0]]).isdecimal():
            raise UserError(
                f"{table.path}, row {row.number}: {id_!r} is not a Canvas ID. "
                "Export the gradebook again, and use it without saving it from a spreadsheet."
            )
    sis = table.columns("SIS User ID", "SIS Login ID")
    before = [*names, ids[0], *(sis if len(sis) == 2 else []), *table.columns("Section")]
    # Canvas compares the first header with "LastName" exactly, so no byte-order mark.
    return Export("Canvas", table, students, columns, before, [], ids, points_rows[0], "utf-8")


def _blackboard(table: Spreadsheet) -> Export:
    ids = table.columns("Username", "Student ID")
    students = _students(table, table.columns("First Name", "Last Name"), ids)
    # Calculated columns say "up to"; those shown as letters or percentages do not take points.
    columns = [
        Column(i, match[1].strip(), parse_number(match[2]))
        for i, title in enumerate(table.header)
        if (match := BLACKBOARD_COLUMN.fullmatch(title)) and fold(match[3]) in ("", "score")
    ]
    before = [*table.columns("Last Name", "First Name"), *ids]
    return Export("Blackboard", table, students, columns, before, [], ids, quoting=csv.QUOTE_ALL)


def _brightspace(table: Spreadsheet) -> Export:
    ids = table.columns("OrgDefinedId", "Username")
    names = table.columns("First Name", "Last Name")
    students = _students(table, names, [*ids, *table.columns("Email")])
    columns = []
    for i, title in enumerate(table.header):
        if match := BRIGHTSPACE_COLUMN.fullmatch(title):
            maximum = re.search(r"Max ?Points: *([\d.,]+)", match[2] or "", re.IGNORECASE)
            columns.append(Column(i, match[1], parse_number(maximum[1]) if maximum else None))
    return Export("Brightspace", table, students, columns, ids, [], ids, encoding="utf-8")


def _moodle(table: Spreadsheet) -> Export:
    needed = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
    if missing := [name for name in needed if table.column(name) is None]:
        raise UserError(
            f"{table.path} has no column {missing[0]!r}. Grade the assignment by points in "
            "Moodle, not by a scale, and download the grading worksheet again."
        )
    identifier, grade, maximum, modified = table.columns(*needed)
    names, status = table.columns("Full name"), table.columns("Status")
    ids = [identifier, *table.columns("Email address", "ID number", "Username")]
    students = _participants(table, names, ids, status, table.column("Group"))
    return _worksheet(table, students, identifier, grade, maximum, modified)


def _translated_moodle(table: Spreadsheet, upload_names: Collection[str]) -> Export:
    """In any language the order is: identifier, [name, ids], status, [group], [marker], grade,
    maximum, [workflow], whether it can be changed, and two times."""
    rows = [row for row in table.rows.values() if MOODLE_IDENTIFIER.fullmatch(row[0])]
    cells = list(zip(*rows, strict=False))
    times = [i for i, column in enumerate(cells) if all(map(MOODLE_TIME.fullmatch, column))]
    maxima = [
        i
        for i in range(3, max(times, default=0) - 1)
        if len(set(cells[i])) == 1
        and parse_number(cells[i][0])
        and all(not cell or parse_number(cell) is not None for cell in cells[i - 1])
        and all(cell and parse_number(cell) is None for cell in cells[i + 1])
    ]
    if len(maxima) != 1:
        raise UserError(
            f"{table.path} may be a Moodle grading worksheet, but its grade column cannot be "
            "told. Check that the assignment is graded by points, or switch Moodle to English "
            "for the download and the upload."
        )
    grade = maxima[0] - 1
    times = [i for i in times if i > grade][:2]
    # Only a marking workflow has a marker's column, which may stand between status and grade.
    last = range(max(grade - (2 if times[0] > grade + 3 else 1), 1), grade)
    named = set(map(fold, upload_names)) - {""}
    group = next((i for i in last if i > 1 and named.intersection(map(fold, cells[i]))), None)
    status = [group - 1] if group else list(last)
    names = [] if 1 in status else [1]  # blind marking has no names
    emails = [i for i in range(2, status[0]) if any("@" in cell for cell in cells[i])]
    students = _participants(table, names, [0, *emails], status, group)
    return _worksheet(table, students, 0, grade, maxima[0], times[-1])


def _participants(
    table: Spreadsheet, names: list[int], ids: list[int], status: list[int], group: int | None
) -> list[ExportRow]:
    changeable = table.column("Grade can be changed")
    students = []
    for row in _students(table, names, ids, MOODLE):
        cells = table.rows[row.number]
        if match := MOODLE_IDENTIFIER.fullmatch(cells[ids[0]]):
            texts = [" ".join(cells[i].split()) for i in status]
            students.append(
                replace(
                    row,
                    person=replace(row.person, ids=[Id(MOODLE, match[2]), *row.person.ids[1:]]),
                    group=cells[group] if group else "",
                    locked=changeable is not None and fold(cells[changeable]) == "no",
                    late_status=next(filter(_says_late, texts), ""),
                    draft_status=next(filter(MOODLE_DRAFT.match, texts), ""),
                    lacks_work=any(fold(text).startswith("nosubmission") for text in texts),
                    alias=match[1],
                )
            )
    return students


def _says_late(status: str) -> bool:
    """A status has parts, as in "Submitted - 2 days late - Graded". In any language, only a delay
    and the date of an extension have digits, and only the date has a year or a time of day."""
    return any(
        re.search(r"(?i)\blate\b", part)
        or (at and re.search(r"\d", part) and not re.search(r"\d{4}|\d:\d\d", part))
        for at, part in enumerate(status.split(" - "))
    )


def _worksheet(
    table: Spreadsheet,
    students: list[ExportRow],
    identifier: int,
    grade: int,
    maximum: int,
    modified: int,
) -> Export:
    maxima = {parse_number(table.rows[row.number][maximum]): row.number for row in students}
    if len(maxima) > 1:
        raise UserError(
            f"{table.path}, rows {' and '.join(map(str, maxima.values()))} disagree on "
            f"{table.header[maximum]!r}. Download the grading worksheet again."
        )
    # In any language, the time of a submission that has not been made is a dash.
    submitted = table.column("Last modified (submission)") or modified - 1
    students = [
        replace(row, lacks_work=row.lacks_work or table.rows[row.number][submitted] == "-")
        for row in students
    ]
    column = Column(grade, table.header[grade], next(iter(maxima), None))
    # The feedback columns, which come last, are left out. The worksheet has them without their
    # formatting, and Moodle would import that over the feedback itself.
    feedback = table.columns("Feedback comments")
    kept = [i for i in range(max(identifier, grade, modified) + 1) if i not in feedback]
    before, after = [i for i in kept if i < grade], [i for i in kept if i > grade]
    return Export("Moodle", table, students, [column], before, after, [identifier])
