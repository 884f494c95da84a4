"""Read Moodle's grading worksheet, which is for one assignment, in English or any other language.

In English, columns are found by their titles. Otherwise they are found by what they hold, and by
their order, which is the same in every language. Those in brackets may be absent:

    identifier, [name, ids], status, [group], [marker], grade, maximum, [workflow],
    whether the grade can be changed, time of the submission, time of the grade

A worksheet says that work is late, or a draft, only in the text of its status, so we read that.
"""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from logitlab.course.people import MOODLE, Id
from logitlab.sheets.exports.layout import Column, Export, ExportRow, Layout, student_rows
from logitlab.sheets.table import Spreadsheet, fold_title, parse_number
from logitlab.support.errors import UserError

_IDENTIFIER = re.compile(r"(?P<alias>\D+)(?P<number>\d+)")  # "Participant 17"
# "Draft (not submitted)". The translations that we have seen all keep the brackets, so a bracket
# before the first " - " counts too.
_DRAFT_STATUS = re.compile(r"(?i)draft\b|(?:(?! - ).)*[(\uff08]")
_TIME_OR_DASH = re.compile(r"-|.*\d:\d\d.*")
_YEAR_OR_TIME_OF_DAY = re.compile(r"\d{4}|\d:\d\d")
_FEWEST_COLUMNS = 6


def _fits(titles: set[str]) -> bool:
    return {"identifier", "grade"} <= titles


def _read_english(table: Spreadsheet) -> Export:
    needed = ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
    if missing := [name for name in needed if table.column(name) is None]:
        raise UserError(
            f"{table.path} has no column {missing[0]!r}. Grade the assignment by points in "
            "Moodle, not by a scale, and download the grading worksheet again."
        )
    identifier, grade, maximum, graded_at = table.columns(*needed)
    names, status = table.columns("Full name"), table.columns("Status")
    ids = [identifier, *table.columns("Email address", "ID number", "Username")]
    students = _participants(table, names, ids, status, table.column("Group"))
    return _build_export(table, students, identifier, grade, maximum, graded_at)


LAYOUT = Layout("of Moodle's grading worksheet (Identifier, Grade)", _fits, _read_english)


def may_be_translated(titles: set[str], header: list[str], next_row: list[str]) -> bool:
    """Say whether this may be the header of a worksheet that is not in English.

    The row below it must start with an identifier such as "Teilnehmer/in17", and have a time.
    """
    if len(titles) < _FEWEST_COLUMNS or not next_row:
        return False
    if not _IDENTIFIER.fullmatch(next_row[0]) or _IDENTIFIER.fullmatch(header[0]):
        return False
    return any(_TIME_OR_DASH.fullmatch(cell) for cell in next_row[4:])


def read_translated(table: Spreadsheet, upload_names: Collection[str]) -> Export:
    """Read a worksheet that is not in English, finding its columns by what they hold.

    `upload_names` are the names on the class's uploads. The column of groups has some of them.
    """
    rows = [row for row in table.rows.values() if _IDENTIFIER.fullmatch(row[0])]
    columns = list(zip(*rows, strict=False))
    times = [i for i, cells in enumerate(columns) if all(map(_TIME_OR_DASH.fullmatch, cells))]
    # At least three columns come before the maximum, and at least two after it.
    maxima = [i for i in range(3, max(times, default=0) - 1) if _may_hold_maximum(columns, i)]
    if len(maxima) != 1:
        raise UserError(
            f"{table.path} may be a Moodle grading worksheet, but its grade column cannot be "
            "told. Check that the assignment is graded by points, or switch Moodle to English "
            "for the download and the upload."
        )
    maximum = maxima[0]
    grade = maximum - 1
    times = [i for i in times if i > grade][:2]

    # A marking workflow adds a column after the maximum, and maybe the marker before the grade.
    has_workflow = times[0] > grade + 3
    before_grade = range(max(grade - (2 if has_workflow else 1), 1), grade)
    group = _find_group_column(columns, before_grade, upload_names)
    status = [group - 1] if group else list(before_grade)
    names = [] if 1 in status else [1]  # blind marking has no names
    emails = [i for i in range(2, status[0]) if any("@" in cell for cell in columns[i])]
    students = _participants(table, names, [0, *emails], status, group)
    return _build_export(table, students, 0, grade, maximum, times[-1])


