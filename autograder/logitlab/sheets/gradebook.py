"""Filling one column of an instructor's gradebook export."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from logitlab.errors import UserError
from logitlab.sheets.exports import Column, Export, Person
from logitlab.sheets.matching import match_students
from logitlab.sheets.table import escape_formula, fold, parse_number
from logitlab.submission import Submitter

# Any other words in a grade's place, such as EX or Exempt, were somebody's decision.
AWAITING_GRADE = re.compile(r"-*|(needs grading|needs marking|in progress).*", re.IGNORECASE)


class GradebookEntry(Struct, frozen=True):
    student: Submitter
    total: float | None
    reason: str = ""  # why there is no total
    accepts_draft: bool = False  # the instructor has said that the work counts


class GradebookReport(Struct, frozen=True):
    """Each student's key is in exactly one of `filled`, `held_back` and `unmatched`."""

    system: str
    column: str
    filled: dict[str, float] = field(default_factory=dict)
    changed: dict[str, float] = field(default_factory=dict)  # of those filled: the earlier grade
    matched_by_name: dict[str, str] = field(default_factory=dict)  # the gradebook's name
    held_back: dict[str, str] = field(default_factory=dict)  # the reason
    unmatched: dict[str, str] = field(default_factory=dict)  # the reason
    not_submitted: list[str] = field(default_factory=list)  # as the gradebook names them


def fill_gradebook(
    book: Export,
    assignment: str,
    entries: Sequence[GradebookEntry],
    max_points: float,
    column: str | None = None,
    *,
    rescale: bool = False,
) -> tuple[GradebookReport, bytes]:
    """Make a file to upload that holds only the one column and the students who get a grade.

    Whatever it leaves out, the upload cannot blank or put back to an older value.
    """
    target = _find_column(book, assignment, column)
    scale = _scale(book, target, max_points, rescale)
    report = GradebookReport(book.system, target.title)
    matches = match_students([entry.student for entry in entries], book.people, book.system)
    grades = {}
    for entry, match in zip(entries, matches, strict=True):
        key = entry.student.key
        if match.problem:
            report.unmatched[key] = match.problem
            continue
        (person,) = match.people
        if match.by_name:
            report.matched_by_name[key] = _label(person)
        existing = book.table.rows[person.row][target.index]
        if reason := _why_untouchable(person, existing):
            report.held_back[key] = reason
        elif entry.total is None:
            late = f"The worksheet says {person.late_status!r}. " if person.late_status else ""
            report.held_back[key] = late + (entry.reason or "The grade is not complete.")
        elif person.draft_status and not entry.accepts_draft:
            report.held_back[key] = (
                f"The worksheet says {person.draft_status!r}. To let the draft count, give its "
                "time in `handed_in` or override the total."
            )
        else:
            grades[person.row] = report.filled[key] = round(entry.total * scale, 2)
            earlier = parse_number(existing)
            if earlier is not None and round(earlier, 2) != report.filled[key]:
                report.changed[key] = earlier
    seen = {person for match in matches for person in match.people}
    report.not_submitted.extend(
        _label(person)
        for person in book.people
        if person not in seen and (book.system, fold(person.name)) != ("Canvas", "studenttest")
    )
    return report, _upload(book, target, grades)


def _find_column(book: Export, assignment: str, wanted: str | None) -> Column:
    header = book.table.header
    if wanted is not None:
        found = [c for c in book.columns if wanted in (c.title, header[c.index])] or [
            c for c in book.columns if _plain(wanted) in (_plain(c.title), _plain(header[c.index]))
        ]
    elif book.system == "Moodle":  # a worksheet belongs to one assignment
        found = book.columns
    else:
        found = [c for c in book.columns if _is_titled(c.title, assignment)]
    if len(found) == 1:
        return found[0]
    if not book.columns:
        raise UserError(
            f"{book.table.path} has no column that takes points. Create the assignment in "
            f"{book.system}, graded and shown in points, and export again."
        )
    choices = ", ".join(repr(header[c.index]) for c in found or book.columns)
    raise UserError(
        f"{book.table.path} has {len(found) or 'no'} columns of points for "
        f"{wanted or assignment!r}. Choose with --column from: {choices}."
    )


def _plain(title: str) -> str:
    return " ".join(title.casefold().split())


def _is_titled(title: str, assignment: str) -> bool:
    """For ps1: "PS 01" or "Problem set #1: Lists", but not "ps10", "PS 1.2" or "PS 1 quiz"."""
    name = re.escape(assignment.casefold())
    if parts := re.fullmatch(r"([a-z]+)[_-]?0*(\d+)", assignment.casefold()):
        letters, number = parts.groups()
        spelt_out = "[a-z]* ?".join(letters) + "[a-z]*" if len(letters) == 2 else letters
        name = rf"{spelt_out}[ #_.-]*0*{number}"
    return re.fullmatch(rf"{name}( ?[:(.,_–—-] ?[^\d ].*)?", _plain(title)) is not None


def _scale(book: Export, column: Column, max_points: float, rescale: bool) -> float:
    if column.maximum is None:
        raise UserError(
            f"{book.table.path} does not say what {column.title!r} is out of. "
            f"Give it {max_points:g} points in {book.system} and export again."
        )
    if round(column.maximum, 2) == round(max_points, 2):
        return 1.0
    if rescale and column.maximum > 0 and max_points > 0:
        return column.maximum / max_points
    raise UserError(
        f"{column.title!r} is out of {column.maximum:g} in {book.system}, but the grades are out "
        f"of {max_points:g}. Change it there and export again, or set the points in course.toml."
    )


def _why_untouchable(person: Person, existing: str) -> str:
    if person.locked:
        return "The grade is locked in the gradebook."
    if parse_number(existing) is not None or AWAITING_GRADE.fullmatch(existing):
        return ""
    if fold(existing) in ("ex", "excused", "exempt", "exempted"):
        return "Excused in the gradebook."
    return f"The gradebook says {existing!r}. To replace that, clear the cell in the export."


def _label(person: Person) -> str:
    return f"{person.name} ({person.ids[0]})" if person.name else person.ids[0]


def _upload(book: Export, column: Column, grades: Mapping[int, float]) -> bytes:
    def line(number: int, points: float) -> list[str]:
        cells = book.table.rows[number]
        cells = [
            cell if i in book.verbatim else escape_formula(cell) for i, cell in enumerate(cells)
        ]
        cells[column.index] = f"{points:.2f}"
        return [cells[i] for i in kept]

    kept = [*book.before, column.index, *book.after]
    lines = [[book.table.header[i] for i in kept]]
    if book.points_row and column.maximum is not None:
        lines.append(line(book.points_row, column.maximum))
    lines += [line(number, grades[number]) for number in sorted(grades)]
    if book.system == "Brightspace":
        lines = [[*lines[0], "End-of-Line Indicator"], *([*cells, "#"] for cells in lines[1:])]
    text = io.StringIO()
    csv.writer(text, quoting=book.quoting).writerows(lines)
    return text.getvalue().encode(book.encoding)
