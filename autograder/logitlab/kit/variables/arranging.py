"""Bring a student's value into the form and order of the right one, going by its labels."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from ..causes.forms import shape_fixes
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
    as_sequence,
    form,
    plain,
    without_labels,
)
from .differences import NO_ROW, Cell, are_near, has_labels, is_near
from .outlines import columns_in, keys_in
from .reshaping import RESHAPES

_OTHER_ORDER = "its rows are in another order"


class Arrangement:
    """A student's value, rearranged so that it can be compared with the right one entry by entry.

    `value` is the result, and `faults` say in words where the form was not as asked. `ordered` says
    whether the order of rows counts. If it is None, rows that have labels may come in any order,
    and others may not.
    """

    def __init__(
        self, yours: Value, right: Value, tolerance: float | None, ordered: bool | None
    ) -> None:
        self.tolerance, self.ordered = tolerance, ordered
        self.faults: list[str] = []
        self.value = self._arrange(yours, right)

    def _arrange(self, yours: Value, right: Value) -> Value:
        """Return `yours` in the form and order of `right`, as far as that can be done."""
        if self.ordered is False and (reordered := self._match_items(yours, right)):
            return reordered
        match yours, right:
            case Frame(), Frame():
                return self._match_rows(self._match_columns(yours, right), right)
            case Frame(is_series=True, labels=[keys], cells=[column]), Record():
                self.faults.append("it is a Series, where a dict is wanted")
                fields = dict(zip(map(as_label, keys), map(plain, column), strict=True))
                return self._arrange(Record(fields), right)
            case Record(ours), Frame(is_series=True) if cells := _cells_of([*ours.values()]):
                self.faults.append("it is a dict, where a Series is wanted")
                series = Frame([""], [cells], [""], [[*ours]], len(ours), is_series=True)
                return self._arrange(series, right)
            case Record(ours), Record(others):
                shared = {
                    key: self._arrange(ours[key], others[key]) for key in ours.keys() & others
                }
                yours = Record(ours | shared)
            case Items(mine), Items(theirs) if len(mine) == len(theirs):
                return Items([self._arrange(*pair) for pair in zip(mine, theirs, strict=True)])
        yours = self._fix_form(yours, right)
        if isinstance(right, Frame) and (frame := _as_frame(yours)):
            return self._arrange(frame, right)
        return _reorder_like(yours, right) if self.ordered is False else yours

    def _match_items(self, yours: Value, right: Value) -> Value | None:
        """Return a list of pairs or other items in the right order, if that makes it match."""
        mine, theirs = _items_of(yours), _items_of(right)
        if not mine or len(mine) != len(theirs) or is_near(yours, right, self.tolerance):
            return None
        places = sorted(range(len(theirs)), key=lambda at: _item_sort_key(theirs[at]))
        item_at = dict(zip(places, sorted(mine, key=_item_sort_key), strict=True))
        reordered = as_sequence([item_at[at] for at in range(len(theirs))])
        return reordered if is_near(reordered, right, self.tolerance) else None

    def _fix_form(self, yours: Value, right: Value) -> Value:
        """Return the value after the first `ShapeFix` that gives it the right form, if any does.

        Its entries play no part in the pick.
        """
        unlabelled, wanted = without_labels(yours), without_labels(right)
        if form(unlabelled) == form(wanted):
            return unlabelled if isinstance(yours, Frame) else yours
        if (
            isinstance(unlabelled, Names | Numbers)
            and _as_frame(unlabelled)
            and _is_flat_list(right)
        ):
            return unlabelled  # only its length is wrong
        are_dicts = isinstance(unlabelled, Record) and isinstance(wanted, Record)
        if are_dicts and not (keys_in(wanted) <= keys_in(unlabelled) or _has_distinct_rows(right)):
            return yours  # renaming its keys could make a wrong dict right
        for fix in shape_fixes():
            changed = fix.convert(unlabelled, form(wanted), wanted)
            if form(changed) == form(wanted):
                self.faults.append(fix.words)
                if isinstance(changed, Record) and isinstance(yours, Record):  # keep the labels
                    return Record({k: yours.fields.get(k, v) for k, v in changed.fields.items()})
                return changed
        return yours

    def _match_columns(self, yours: Frame, right: Frame) -> Frame:
        """Return the table with its columns in the right order, reshaped if their names differ."""
        if sorted(yours.columns) != sorted(right.columns) or yours.is_series != right.is_series:
            for reshape, words in RESHAPES:
                reshaped = reshape(yours, right)
                if reshaped and sorted(reshaped.columns) == sorted(right.columns):
                    self.faults.append(words)
                    yours = replace(reshaped, is_series=right.is_series)
                    break
            else:
                return yours
        named = dict(zip(_with_repeat_counts(yours.columns), yours.cells, strict=True))
        cells = [named[name] for name in _with_repeat_counts(right.columns)]
        return replace(yours, columns=right.columns, cells=cells)

    def _match_rows(self, yours: Frame, right: Frame) -> Frame:
        """Return the table with its rows in the right order, provided that its columns match."""
        if yours.columns != right.columns:
            return yours
        if any(right.label_names) and sorted(yours.label_names) == sorted(right.label_names):
            # The levels of the index are matched by their names too.
            levels = dict(zip(_with_repeat_counts(yours.label_names), yours.labels, strict=True))
            labels = [levels[name] for name in _with_repeat_counts(right.label_names)]
            yours = replace(yours, labels=labels)
        if has_labels(right):
            return self._match_labelled_rows(yours, right)
        return self._match_numbered_rows(yours, right)

    def _match_labelled_rows(self, yours: Frame, right: Frame) -> Frame:
        """Match rows where the right table's index says what each row is about."""
        mine, theirs = _row_labels(yours), _row_labels(right)
        shares_labels = bool(set(mine) & set(theirs))
        if shares_labels and (yours.labels or set(mine) == set(theirs)):
            return self._match_rows_by_label(yours, right, self.ordered is True)
        if yours.labels:
            # Other labels are only a fault of form if they are other spellings, or if the values
            # show which row is which. Otherwise every right row counts as missing.
            if _loose_spellings(mine) != _loose_spellings(theirs) and not _has_distinct_rows(right):
                return self._match_rows_by_label(yours, right, must_be_in_order=False)
            self.faults.append("the labels of its rows are not those asked for")
        elif not right.is_series:  # a list is as good as a Series
            self.faults.append("its rows have lost their labels")
        return yours

    def _match_numbered_rows(self, yours: Frame, right: Frame) -> Frame:
        """Match rows where the right table's index holds only row numbers."""
        mine, theirs = set(_row_labels(yours)), set(_row_labels(right))
        # The numbers of the rows that a filter kept tell them apart, but 0, 1, 2, ... do not.
        from_zero = set(_row_labels(replace(right, label_names=[], labels=[])))
        if mine == theirs and theirs != from_zero:
            return self._match_rows_by_label(yours, right, self.ordered is not False)
        arranged = self._match_rows_by_content(yours, right)
        if mine == theirs and not is_near(arranged, right, self.tolerance):
            return self._match_rows_by_label(yours, right, self.ordered is not False)
        return arranged

    def _match_rows_by_label(self, yours: Frame, right: Frame, must_be_in_order: bool) -> Frame:
        """Return the student's row for each of the right labels, and then their other rows."""
        row_of = {label: row for row, label in enumerate(_row_labels(yours))}
        rows = [row_of.pop(label, None) for label in _row_labels(right)]
        arranged = _take_rows(yours, [*rows, *row_of.values()])
        if must_be_in_order and rows != list(range(len(rows))):
            self._note_wrong_order(yours, arranged, right)
        return arranged

    def _match_rows_by_content(self, yours: Frame, right: Frame) -> Frame:
        """Return the table with its rows reordered, if that alone makes it match."""
        is_a_list = right.is_series and self.ordered is not False
        if is_a_list or yours.height != right.height or is_near(yours, right, self.tolerance):
            return yours
        arranged = _align_by_rank(yours, right)
        if not is_near(arranged, right, self.tolerance):
            return yours
        if self.ordered is not False:
            self._note_wrong_order(yours, arranged, right)
        return arranged

    def _note_wrong_order(self, yours: Frame, arranged: Frame, right: Frame) -> None:
        """Add a fault for the order, unless only rows that tie in the right sorting had to move."""
        if yours.height != arranged.height:
            return
        sorted_by = [at for at, column in enumerate(right.cells) if _is_sorted(column)]
        only_ties_moved = all(are_near(yours.cells[at], arranged.cells[at], 0) for at in sorted_by)
        is_sorted_by_label = has_labels(right) and _is_sorted(right.labels[0])
        if not sorted_by or not only_ties_moved or is_sorted_by_label:
            self.faults.append(_OTHER_ORDER)