def _may_hold_maximum(columns: Sequence[Sequence[str]], i: int) -> bool:
    """Say whether column `i` repeats one number, with grades on its left and words on its right."""
    if len(set(columns[i])) != 1 or not parse_number(columns[i][0]):
        return False
    has_grades = all(not cell or parse_number(cell) is not None for cell in columns[i - 1])
    has_words = all(cell and parse_number(cell) is None for cell in columns[i + 1])
    return has_grades and has_words


def _find_group_column(
    columns: Sequence[Sequence[str]], candidates: range, upload_names: Collection[str]
) -> int | None:
    """Return the first of the candidates in which the name on an upload occurs, or None."""
    names = set(map(fold_title, upload_names)) - {""}
    for i in candidates:
        if i > 1 and names.intersection(map(fold_title, columns[i])):  # the status comes before it
            return i
    return None


def _participants(
    table: Spreadsheet, names: list[int], ids: list[int], status: list[int], group: int | None
) -> list[ExportRow]:
    """Return the students' rows, with what their status says. The numbers are those of columns."""
    changeable = table.column("Grade can be changed")
    students = []
    for row in student_rows(table, names, ids, MOODLE):
        cells = table.rows[row.number]
        identifier = _IDENTIFIER.fullmatch(cells[ids[0]])
        if not identifier:
            continue
        own_ids = [Id(MOODLE, identifier["number"]), *row.person.ids[1:]]
        statuses = [" ".join(cells[i].split()) for i in status]
        students.append(
            replace(
                row,
                person=replace(row.person, ids=own_ids),
                group=cells[group] if group else "",
                locked=changeable is not None and fold_title(cells[changeable]) == "no",
                late_status=next(filter(_says_late, statuses), ""),
                draft_status=next(filter(_DRAFT_STATUS.match, statuses), ""),
                lacks_work=any(fold_title(text).startswith("nosubmission") for text in statuses),
                alias=identifier["alias"],
            )
        )
    return students


def _says_late(status: str) -> bool:
    """Say whether a status, such as "Submitted - 2 days late - Graded", calls the work late.

    In any language, a part after the first has digits only if it is a delay or the date of an
    extension. Of those two, only the date has a year or a time of day.
    """
    if re.search(r"(?i)\blate\b", status):
        return True
    later_parts = status.split(" - ")[1:]
    return any(re.search(r"\d", p) and not _YEAR_OR_TIME_OF_DAY.search(p) for p in later_parts)


def _build_export(
    table: Spreadsheet,
    students: list[ExportRow],
    identifier: int,
    grade: int,
    maximum: int,
    graded_at: int,
) -> Export:
    """Return the export for these students. The four numbers are the positions of columns."""
    row_by_maximum = {parse_number(table.rows[row.number][maximum]): row.number for row in students}
    if len(row_by_maximum) > 1:
        raise UserError(
            f"{table.path}, rows {' and '.join(map(str, row_by_maximum.values()))} disagree on "
            f"{table.header[maximum]!r}. Download the grading worksheet again."
        )
    # In any language, the time of a submission that has not been made is a dash.
    submitted_at = table.column("Last modified (submission)") or graded_at - 1
    students = [
        replace(row, lacks_work=row.lacks_work or table.rows[row.number][submitted_at] == "-")
        for row in students
    ]
    # The feedback columns, which come last, are left out. The worksheet has them without their
    # formatting, and Moodle would import that over the feedback itself.
    feedback = table.columns("Feedback comments")
    copied = [i for i in range(max(identifier, grade, graded_at) + 1) if i not in feedback]
    return Export(
        system="Moodle",
        table=table,
        students=students,
        columns=[Column(grade, table.header[grade], next(iter(row_by_maximum), None))],
        is_for_one_assignment=True,
        columns_before_grade=[i for i in copied if i < grade],
        columns_after=[i for i in copied if i > grade],
        id_columns=[identifier],
    )
