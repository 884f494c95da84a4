"""Read the two sheets that course.toml may name: adjustments, and groups."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

from logitlab.policy.entries import TOTAL, Adjustment
from logitlab.sheets.table import (
    Spreadsheet,
    cells_by_name,
    fold_title,
    parse_number,
    read_table,
    refuse_problems,
    unescape_formula,
)
from logitlab.sheets.times import parse_time
from logitlab.support.errors import UserError

# The titles that each column may have. If a file has several, the one that is listed first is used.
_STUDENT_TITLES = (
    *("student", "member", "key", "canvasuserid", "id", "studentid", "userid"),
    *("login", "loginid", "username", "email", "emailaddress"),
)
_GROUP_TITLES = ("group", "groupname", "team", "teamname")
_ADJUSTMENT_TITLES = {
    "handed_in": ("handedin", "submitted", "submittedat"),
    "extension": ("extension", "extensions"),
    "days_late": ("dayslate",),
    "exercise": ("exercise", "question"),
    "points": ("points",),
    "total": ("total",),
    "reason": ("reason",),
}
_NUMBER_OR_TIME = re.compile(r"[+-]?[\d.,]+|.*\d[-/.:]\d.*")
MAX_DAYS, MAX_POINTS = 1000, 100_000


def read_adjustments(path: Path) -> list[Adjustment]:
    """Read a sheet of hand-in times, extensions, days late and overrides.

    A student may have any number of rows, and a row may give several values.
    """
    titles = {title for spellings in _ADJUSTMENT_TITLES.values() for title in spellings}
    table = _read_student_table(
        path,
        titles,
        "a sheet of adjustments. It needs the column student, and any of "
        f"{', '.join(_ADJUSTMENT_TITLES)}.",
    )
    columns = {
        name: _first_column(table, spellings) for name, spellings in _ADJUSTMENT_TITLES.items()
    }
    columns["student"] = _first_column(table, _STUDENT_TITLES)
    _refuse_unread_columns(table, set(columns.values()), sorted(titles))

    adjustments, problems = [], []
    for number, cells in (table.above | table.rows).items():
        try:
            adjustments += _adjustments_in_row(number, cells_by_name(cells, columns))
        except UserError as error:
            is_above_all_data = number in table.above and not adjustments
            if not is_above_all_data or _looks_like_data(cells):  # otherwise it is a title
                problems.append(f"row {number}: {error}")
    refuse_problems(path, problems)
    return adjustments


def _adjustments_in_row(number: int, cell: Mapping[str, str]) -> list[Adjustment]:
    adjustments = [
        Adjustment(number, table, cell["student"], exercise, value)
        for table, exercise, value in _values_in_row(cell)
    ]
    if adjustments and not cell["student"]:
        raise UserError("it names no student.")
    return adjustments


def _looks_like_data(cells: list[str]) -> bool:
    """Tell a row with a number or a time in it from a title, or from a label such as "Week:"."""
    return not cells[0].endswith(":") and any(map(_NUMBER_OR_TIME.fullmatch, cells[1:]))


def _values_in_row(cell: Mapping[str, str]) -> Iterator[tuple[str, str, datetime | float | str]]:
    """Yield the table of course.toml, the exercise or "", and the value, for each value given."""
    if cell["handed_in"]:
        yield "handed_in", "", parse_time(cell["handed_in"])
    if text := cell["extension"]:
        yield "extensions", "", _parse_extension(text)
    if cell["days_late"]:
        yield "days_late", "", _parse_whole_days(cell["days_late"])
    if bool(cell["exercise"]) != bool(cell["points"]):
        raise UserError("`exercise` and `points` go together. For a final grade, use `total`.")
    overrides = [(cell["exercise"].lower(), cell["points"]), (TOTAL, cell["total"])]
    for name, text in overrides:
        if text:
            points = parse_number(text)
            if points is None or not 0 <= points <= MAX_POINTS:
                raise UserError(f"{text!r} is not a number of points.")
            yield "overrides", name, points
            if cell["reason"]:
                yield "reasons", name, cell["reason"]


def _without_days_suffix(text: str) -> str:
    return re.sub(r"(?i)\s?days?$", "", text)


def _parse_extension(text: str) -> datetime | float:
    """Return the extra days that "2 days" or "36h" give, or else the text as a new deadline."""
    hours = re.fullmatch(r"(?i)([\d.,]+)\s?(?:h|hrs?|hours?)", text)
    number = parse_number(hours[1] if hours else _without_days_suffix(text))
    if number is None:
        return parse_time(text)
    days = number / 24 if hours else number
    if not 0 <= days <= MAX_DAYS:
        raise UserError(f"{text!r} is not a number of days from 0 to {MAX_DAYS}.")
    return days


def _parse_whole_days(text: str) -> int:
    days = parse_number(_without_days_suffix(text))
    if days is None or not days.is_integer() or not 0 <= days <= MAX_DAYS:
        raise UserError(f"{text!r} is not a whole number of days, from 0 to {MAX_DAYS}.")
    return int(days)


def _refuse_unread_columns(table: Spreadsheet, read: set[int | None], known: list[str]) -> None:
    """Refuse a column that is not among those `read`, but seems meant to change grades.

    It seems so if it holds only numbers and times, or if its title is close to a `known` one.
    """
    for i, title in enumerate(table.header):
        cells = [row[i] for row in table.rows.values() if row[i]]
        folded = fold_title(title)
        if i in read or not cells or folded in _STUDENT_TITLES or folded.startswith("note"):
            continue
        holds_values = all(map(_NUMBER_OR_TIME.fullmatch, cells))
        if holds_values or get_close_matches(folded, known, cutoff=0.8):
            raise UserError(
                f"{table.path}: the column {title!r} would have no effect. Call it one of "
                f"{', '.join(_ADJUSTMENT_TITLES)}, or start its title with 'note'."
            )


def read_groups(path: Path) -> dict[str, list[str]]:
    """Read a sheet with a row for each student, and return the members of each group."""
    table = _read_student_table(
        path, set(_GROUP_TITLES), "a sheet of groups. It needs the columns student and group."
    )
    student, group = _first_column(table, _STUDENT_TITLES), _first_column(table, _GROUP_TITLES)
    assert student is not None
    assert group is not None
    groups: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}  # a group keeps the letter case and spacing of its first row
    group_of: dict[str, str] = {}  # by member
    problems = []
    table = table.with_rows_above(lambda cells: cells[student] and cells[group])
    for number, cells in table.rows.items():
        member, name = unescape_formula(cells[student]), unescape_formula(cells[group])
        if not name:
            continue
        name = spellings.setdefault(" ".join(name.casefold().split()), name)
        if not member:
            problems.append(f"row {number}: it names no student.")
        elif member.casefold() not in group_of:
            group_of[member.casefold()] = name
            groups.setdefault(name, []).append(member)
        elif (first := group_of[member.casefold()]) != name:
            problems.append(f"row {number}: {member!r} is in both {first!r} and {name!r}.")
    refuse_problems(path, problems)
    return groups


def _read_student_table(path: Path, titles: set[str], expected: str) -> Spreadsheet:
    """Read a table whose header has a column of students, and at least one of these titles."""

    def is_header(row: list[str], _: list[str]) -> bool:
        folded = set(map(fold_title, row))
        return bool(folded & titles and folded.intersection(_STUDENT_TITLES))

    return read_table(path, is_header, expected)


def _first_column(table: Spreadsheet, titles: Sequence[str]) -> int | None:
    """Return the position of the first of these titles that the table has, or None."""
    return next(iter(table.columns(*titles)), None)
