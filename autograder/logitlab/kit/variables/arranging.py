"""Bring a student's value into the form and order of the right one, going by its labels."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..causes.forms import reforms
from ..plain_data.cell_values import DATE, as_label
from ..plain_data.values import (
    Frame,
    Items,
    Names,
    Numbers,
    Record,
    Table,
    Text,
    Value,
    form,
    plain,
    without_labels,
)
from .differences import NO_ROW, Cell, agree, has_labels, is_near
from .outlines import keys_in
from .reshaping import RESHAPES

_OTHER_ORDER = "its rows are in another order"


class Arrangement:
    """`value` can be compared entry by entry. `faults` say where the form was not as asked.

    If `ordered` is None, rows that have labels may come in any order, and others may not.
    """

    def __init__(
        self, yours: Value, right: Value, tolerance: float | None, ordered: bool | None
    ) -> None:
        self.tolerance, self.ordered = tolerance, ordered
        self.faults: list[str] = []
        self.value = self._arranged(yours, right)

    def _arranged(self, yours: Value, right: Value) -> Value:
        match yours, right:
            case Frame(), Frame():
                return self._with_rows_of(self._with_columns_of(yours, right), right)
            case Frame(is_series=True, labels=[keys], cells=[column]), Record():
                self.faults.append("it is a Series, where a dict is wanted")
                fields = dict(zip(map(as_label, keys), map(plain, column), strict=True))
                return self._arranged(Record(fields), right)
            case Record(ours), Frame(is_series=True) if cells := _cells_of([*ours.values()]):
                self.faults.append("it is a dict, where a Series is wanted")
                return self._arranged(Frame([""], [cells], [""], [[*ours]], len(ours), True), right)
            case Record(ours), Record(others):
                shared = {
                    key: self._arranged(ours[key], others[key]) for key in ours.keys() & others
                }
                yours = Record(ours | shared)
            case Items(mine), Items(theirs) if len(mine) == len(theirs):
                return Items([self._arranged(*pair) for pair in zip(mine, theirs, strict=True)])
        yours = self._reformed(yours, right)
        if isinstance(right, Frame) and (frame := _as_frame(yours)):
            return self._arranged(frame, right)
        return _in_order_of(yours, right) if self.ordered is False else yours

    def _reformed(self, yours: Value, right: Value) -> Value:
        """The first change that gives the wanted form. Its values play no part in the pick."""
        bare, wanted = without_labels(yours), without_labels(right)
        if form(bare) == form(wanted):
            return bare if isinstance(yours, Frame) else yours
        if isinstance(bare, Names | Numbers) and _as_frame(bare) and _is_a_row(right):
            return bare  # only its length is wrong
        are_dicts = isinstance(bare, Record) and isinstance(wanted, Record)
        if are_dicts and not (keys_in(wanted) <= keys_in(bare) or _can_do_without_labels(right)):
            return yours
        for reform in reforms():
            if form(changed := reform.change(bare, form(wanted), wanted)) == form(wanted):
                self.faults.append(reform.words)
                if isinstance(changed, Record) and isinstance(yours, Record):  # keep the labels
                    return Record({k: yours.fields.get(k, v) for k, v in changed.fields.items()})
                return changed
        return yours

    def _with_columns_of(self, yours: Frame, right: Frame) -> Frame:
        """Columns count by their names, in any order."""
        if sorted(yours.columns) != sorted(right.columns) or yours.is_series != right.is_series:
            for reshape, words in RESHAPES:
                reshaped = reshape(yours, right)
                if reshaped and sorted(reshaped.columns) == sorted(right.columns):
                    self.faults.append(words)
                    yours = replace(reshaped, is_series=right.is_series)
                    break
            else:
                return yours
        named = dict(zip(_numbered(yours.columns), yours.cells, strict=True))
        cells = [named[name] for name in _numbered(right.columns)]
        return replace(yours, columns=right.columns, cells=cells)

    def _with_rows_of(self, yours: Frame, right: Frame) -> Frame:
        if yours.columns != right.columns:
            return yours
        if sorted(yours.label_names) == sorted(right.label_names) != [""] * len(right.labels):
            levels = dict(zip(_numbered(yours.label_names), yours.labels, strict=True))
            yours = replace(yours, labels=[levels[name] for name in _numbered(right.label_names)])
        mine, theirs = _labels_of(yours), _labels_of(right)
        if has_labels(right):
            if set(mine) & set(theirs) and (yours.labels or set(mine) == set(theirs)):
                return self._by_labels(yours, right, self.ordered is True)
            if yours.labels:
                if _loosely(mine) != _loosely(theirs) and not _can_do_without_labels(right):
                    return self._by_labels(yours, right, is_ordered=False)
                self.faults.append("the labels of its rows are not those asked for")
            elif not right.is_series:  # a list is as good as a Series
                self.faults.append("its rows have lost their labels")
            return yours
        # The numbers of the rows that a filter kept tell them apart, but 0, 1, 2, ... do not.
        numbers = _labels_of(replace(right, label_names=[], labels=[]))
        if set(mine) == set(theirs) != set(numbers):
            return self._by_labels(yours, right, self.ordered is not False)
        arranged = self._by_content(yours, right)
        if set(mine) == set(theirs) and not is_near(arranged, right, self.tolerance):
            return self._by_labels(yours, right, self.ordered is not False)
        return arranged

    def _by_labels(self, yours: Frame, right: Frame, is_ordered: bool) -> Frame:
        """The right table's rows, and then any others that the student's has."""
        row_of = {label: row for row, label in enumerate(_labels_of(yours))}
        rows = [row_of.pop(label, None) for label in _labels_of(right)]
        arranged = _with_rows(yours, [*rows, *row_of.values()])
        if is_ordered and rows != list(range(len(rows))):
            self._note_order(yours, arranged, right)
        return arranged

    def _by_content(self, yours: Frame, right: Frame) -> Frame:
        is_a_list = right.is_series and self.ordered is not False
        if is_a_list or yours.height != right.height or is_near(yours, right, self.tolerance):
            return yours
        pairs = sorted(zip(_sorted_rows(right, right), _sorted_rows(yours, right), strict=True))
        arranged = _with_rows(yours, [mine for _, mine in pairs])
        if not is_near(arranged, right, self.tolerance):
            return yours
        if self.ordered is not False:
            self._note_order(yours, arranged, right)
        return arranged

    def _note_order(self, yours: Frame, arranged: Frame, right: Frame) -> None:
        """Rows that tie on all that the right table is sorted by may come in any order."""
        if yours.height != arranged.height:
            return
        keys = [at for at, column in enumerate(right.cells) if _is_sorted(column)]
        is_tie = all(agree(yours.cells[at], arranged.cells[at], 0) for at in keys)
        is_sorted_by_label = has_labels(right) and _is_sorted(right.labels[0])
        if not keys or not is_tie or is_sorted_by_label:
            self.faults.append(_OTHER_ORDER)


def _numbered(names: Sequence[object]) -> list[tuple[object, int]]:
    """Each name with how often it came before, so that repeated ones stay apart."""
    seen: Counter[object] = Counter()
    numbered = []
    for name in names:
        numbered.append((name, seen[name]))
        seen[name] += 1
    return numbered


def _labels_of(table: Frame) -> list[tuple[object, int]]:
    levels = table.labels or [list(range(table.height))]
    return _numbered([as_label(row) for row in zip(*levels, strict=True)])


def _loosely(labels: list[tuple[object, int]]) -> list[str]:
    return [str(label).removeprefix(DATE).strip().casefold() for label, _ in labels]


def _can_do_without_labels(right: Value) -> bool:
    """Whether its values tell its rows apart, so that other labels are only other names."""
    rows: list[object] = list(right.fields.values()) if isinstance(right, Record) else []
    if isinstance(right, Frame):
        rows = list(zip(*right.cells, strict=True))
    return 1 < len(rows) == len(set(map(repr, rows)))


def _with_rows(table: Frame, rows: Sequence[int | None]) -> Frame:
    def taken(column: list[Cell]) -> list[Cell]:
        return [NO_ROW if row is None else column[row] for row in rows]

    cells, labels = list(map(taken, table.cells)), list(map(taken, table.labels))
    return replace(table, cells=cells, labels=labels, height=len(rows))


def _sorted_rows(table: Frame, right: Frame) -> list[int]:
    """By text and whole numbers first, since the other numbers may be rounded."""

    def is_exact(at: int) -> bool:
        return all(isinstance(cell, str) or cell % 1 == 0 for cell in right.cells[at])

    columns = [table.cells[at] for at in sorted(range(len(table.cells)), key=is_exact)[::-1]]
    keys = list(zip(*([*map(_sort_key, column)] for column in columns), strict=True))
    return sorted(range(table.height), key=keys.__getitem__) if keys else [*range(table.height)]


def _sort_key(cell: Cell) -> tuple[str, float]:
    return (f" {cell}", 0) if isinstance(cell, str) or cell != cell else ("", cell)


def _is_sorted(column: list[Cell]) -> bool:
    """Rising or falling, and not constant."""
    steps = {a < b for a, b in pairwise(map(_sort_key, column)) if a != b}
    return len(steps) == 1


def _in_order_of(yours: Value, right: Value) -> Value:
    """A list with its entries moved to where the right one has those of the same rank."""
    mine, theirs = _as_frame(yours), _as_frame(right)
    if not (mine and theirs and mine.is_series and theirs.is_series and form(yours) == form(right)):
        return yours
    pairs = sorted(zip(_sorted_rows(theirs, theirs), _sorted_rows(mine, theirs), strict=False))
    is_whole = mine.height == theirs.height
    return without_labels(_with_rows(mine, [row for _, row in pairs])) if is_whole else yours


def _is_a_row(value: Value) -> bool:
    frame = value if isinstance(value, Frame) else _as_frame(value)
    return frame is not None and frame.is_series


def _cells_of(values: Sequence[Value]) -> list[Cell] | None:
    """None unless each is one number or one text."""
    cells: list[Cell] = []
    for value in values:
        if isinstance(value, Numbers) and not value.shape:
            cells.append(value.values[0])
        elif isinstance(value, Text):
            cells.append(value.text)
        else:
            return None
    return cells


def _as_frame(value: Value) -> Frame | None:
    """A table or a list, without labels."""
    match value:
        case Table(columns, index, cells):
            return Frame(columns, cells, [], [], len(index))
        case Numbers((_,), entries) | Names(entries):
            return Frame([""], [[*entries]], [], [], len(entries), is_series=True)
        case Items(items) if (column := _cells_of(items)) is not None:
            return Frame([""], [column], [], [], len(column), is_series=True)
    return None