def _with_repeat_counts(names: Sequence[object]) -> list[tuple[object, int]]:
    """Pair each name with how often it came before, so that repeated ones stay apart."""
    seen: Counter[object] = Counter()
    numbered = []
    for name in names:
        numbered.append((name, seen[name]))
        seen[name] += 1
    return numbered


def _row_labels(table: Frame) -> list[tuple[object, int]]:
    """Return a distinct key for each row, from its label or else its position."""
    levels = table.labels or [list(range(table.height))]
    return _with_repeat_counts([as_label(row) for row in zip(*levels, strict=True)])


def _loose_spellings(labels: list[tuple[object, int]]) -> list[str]:
    """Return the labels as texts that ignore capitals, outer spaces and whether they are dates."""
    return [str(label).removeprefix(DATE).strip().casefold() for label, _ in labels]


def _has_distinct_rows(right: Value) -> bool:
    """Return whether its values tell its rows apart, so that other labels are only other names."""
    rows: list[object] = list(right.fields.values()) if isinstance(right, Record) else []
    if isinstance(right, Frame):
        rows = list(zip(*right.cells, strict=True))
    return 1 < len(rows) == len(set(map(repr, rows)))


def _take_rows(table: Frame, rows: Sequence[int | None]) -> Frame:
    """Return a table of the rows at these positions. None gives a row of `NO_ROW`."""

    def take(column: list[Cell]) -> list[Cell]:
        return [NO_ROW if row is None else column[row] for row in rows]

    cells, labels = list(map(take, table.cells)), list(map(take, table.labels))
    return replace(table, cells=cells, labels=labels, height=len(rows))


