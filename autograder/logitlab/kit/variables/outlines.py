"""Describe a value without judging it: its outline, its first entries, and a sketch of sums."""

import math
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from ..plain_data.cell_values import DATE
from ..plain_data.printing import MAX_SHOWN, printable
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
    without_labels,
)
from .differences import Cell, has_labels, show_cell, show_value

_ENTRIES_IN_BRIEF = 4
_CELL_IN_BRIEF = 60  # characters
# Sketches are saved in notebooks, so these must stay as they are.
_SKETCH_SIZE = 60  # numbers, however wide the table is
_WEIGHT_PERIOD = 97  # an entry's weight rises with its position up to this, so that order counts


def outline(value: Value, *, with_sizes: bool = True, with_keys: bool = True) -> str:
    """Return its form in words, with any table's columns and what kind of cells they hold."""
    outline_part = partial(outline, with_sizes=with_sizes, with_keys=with_keys)
    match value:
        case Frame(columns, cells, is_series=False):
            kinds = (_kind_of(column) for column in cells)
            named = sorted(f"{name!r} ({kind})" for name, kind in zip(columns, kinds, strict=True))
            if not with_sizes:
                return f"a DataFrame with the columns {', '.join(named)}"
            rows = "1 row" if value.height == 1 else f"{value.height:,} rows"
            return f"a DataFrame with {rows} and the columns {', '.join(named)}"
        case Frame():
            return outline_part(without_labels(value))
        case Numbers(shape) if shape and not with_sizes:
            return "a row of numbers" if len(shape) == 1 else f"numbers along {len(shape)} axes"
        case Names(names):
            return f"a list of {'dates' if _kind_of(names) == 'dates' else 'strings'}"
        case Text(text) if text.startswith(DATE):
            return "a date"
        case Record(fields) if not with_keys:
            return f"a dict with {len(fields):,} keys" if with_sizes else "a dict"
        case Record(fields):
            parts = (f"{key!r}: {outline_part(fields[key])}" for key in sorted(fields))
            return "{" + ", ".join(parts) + "}"
        case Items(items) if any(isinstance(item, Frame | Record) for item in items):
            return f"({', '.join(map(outline_part, items))})"
        case Items(items) if len(items) > MAX_SHOWN:
            return f"a list of {len(items):,} items" if with_sizes else "a list"
    return form(without_labels(value))


def outlines(value: Value) -> set[str]:
    """Return every outline that it has: with and without its sizes and its keys."""
    details = product([True, False], repeat=2)
    return {form(value), *(outline(value, with_sizes=a, with_keys=b) for a, b in details)}


def keys_in(value: Value) -> set[str]:
    """Return the keys of every dict in it, at any depth."""
    if isinstance(value, Record):
        return set(value.fields).union(*map(keys_in, value.fields.values()))
    return set().union(*map(keys_in, value.items)) if isinstance(value, Items) else set()


def _kind_of(column: Sequence[Cell]) -> str:
    texts = [cell for cell in column if isinstance(cell, str)]
    if not texts:
        return "numbers"
    return "dates" if all(text.startswith(DATE) for text in texts) else "text"


def in_brief(value: Value) -> str:
    """Return the value as one line of text, or only its start if it is long."""
    match value:
        case Frame(columns, cells, is_series=False) if value.height:
            pairs = zip(columns[:_ENTRIES_IN_BRIEF], cells, strict=False)
            first = ", ".join(f"{name!r}: {_short_cell(column[0])}" for name, column in pairs)
            more = ", ..." if len(columns) > _ENTRIES_IN_BRIEF else ""
            size = f"{value.height:,} × {len(columns)}"
            text = f"a {size} table whose first row has {first}{more}"
        case Frame(cells=[column], labels=[labels], is_series=True) if has_labels(value):
            rows = zip(labels[:_ENTRIES_IN_BRIEF], column, strict=False)
            entries_shown = [f"{_short_cell(label)}: {_short_cell(cell)}" for label, cell in rows]
            text = _list_opening(entries_shown, len(column))
        case Frame(is_series=True):
            text = in_brief(without_labels(value))
        case Numbers(values=entries) | Names(entries) if len(entries) > MAX_SHOWN:
            text = _list_opening(list(map(_short_cell, entries[:_ENTRIES_IN_BRIEF])), len(entries))
        case Record(fields):
            parts = [f"{key!r}: {in_brief(fields[key])}" for key in list(fields)[:MAX_SHOWN]]
            text = "{" + ", ".join(parts) + "}"
        case _:
            text = show_value(value)
    return printable(text)


def _short_cell(cell: Cell) -> str:
    return show_cell(cell)[:_CELL_IN_BRIEF]


def _list_opening(first: list[str], count: int) -> str:
    """Return the first entries in brackets, with the count of all if there are more."""
    more = f", ... {count:,} in all" if count > len(first) else ""
    return f"[{', '.join(first)}{more}]"


def sketch(value: Value) -> Numbers:
    """Return a few sums that stand in for a value that is too large to save.

    Near values have near sketches, and others hardly ever do.
    """
    sums = []
    for column in columns_in(value):
        numbers = list(map(_as_number, column))
        weighted = math.fsum(x * (at % _WEIGHT_PERIOD + 1) for at, x in enumerate(numbers))
        sums += [len(numbers), math.fsum(map(abs, numbers)), weighted]
    folded = [math.fsum(sums[start::_SKETCH_SIZE]) for start in range(_SKETCH_SIZE)]
    return Numbers((len(folded),), folded)


def columns_in(value: Value) -> Iterator[Sequence[Cell]]:
    """Yield every sequence of numbers or texts in it, with a table's column names and labels."""
    match value:
        case Frame(columns, cells, labels=labels):
            yield columns
            yield from cells + labels if has_labels(value) else cells
        case Table(columns, _, cells):
            yield columns
            yield from cells
        case Numbers(values=entries) | Names(entries):
            yield entries
        case Text(text):
            yield [text]
        case Items(items):
            yield from (column for item in items for column in columns_in(item))
        case Record(fields):
            yield from (column for key in sorted(fields) for column in columns_in(fields[key]))


def _as_number(cell: Cell) -> float:
    """Return the number, or a checksum below 1 for a text, a nan or a number too large to add."""
    if isinstance(cell, str) or not abs(cell) < 1e100:
        return zlib.crc32(str(cell).encode()) / 2**32
    return cell


def count_entries(value: Value) -> int:
    """Return about how many numbers and texts it holds."""
    labels = value.height * max(len(value.labels), 1) if isinstance(value, Frame) else 0
    return labels + sum(map(len, columns_in(value)))
