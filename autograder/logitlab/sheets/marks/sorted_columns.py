"""Tell a column of a mark sheet that was sorted alone from one that was corrected.

A sort leaves the column in order, and moves its values without changing them. Corrections do
either only by chance.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import factorial, prod
from typing import Generic, NamedTuple, TypeVar

# How seldom marks that were typed one by one may come out in order, before a sort is assumed:
UNLIKELY = 0.1  # if one recorded value has also moved
INCREDIBLE = 0.0001  # with no other sign

Value = TypeVar("Value", float, str)


class Entry(NamedTuple, Generic[Value]):
    """One cell of the column. None stands for an empty cell."""

    row: int
    question: str
    student: str
    before: Value | None  # what the cell held when the sheet was written
    now: Value | None


def displaced_rows(column: Sequence[Entry[Value]]) -> list[int]:
    """The numbers of the rows whose value seems to be another row's. Empty if all is well."""
    if Counter(entry.before for entry in column) == Counter(entry.now for entry in column):
        return [entry.row for entry in _changed(column)]
    for part in _parts(column):
        if _is_in_order(part) and _was_sorted_alone(part):
            return [entry.row for entry in _changed(part)]
    return []


def _parts(column: Sequence[Entry[Value]]) -> Iterator[Sequence[Entry[Value]]]:
    """What somebody may have selected: the column, one question, or the stretch that changed."""
    yield column
    yield from _by_question(column)
    rows = [entry.row for entry in _changed(column)]
    yield [entry for entry in column if rows[0] <= entry.row <= rows[-1]]


def _is_in_order(part: Sequence[Entry[Value]]) -> bool:
    """A spreadsheet puts empty cells last, whichever way it sorts."""
    values = _filled(part)
    if any(entry.now is None for entry in part[: len(values)]):
        return False
    return values in (sorted(values), sorted(values, reverse=True))


def _was_sorted_alone(part: Sequence[Entry[Value]]) -> bool:
    """For a part that is in order."""
    changed = _changed(part)
    if not changed:
        return False
    rows_stayed = _is_by_student(part, within=[entry.question for entry in part])
    if rows_stayed and _chance_of_order(changed) < INCREDIBLE:
        return True
    # A sort of whole rows leaves those with equal values in the order that they had.
    if not rows_stayed and _is_by_student(part, within=[(e.question, e.now) for e in part]):
        return False
    left = Counter(entry.before for entry in changed if entry.before is not None)
    if not left or not left <= Counter(entry.now for entry in changed):
        return False
    return left.total() > 1 or _chance_of_order(part) < UNLIKELY


def _is_by_student(part: Sequence[Entry[Value]], within: Sequence[object]) -> bool:
    """Whether the rows of each group are in the order in which marks.csv lists students."""
    groups: dict[object, list[str]] = {}
    for group, entry in zip(within, part, strict=True):
        groups.setdefault(group, []).append(entry.student.casefold())
    return all(students == sorted(students) for students in groups.values())


def _chance_of_order(part: Sequence[Entry[Value]]) -> float:
    """That the values would rise or fall all the way, if each question's were shuffled."""
    chance = 2.0
    for values in map(_filled, _by_question(part)):
        chance *= prod(map(factorial, Counter(values).values())) / factorial(len(values))
    return chance


def _by_question(part: Sequence[Entry[Value]]) -> Iterator[list[Entry[Value]]]:
    for question in dict.fromkeys(entry.question for entry in part):
        yield [entry for entry in part if entry.question == question]


def _changed(part: Sequence[Entry[Value]]) -> list[Entry[Value]]:
    return [entry for entry in part if entry.before != entry.now]


def _filled(part: Sequence[Entry[Value]]) -> list[Value]:
    return [entry.now for entry in part if entry.now is not None]
