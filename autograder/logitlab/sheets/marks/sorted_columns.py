"""Notice that a marker has sorted one column of a mark sheet without the others.

That would give students each other's marks. A sort leaves the column in order, and moves its values
without changing them. Real corrections do either only by chance.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import factorial, prod
from typing import Generic, NamedTuple, TypeVar

# A sort is assumed if the chance that typed marks come out in order is below this:
_UNLIKELY = 0.1  # if one recorded value has also moved
_VERY_UNLIKELY = 0.0001  # with no other sign

Value = TypeVar("Value", float, str)


class ColumnCell(NamedTuple, Generic[Value]):
    """One cell of the `mark` or `comment` column. None stands for an empty cell."""

    row: int
    question: str
    student: str
    before: Value | None  # what the cell held when the sheet was written
    now: Value | None  # what it holds in the sheet that came back


def displaced_rows(column: Sequence[ColumnCell[Value]]) -> list[int]:
    """Return the numbers of the rows that seem to have another row's value, if any."""
    values_before = Counter(entry.before for entry in column)
    if values_before == Counter(entry.now for entry in column):  # at most their places differ
        return [entry.row for entry in _changed_cells(column)]
    for part in _possible_selections(column):
        if _is_in_order(part) and _was_sorted_alone(part):
            return [entry.row for entry in _changed_cells(part)]
    return []


def _possible_selections(
    column: Sequence[ColumnCell[Value]],
) -> Iterator[Sequence[ColumnCell[Value]]]:
    """Yield each part that may have been sorted: all, one question, or the stretch that changed."""
    yield column
    yield from _by_question(column)
    rows = [entry.row for entry in _changed_cells(column)]
    yield [entry for entry in column if rows[0] <= entry.row <= rows[-1]]


def _is_in_order(part: Sequence[ColumnCell[Value]]) -> bool:
    """Say whether the values rise or fall all the way, with empty cells last as after a sort."""
    values = _typed_values(part)
    if any(entry.now is None for entry in part[: len(values)]):
        return False
    return values in (sorted(values), sorted(values, reverse=True))


def _was_sorted_alone(part: Sequence[ColumnCell[Value]]) -> bool:
    """Say whether a part that is in order got there by being sorted without the other columns."""
    changed = _changed_cells(part)
    if not changed:
        return False
    rows_stayed = _is_ordered_by_student(part, within=[entry.question for entry in part])
    if rows_stayed and _chance_of_order(changed) < _VERY_UNLIKELY:
        return True
    # A sort of whole rows, which is harmless, leaves rows with equal values in their old order.
    by_value = [(entry.question, entry.now) for entry in part]
    if not rows_stayed and _is_ordered_by_student(part, within=by_value):
        return False
    # After a sort, each value that has left its cell turns up in another.
    overwritten = Counter(entry.before for entry in changed if entry.before is not None)
    entered = Counter(entry.now for entry in changed)
    if not overwritten or not overwritten <= entered:
        return False
    return overwritten.total() > 1 or _chance_of_order(part) < _UNLIKELY


def _is_ordered_by_student(part: Sequence[ColumnCell[Value]], within: Sequence[object]) -> bool:
    """Say whether each group of rows lists its students in the order in which marks.csv does.

    `within` gives the group of each row.
    """
    groups: dict[object, list[str]] = {}
    for group, entry in zip(within, part, strict=True):
        groups.setdefault(group, []).append(entry.student.casefold())
    return all(students == sorted(students) for students in groups.values())


def _chance_of_order(part: Sequence[ColumnCell[Value]]) -> float:
    """Estimate the chance that each question's values, if shuffled, would come out in order."""
    chance = 2.0  # they may rise or fall
    for values in map(_typed_values, _by_question(part)):
        sorted_orders = prod(map(factorial, Counter(values).values()))  # equal values may swap
        chance *= sorted_orders / factorial(len(values))
    return chance


def _by_question(part: Sequence[ColumnCell[Value]]) -> Iterator[list[ColumnCell[Value]]]:
    for question in dict.fromkeys(entry.question for entry in part):
        yield [entry for entry in part if entry.question == question]


def _changed_cells(part: Sequence[ColumnCell[Value]]) -> list[ColumnCell[Value]]:
    return [entry for entry in part if entry.before != entry.now]


def _typed_values(part: Sequence[ColumnCell[Value]]) -> list[Value]:
    return [entry.now for entry in part if entry.now is not None]