def _row_order(table: Frame, right: Frame) -> list[int]:
    """Return the positions of the table's rows in sorted order.

    The columns in which `right` holds text or whole numbers decide first, since other numbers may
    be rounded.
    """

    def is_exact(at: int) -> bool:
        return all(isinstance(cell, str) or cell % 1 == 0 for cell in right.cells[at])

    exact_first = sorted(range(len(table.cells)), key=is_exact)[::-1]
    columns = [list(map(_sort_key, table.cells[at])) for at in exact_first]
    keys = list(zip(*columns, strict=True))
    return sorted(range(table.height), key=keys.__getitem__) if keys else [*range(table.height)]


def _sort_key(cell: Cell) -> tuple[str, float]:
    """Return a key that sorts numbers first, and then texts and missing entries."""
    if isinstance(cell, str) or math.isnan(cell):
        return f" {cell}", 0
    return "", cell


def _items_of(value: Value) -> list[Value]:
    """Return the items of a mixed or nested list, or the rows of an array. [] for other values."""
    if isinstance(value, Numbers) and len(value.shape) > 1 and value.values:
        row_shape, size = value.shape[1:], math.prod(value.shape[1:])
        starts = range(0, len(value.values), size)
        return [Numbers(row_shape, value.values[at : at + size], value.style) for at in starts]
    return value.items if isinstance(value, Items) else []


def _item_sort_key(item: Value) -> tuple[list[str], list[float]]:
    """Return a key that sorts items by their texts, and then by numbers, which may be rounded."""
    keys = [_sort_key(cell) for column in columns_in(item) for cell in column]
    return [text for text, _ in keys], [number for _, number in keys]


def _is_sorted(column: list[Cell]) -> bool:
    """Return whether the column rises or falls throughout, and is not constant.

    Missing entries may come last either way, as pandas puts them.
    """
    keys = list(map(_sort_key, column))
    is_constant = len(set(keys)) <= 1
    while keys and keys[-1] == _sort_key(math.nan):
        keys.pop()
    directions = {a < b for a, b in pairwise(keys) if a != b}
    return len(directions) <= 1 and not is_constant


def _reorder_like(yours: Value, right: Value) -> Value:
    """Return a list with its entries moved to where the right one has those of the same rank."""
    mine, theirs = _as_frame(yours), _as_frame(right)
    if not (mine and theirs and mine.is_series and theirs.is_series and form(yours) == form(right)):
        return yours
    if mine.height != theirs.height:
        return yours
    return without_labels(_align_by_rank(mine, theirs))


def _align_by_rank(yours: Frame, right: Frame) -> Frame:
    """Return the table with its n-th smallest row where `right` has its own, for every n."""
    pairs = sorted(zip(_row_order(right, right), _row_order(yours, right), strict=True))
    return _take_rows(yours, [your_row for _, your_row in pairs])


def _is_flat_list(value: Value) -> bool:
    """Return whether it is a Series, or a list of single numbers or texts."""
    frame = value if isinstance(value, Frame) else _as_frame(value)
    return frame is not None and frame.is_series


def _cells_of(values: Sequence[Value]) -> list[Cell] | None:
    """Return the values as one column, or None unless each is one number or one text."""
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
    """Return a table or a flat list as a `Frame` without labels, and None for anything else."""
    match value:
        case Table(columns, index, cells):
            return Frame(columns, cells, [], [], len(index))
        case Numbers((_,), entries) | Names(entries):
            return Frame([""], [[*entries]], [], [], len(entries), is_series=True)
        case Items(items) if (column := _cells_of(items)) is not None:
            return Frame([""], [column], [], [], len(column), is_series=True)
    return None
