"""What a student's code returned, as plain data that is safe to send and to compare."""

import math
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, Literal

import numpy as np
from msgspec import Struct

MAX_ENTRIES = 50_000
MAX_DEPTH = 6
MAX_TEXT = 500


class Plain(Struct, tag=True, array_like=True, frozen=True):
    pass


class Numbers(Plain, frozen=True):
    """A number, array, list, tuple or Series of numbers: all are equally good answers."""

    shape: tuple[int, ...]
    values: list[float]
    style: Literal["float", "int", "bool"] = "float"  # for printing only

    def __post_init__(self) -> None:
        if not self.shape and len(self.values) == 1:  # by far the commonest
            return
        sizes_are_sane = len(self.shape) <= 32 and all(0 <= n <= MAX_ENTRIES for n in self.shape)
        if not sizes_are_sane or math.prod(self.shape) != len(self.values):
            raise ValueError("the shape does not fit the values")


class Text(Plain, frozen=True):
    text: str
    is_code: bool = False  # it spells a value out, with its types


class Names(Plain, frozen=True):
    """Any collection of strings, or an empty one."""

    names: list[str]


class Table(Plain, frozen=True):
    columns: list[str]
    index: list[float | str]
    cells: list[list[float | str]]  # column by column; a missing cell is NaN

    def __post_init__(self) -> None:
        if [len(column) for column in self.cells] != [len(self.index)] * len(self.columns):
            raise ValueError("the cells do not fill the table")


class Items(Plain, frozen=True):
    items: "list[Value]"


class Record(Plain, frozen=True):
    fields: "dict[str, Value]"


class Other(Plain, frozen=True):
    """Anything else. Unless it is None, it equals no expected value, whatever its `==` says."""

    description: str


class Raised(Plain, frozen=True):
    error: str
    place: str = ""
    is_lack: bool = False  # it asked for something that the grader lacks or refuses
    details: str = ""  # the types and shapes of the names on that line


class Stopped(Plain, frozen=True):
    """The call never came back."""

    cause: Literal["time", "memory", "crash"]
    by_this_call: bool = False  # rather than by all the calls before it together


Value = Numbers | Text | Names | Table | Items | Record | Other | Raised | Stopped


class _TooLarge(Exception):
    pass


def plain(value: object) -> Value:
    if type(value) is Text:
        return Text(_text(value.text), bool(value.is_code))
    if type(value) is float or type(value) is np.float64:  # by far the commonest
        return Numbers((), [float(value)])
    try:
        return _Flattener().flatten(value, depth=0)
    except (_TooLarge, OverflowError):
        return Other("something far too large")


class _Flattener:
    def __init__(self) -> None:
        self.entries = 0

    def count(self, entries: int) -> None:
        self.entries += entries
        if self.entries > MAX_ENTRIES:
            raise _TooLarge

    def flatten(self, value: Any, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise _TooLarge
        pandas = sys.modules.get("pandas")  # no DataFrame can exist before it is imported
        if isinstance(value, np.ndarray | np.number | np.bool_ | int):
            return self.array(np.asarray(value), depth)
        if isinstance(value, str):
            self.count(1)
            return Text(_text(value))
        if isinstance(value, Real | Decimal):
            self.count(1)
            return Numbers((), [float(value)])
        if pandas and isinstance(value, pandas.DataFrame):
            self.count(value.size + sum(value.shape))
            cells = [_cells(column) for _, column in value.items()]
            return Table([_text(name) for name in value.columns], _cells(value.index), cells)
        if isinstance(value, Mapping):
            self.count(len(value) + 1)
            return Record({_text(key): self.flatten(value[key], depth + 1) for key in value})
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            self.count(1)
            items = [self.flatten(v, depth + 1) for v in islice(value, MAX_ENTRIES + 1)]
            # A set's own order differs from one process to the next.
            return gathered(
                sorted(items, key=_place) if isinstance(value, set | frozenset) else items
            )
        if value is None or value is Ellipsis:
            return Other("None" if value is None else "...")
        return Other(f"an object of type {_text(type(value).__name__)}")

    def array(self, array: Any, depth: int) -> Value:
        self.count(max(array.size, *array.shape, 1))
        kind = array.dtype.kind
        if kind in "fiub" and array.shape != (0,):
            style: Any = {"f": "float", "b": "bool"}.get(kind, "int")
            return Numbers(array.shape, array.astype(float).ravel().tolist(), style)
        return self.flatten(array.tolist(), depth + 1)


def _place(item: Value) -> tuple[list[float], str]:
    return item.values if isinstance(item, Numbers) else [], getattr(item, "text", repr(item))


def gathered(items: list[Value]) -> Value:
    """As a list or a tuple of these would arrive."""
    texts = [item.text for item in items if isinstance(item, Text)]
    if len(texts) == len(items):
        return Names(texts)
    rows = [item for item in items if isinstance(item, Numbers)]
    if len(rows) == len(items) and len({row.shape for row in rows}) == 1:
        style = rows[0].style if len({row.style for row in rows}) == 1 else "float"
        return Numbers((len(rows), *rows[0].shape), [v for row in rows for v in row.values], style)
    return Items(items)


def _text(value: object) -> str:
    return str(value)[:MAX_TEXT].encode(errors="replace").decode()


def _cells(column: Any) -> list[float | str]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return list(column.to_numpy(dtype=float).tolist())
    is_missing = sys.modules["pandas"].isna
    return [
        float(cell)
        if isinstance(cell, Real | np.bool_)
        else (math.nan if is_missing(cell) is True else _text(cell))
        for cell in column.tolist()
    ]


def form(value: Value) -> str:
    """Type and shape in words. Two values can only be compared if their forms are equal."""
    match value:
        case Numbers(shape=()):
            return "a single number"
        case Numbers(shape=shape):
            return f"numbers in the shape {shape}"
        case Text():
            return "a string"
        case Names():
            return "a list of names"
        case Table():
            return "a DataFrame"
        case Items(items):
            return "(" + ", ".join(map(form, items)) + ")"
        case Record(fields):
            return "{" + ", ".join(f"{key!r}: {form(fields[key])}" for key in sorted(fields)) + "}"
        case Other(description):
            return f"{description} "  # the space keeps it from posing as any form above
    return "no value"


def is_finite(value: Value) -> bool:
    return not isinstance(value, Numbers) or all(map(math.isfinite, value.values))


def natural(value: Value) -> Any:
    """The value as NumPy and pandas would hold it."""
    match value:
        case Numbers(shape, values):
            return np.reshape(values, shape) if shape else values[0]
        case Text(text):
            return text
        case Names(names):
            return list(names)
        case Table(columns, index, cells):
            import pandas as pd

            table = pd.DataFrame(dict(enumerate(cells)), index=index)
            table.columns = pd.Index(columns)  # which may repeat
            return table
        case Items(items):
            return tuple(map(natural, items))
        case Record(fields):
            return {key: natural(field) for key, field in fields.items()}
    return None
