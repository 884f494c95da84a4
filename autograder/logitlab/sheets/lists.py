"""Reading the two sheets that course.toml may name: adjustments, and groups."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

from logitlab.sheets.table import (
    Spreadsheet,
    fold,
    parse_number,
    read_table,
    refuse,
    unescape_formula,
)
from logitlab.sheets.times import parse_time
from logitlab.support.errors import UserError

# Other titles for each column, folded. Of several in one file, the earliest here is used.
_STUDENT = (
    *("student", "member", "key", "canvasuserid", "id", "studentid", "userid"),
    *("login", "loginid", "username", "email", "emailaddress"),
)
_GROUP = ("group", "groupname", "team", "teamname")
_ADJUSTMENTS = {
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

# The row's number, the table of course.toml, the student, the exercise or "", and the value.
Adjustment = tuple[int, str, str, str, datetime | float | str]


def read_adjustments(path: Path) -> list[Adjustment]:
    """Hand-in times, extensions, days late and overrides, in as many rows as the user likes."""
    titles = {title for name in _ADJUSTMENTS.values() for title in name}
    table = _read(
        path,
        titles,
        "a sheet of adjustments. It needs the column student, and any of "
        f"{', '.join(_ADJUSTMENTS)}.",
    )
    columns = {name: _find(table, names) for name, names in _ADJUSTMENTS.items()}
    columns["student"] = _find(table, _STUDENT)
    _refuse_unread_columns(table, set(columns.values()), sorted(titles))

    def in_row(number: int, cells: list[str]) -> list[Adjustment]:
        cell = {
            name: "" if i is None else unescape_formula(cells[i]) for name, i in columns.items()
        }
        found = [(number, kind, cell["student"], name, v) for kind, name, v in _adjustments(cell)]
        if found and not cell["student"]:
            raise UserError("it names no student.")
        return found

    adjustments, problems = [], []
    for number, cells in (table.above | table.rows).items():
        try:
            adjustments += in_row(number, cells)
        except UserError as error:
            # Above the header, a row may be a title.
            if adjustments or number in table.rows or _looks_like_data(cells):
                problems.append(f"row {number}: {error}")
    refuse(path, problems)
    return adjustments


def _looks_like_data(cells: list[str]) -> bool:
    return not cells[0].endswith(":") and any(map(_NUMBER_OR_TIME.fullmatch, cells[1:]))


def _adjustments(cell: Mapping[str, str]) -> Iterator[tuple[str, str, datetime | float | str]]:
    if cell["handed_in"]:
        yield "handed_in", "", parse_time(cell["handed_in"])
    if text := cell["extension"]:
        yield "extensions", "", _extension(text)
    if cell["days_late"]:
        yield "days_late", "", _days(cell["days_late"])
    if bool(cell["exercise"]) != bool(cell["points"]):
        raise UserError("`exercise` and `points` go together. For a final grade, use `total`.")
    for name, text in (cell["exercise"].lower(), cell["points"]), ("total", cell["total"]):
        if text:
            points = parse_number(text)
            if points is None or not 0 <= points <= MAX_POINTS:
                raise UserError(f"{text!r} is not a number of points.")
            yield "overrides", name, points
            if cell["reason"]:
                yield "reasons", name, cell["reason"]


def _without_unit(text: str) -> str:
    return re.sub(r"(?i)\s?days?$", "", text)


def _extension(text: str) -> datetime | float:
    """A number of days or of hours, or a new deadline."""
    hours = re.fullmatch(r"(?i)([\d.,]+)\s?(?:h|hrs?|hours?)", text)
    number = parse_number(hours[1] if hours else _without_unit(text))
    if number is None:
        return parse_time(text)
    days = number / 24 if hours else number
    if not 0 <= days <= MAX_DAYS:
        raise UserError(f"{text!r} is not a number of days from 0 to {MAX_DAYS}.")
    return days


def _days(text: str) -> int:
    days = parse_number(_without_unit(text))
    if days is None or not days.is_integer() or not 0 <= days <= MAX_DAYS:
        raise UserError(f"{text!r} is not a whole number of days, from 0 to {MAX_DAYS}.")
    return int(days)


def _refuse_unread_columns(table: Spreadsheet, read: set[int | None], known: list[str]) -> None:
    """A column of names or notes may be passed over, but not one that was meant to count."""
    for i, title in enumerate(table.header):
        cells = [row[i] for row in table.rows.values() if row[i]]
        if i in read or not cells or fold(title) in _STUDENT or fold(title).startswith("note"):
            continue
        if all(map(_NUMBER_OR_TIME.fullmatch, cells)) or get_close_matches(
            fold(title), known, cutoff=0.8
        ):
            raise UserError(
                f"{table.path}: the column {title!r} would have no effect. Call it one of "
                f"{', '.join(_ADJUSTMENTS)}, or start its title with 'note'."
            )


def read_groups(path: Path) -> dict[str, list[str]]:
    """The members of each group, from a row for each student."""
    table = _read(path, set(_GROUP), "a sheet of groups. It needs the columns student and group.")
    student, group = _find(table, _STUDENT), _find(table, _GROUP)
    assert student is not None
    assert group is not None
    groups: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    group_of: dict[str, str] = {}
    problems = []
    for number, cells in table.with_rows_above(lambda r: r[student] and r[group]).rows.items():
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
    refuse(path, problems)
    return groups


def _read(path: Path, titles: set[str], expected: str) -> Spreadsheet:
    def is_header(row: list[str], _: list[str]) -> bool:
        folded = set(map(fold, row))
        return bool(folded & titles and folded.intersection(_STUDENT))

    return read_table(path, is_header, expected)


def _find(table: Spreadsheet, titles: Sequence[str]) -> int | None:
    return next(iter(table.columns(*titles)), None)
