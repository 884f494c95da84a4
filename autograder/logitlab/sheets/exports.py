"""Recognising each system's gradebook export, and what it wants back."""

import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from logitlab.errors import UserError
from logitlab.sheets.table import FORMULA, Table, fold, parse_number, read_table

CANVAS_COLUMN = re.compile(r"(.*\S)\s*\(\d+\)", re.DOTALL)
BLACKBOARD_COLUMN = re.compile(r"(.*)\[Total Pts: *([\d.,]+) *([^\]]*)\] *\| *\d+", re.IGNORECASE)
BRIGHTSPACE_COLUMN = re.compile(r"(.*) Points Grade(?: *<(.*)>)?", re.IGNORECASE)
MOODLE_IDENTIFIER = re.compile(r"(\D+)(\d+)")
MOODLE_LATE = re.compile(r"\blate\b", re.IGNORECASE)
MOODLE_TIME = re.compile(r"-|.*\d:\d\d.*")


class Column(Struct, frozen=True):
    """A column that takes points."""

    index: int
    title: str
    maximum: float | None


class Person(Struct, frozen=True):
    row: int
    name: str
    ids: tuple[str, ...]
    locked: bool = False
    late_status: str = ""  # Moodle's words, if they call the work late


class Export(Struct, frozen=True):
    system: Literal["Canvas", "Moodle", "Blackboard", "Brightspace"]
    table: Table
    people: list[Person]
    columns: list[Column]
    # The file to upload: these columns, the grades' column, then these.
    before: list[int]
    after: list[int]
    verbatim: list[int]  # the columns by which the system finds a student
    points_row: int | None = None
    encoding: str = "utf-8-sig"
    quoting: Literal[0, 1] = csv.QUOTE_MINIMAL


def read_export(path: Path) -> Export:
    table = read_table(
        path,
        lambda header, below: _reader(header, below) is not None,
        "a gradebook from Canvas (Student, ID, Section), Blackboard (Username, and columns with "
        "'Total Pts'), Brightspace (Username or OrgDefinedId, and 'Points Grade' columns) or of "
        "Moodle's grading worksheet (Identifier, Grade). Export it again as CSV.",
    )
    reader = _reader(table.header, next(iter(table.rows.values()), []))
    if reader is None or not table.rows:
        raise UserError(f"{path} lists no students. Export it again with the whole class.")
    return reader(table)


def _reader(header: list[str], below: list[str]) -> Callable[[Table], Export] | None:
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
        return _translated_moodle
    return None


def _people(table: Table, names: list[int], ids: list[int]) -> list[Person]:
    """Notes and totals, which lack an id or a name, are not students. A repeat counts once."""
    numbers = {tuple(cells): number for number, cells in table.rows.items()}
    people = [
        Person(
            number,
            " ".join(cells[i] for i in names).strip(),
            tuple(id_ for i in ids if (id_ := cells[i].removeprefix("#"))),
        )
        for cells, number in numbers.items()
    ]
    return [person for person in people if person.ids and (person.name or not names)]


def _canvas(table: Table) -> Export:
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
    people = _people(table, names, ids)
    for person in people:
        # Canvas would read 1.23457E+11 as user 1.
        if not (id_ := table.rows[person.row][ids[0]]).isdecimal():
            raise UserError(
                f"{table.path}, row {person.row}: {id_!r} is not a Canvas ID. "
                "Export the gradebook again, and use it without saving it from a spreadsheet."
            )
    sis = table.columns("SIS User ID", "SIS Login ID")
    before = [*names, ids[0], *(sis if len(sis) == 2 else []), *table.columns("Section")]
    # Canvas compares the first header with "LastName" exactly, so no byte-order mark.
    return Export("Canvas", table, people, columns, before, [], ids, points_rows[0], "utf-8")


def _blackboard(table: Table) -> Export:
    ids = table.columns("Username", "Student ID")
    people = _people(table, table.columns("First Name", "Last Name"), ids)
    # Calculated columns say "up to"; those shown as letters or percentages do not take points.
    columns = [
        Column(i, match[1].strip(), parse_number(match[2]))
        for i, title in enumerate(table.header)
        if (match := BLACKBOARD_COLUMN.fullmatch(title)) and fold(match[3]) in ("", "score")
    ]
    before = [*table.columns("Last Name", "First Name"), *ids]
    return Export("Blackboard", table, people, columns, before, [], ids, quoting=csv.QUOTE_ALL)


def _brightspace(table: Table) -> Export:
    ids = table.columns("OrgDefinedId", "Username")
    names = table.columns("First Name", "Last Name")
    people = _people(table, names, [*ids, *table.columns("Email")])
    columns = []
    for i, title in enumerate(table.header):
        if match := BRIGHTSPACE_COLUMN.fullmatch(title):
            maximum = re.search(r"Max ?Points: *([\d.,]+)", match[2] or "", re.IGNORECASE)
            columns.append(Column(i, match[1], parse_number(maximum[1]) if maximum else None))
    return Export("Brightspace", table, people, columns, ids, [], ids, encoding="utf-8")


def _moodle(table: Table) -> Export:
    needed = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
    if missing := [name for name in needed if table.column(name) is None]:
        raise UserError(
            f"{table.path} has no column {missing[0]!r}. Grade the assignment by points in "
            "Moodle, not by a scale, and download the grading worksheet again."
        )
    identifier, grade, maximum, _ = table.columns(*needed)
    ids = table.columns("Email address", "ID number", "Username")
    return _worksheet(table, identifier, table.columns("Full name"), ids, grade, maximum)


def _translated_moodle(table: Table) -> Export:
    """In any language the order is: grade, maximum, words (can it be changed?), later a time."""
    rows = [row for row in table.rows.values() if MOODLE_IDENTIFIER.fullmatch(row[0])]
    cells = list(zip(*rows, strict=True))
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
    emails = [i for i in range(2, grade) if any("@" in cell for cell in cells[i])]
    # Under blind marking the second column is the status, and there are no names.
    return _worksheet(table, 0, [1] if grade > 2 else [], emails, grade, maxima[0])


def _worksheet(
    table: Table, identifier: int, names: list[int], ids: list[int], grade: int, maximum: int
) -> Export:
    changeable, status = table.column("Grade can be changed"), table.column("Status")
    people = []
    for person in _people(table, names, [identifier, *ids]):
        cells = table.rows[person.row]
        if match := MOODLE_IDENTIFIER.fullmatch(cells[identifier]):
            locked = changeable is not None and fold(cells[changeable]) == "no"
            late = cells[status] if status is not None and MOODLE_LATE.search(cells[status]) else ""
            known_as = (match[2], *person.ids[1:])
            people.append(Person(person.row, person.name, known_as, locked, late))
    maxima = {parse_number(table.rows[person.row][maximum]): person.row for person in people}
    if len(maxima) > 1:
        raise UserError(
            f"{table.path}, rows {' and '.join(map(str, maxima.values()))} disagree on "
            f"{table.header[maximum]!r}. Download the grading worksheet again."
        )
    column = Column(grade, table.header[grade], next(iter(maxima), None))
    # Moodle would import a guarding apostrophe into its feedback, but leaves alone what is absent.
    after = [
        i
        for i in range(grade + 1, len(table.header))
        if not any(FORMULA.match(cells[i]) for cells in table.rows.values())
    ]
    return Export("Moodle", table, people, [column], list(range(grade)), after, [identifier])
