"""Gradebook exports as each system writes them, and the grades that each would import.

Every builder takes (path, people, title, points) and returns the path.
"""

import csv
import re
from dataclasses import dataclass

import openpyxl


@dataclass(frozen=True)
class Enrolled:
    first: str
    last: str
    number: str  # Canvas's user id, Moodle's participant number, elsewhere the student number
    login: str
    grade: str = ""  # already in the gradebook
    group: str = ""  # Moodle only
    status: str = ""  # Moodle only: in place of the word for "submitted"

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def save_workbook(path, *tabs):
    """As a spreadsheet does, this stores what looks like a number as a number."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([float(c) if re.fullmatch(r"\d+(\.\d+)?", str(c)) else c for c in row])
    book.save(path)
    return path


def load(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def canvas(path, people, title="Homework 1", points=20):
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*identity, "Homework 10 (510)", f"{title} (501)", "Current Score", "Final Score"],
        [*[""] * 5, "Manual Posting", "Manual Posting", "", ""],
        ["    Points Possible", *[""] * 4, "20.00", f"{points:.2f}", "(read only)", "(read only)"],
    ]
    for p in people:
        who = [f"{p.last}, {p.first}", p.number, f"S{p.number}", p.login, "Section 1"]
        rows.append([*who, "7.00", p.grade, "35.00", "17.50"])
    rows.append(["Student, Test", "999999", "", "0f3a9c", "Section 1", "", "", "", "0.00"])
    return save(path, rows, lineterminator="\n")


MOODLE_WORDS = {
    "en": (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "Participant ",
        "Submitted for grading",
        "Yes",
        "Friday, 15 January 2027, 9:05 PM",
        ".",
    ),
    "de": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),"
        "Feedback als Kommentar",
        "Teilnehmer/in",
        "Zur Bewertung abgegeben",
        "Ja",
        "Freitag, 15. Januar 2027, 21:05",
        ",",
    ),
}


def moodle(path, people, title="Homework 1", points=20, language="en", blind=False):
    """The offline grading worksheet, which belongs to one assignment and does not name it."""
    header, participant, status, yes, time, decimal = MOODLE_WORDS[language]
    maximum = f"{points:.2f}".replace(".", decimal)
    rows = [header.split(",")]
    rows[0].insert(4, {"en": "Group", "de": "Gruppe"}[language])
    for p in people:
        who = [participant + p.number, p.name, p.email, p.status or status, p.group]
        grade = p.grade.replace(".", decimal)
        rows.append([*who, grade, maximum, yes, time, time if grade else "-", ""])
    absent = ({1, 2} if blind else set()) | (set() if any(p.group for p in people) else {4})
    rows = [[cell for i, cell in enumerate(row) if i not in absent] for row in rows]
    return save(path, rows, "utf-8-sig")


def blackboard(path, people, title="Homework 1", points=20, tabs=False):
    identity = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    columns = [
        "Total [Total Pts: up to 40 Score] |500",
        "Homework 10 [Total Pts: 20 Score] |510",
        f"{title} [Total Pts: {points:g} Score] |501",
    ]
    rows = [[*identity, *columns]]
    for p in people:
        who = [p.last, p.first, p.login, p.number, "2027-01-15 21:05:00", "Yes"]
        rows.append([*who, "7.00", "7.00", p.grade or "Needs Grading"])
    encoding, delimiter = ("utf-16", "\t") if tabs else ("utf-8-sig", ",")
    return save(path, rows, encoding, delimiter=delimiter, quoting=csv.QUOTE_ALL)


def brightspace(path, people, title="Homework 1", points=20):
    columns = [
        "Homework 10 Points Grade <Numeric MaxPoints:20 Weight:5>",
        f"{title} Points Grade <Numeric MaxPoints:{points:g} Weight:5 Category:Homework>",
    ]
    identity = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    rows = [[*identity, *columns, "End-of-Line Indicator"]]
    for p in people:
        rows.append([f"#{p.number}", f"#{p.login}", p.last, p.first, p.email, "7", p.grade, "#"])
    return save(path, rows, "utf-8-sig")


BUILDERS = {
    "Canvas": canvas,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
}


def imported(system, path):
    """The grades in a file to upload, by `Enrolled.number`. Fails if its form is not importable."""
    header, *rows = load(path)
    assert all(len(row) == len(header) for row in rows)
    if system == "Canvas":
        assert header[:2] == ["Student", "ID"]
        assert header[-2] == "Section"
        assert header[-1].endswith(" (501)")
        students = [row for row in rows if "Points Possible" not in row[0]]
        return {row[1]: "EX" if row[-1] == "EX" else float(row[-1]) for row in students}
    if system == "Moodle":
        assert {"Last modified (grade)", "Zuletzt geändert (Bewertung)"} & set(header)
        grade = header.index("Grade" if "Grade" in header else "Bewertung")
        return {re.sub(r"\D", "", row[0]): float(row[grade]) for row in rows}
    if system == "Blackboard":
        assert "Username" in header
        assert header[-1].endswith("|501")
        return {row[header.index("Student ID")]: float(row[-1]) for row in rows}
    assert header[:2] == ["OrgDefinedId", "Username"]
    assert header[3:] == ["End-of-Line Indicator"]
    assert all(row[-1] == "#" for row in rows)
    return {row[0].removeprefix("#"): float(row[2]) for row in rows}
