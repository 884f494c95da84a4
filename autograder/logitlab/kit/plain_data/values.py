"""What a student's code returned, as plain data that is safe to send and to compare."""

import hashlib
import math
import re
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, force_setattr, replace

from .cell_values import as_cell, as_label, collection_as_text

MAX_ENTRIES = 50_000  # of what a function returns
MAX_ENTRIES_OF_A_VARIABLE = 4_000_000
MAX_DEPTH = 6  # of collections within collections
MAX_TEXT = 500  # characters of one string
_DIGEST = re.compile(r"\.\.\. \[[0-9a-f]{16}\]")  # how `_whole_text` ends a long text
# A number, a string or a truth value in a tuple or a list, as NumPy 2 prints its own.
_NUMPY_SCALAR = re.compile(r"np\.(?:(?:u?int|float)\d+|str_)\(([^()]*)\)|np\.(True|False)_")
_ARRAY_FORM = "numbers in the shape "


class Plain(Struct, tag=True, array_like=True, frozen=True):
    """The base of every `Value`. Banks store each as a list: its class's name, then its fields."""


class Numbers(Plain, frozen=True):
    """A number, array, list, tuple or Series of numbers: all are equally good answers."""

    shape: tuple[int, ...]
    values: list[float]
    style: Literal["float", "int", "bool"] = "float"  # for printing only

    def __post_init__(self) -> None:
        if not self.shape and len(self.values) == 1:  # by far the commonest
            return
        if self.shape == (len(self.values),):  # the next commonest
            return
        sizes = (0 <= size <= MAX_ENTRIES_OF_A_VARIABLE for size in self.shape)
        sizes_are_sane = len(self.shape) <= 32 and all(sizes)
        if not sizes_are_sane or math.prod(self.shape) != len(self.values):
            raise ValueError("the shape does not fit the values")


class Text(Plain, frozen=True):
    """A string."""

    text: str
    is_code: bool = False  # it spells a value out, with its types


class Names(Plain, frozen=True):
    """Any collection of strings, or an empty one. A list keeps its order, and a set is sorted."""

    names: list[str]


class Table(Plain, frozen=True):
    """A DataFrame that a function returned."""

    columns: list[str]
    index: list[float | str]
    cells: list[list[float | str]]  # column by column; a missing cell is NaN

    def __post_init__(self) -> None:
        if [len(column) for column in self.cells] != [len(self.index)] * len(self.columns):
            raise ValueError("the cells do not fill the table")


class Frame(Plain, frozen=True):
    """A variable's table or Series, with the labels of its rows, for `kit/variables` to arrange."""

    columns: list[str]
    cells: list[list[float | str]]  # column by column
    label_names: list[str]  # one for each level of the index; none if that is just 0, 1, 2, ...
    labels: list[list[float | str]]  # level by level
    height: int
    is_series: bool = False

    def __post_init__(self) -> None:
        widths = len(self.cells), len(self.labels)
        is_wide_series = self.is_series and len(self.cells) != 1
        if widths != (len(self.columns), len(self.label_names)) or is_wide_series:
            raise ValueError("the names do not fit the columns")
        is_full = all(len(column) == self.height for column in self.cells + self.labels)
        if not is_full or not 0 <= self.height <= MAX_ENTRIES_OF_A_VARIABLE:
            raise ValueError("the cells do not fill the table")


class Items(Plain, frozen=True):
    """A sequence whose items are neither all strings nor all numbers of one shape."""

    items: "list[Value]"


class Record(Plain, frozen=True):
    """A dict or another mapping, with its keys as text."""

    fields: "dict[str, Value]"

    def __post_init__(self) -> None:
        if any("np." in key for key in self.fields):
            fields = {without_numpy_types(key): field for key, field in self.fields.items()}
            force_setattr(self, "fields", fields)


class Other(Plain, frozen=True):
    """Anything else. Unless it is None, it equals no expected value, whatever its `==` says."""

    description: str


class Raised(Plain, frozen=True):
    """An error in place of a value. Banks store these, so a further field belongs in `Crash`."""

    error: str  # as Python prints it, such as "KeyError: 'age'"
    place: str = ""  # the student's line, to show, such as "cell 3, line 2: a = b"
    is_lack: bool = False  # it asked for something that the grader lacks or refuses
    details: str = ""  # the types and shapes of the names on that line
    missing: Literal["", "import", "version"] = ""  # why a name does not exist, if that is known


class Crash(Raised, frozen=True):
    """An error that a student's code has just raised, with the facts that help to explain it."""

    kind: str = ""  # the name of its type. "" if a banned routine was called
    line: str = ""  # the code of the student's line that led to it


class Stopped(Plain, frozen=True):
    """The call never came back."""

    cause: Literal["time", "memory", "crash"]
    by_this_call: bool = False  # rather than by all the calls before it together


Value = Numbers | Text | Names | Table | Frame | Items | Record | Other | Raised | Crash | Stopped
NOT_STARTED = Other("...")


class _TooLarge(Exception):
    pass


def plain(value: object, max_entries: int = MAX_ENTRIES, *, with_labels: bool = False) -> Value:
    """Return the value as plain data. `with_labels` makes each table and Series a `Frame`."""
    if type(value) is Text:
        return Text(_whole_text(value.text), bool(value.is_code))
    if type(value) is float or type(value) is np.float64:  # by far the commonest
        return Numbers((), [float(value)])
    try:
        return _Flattener(max_entries, with_labels).flatten(value, depth=0)
    except (_TooLarge, OverflowError):
        return Other("something far too large")


class _Flattener:
    """Turns one value into plain data, and counts its entries so that it can stop at a limit."""

    def __init__(self, max_entries: int, with_labels: bool) -> None:
        self.entries, self.max_entries, self.with_labels = 0, max_entries, with_labels

    def count(self, entries: int) -> None:
        """Add to the entries so far, and raise `_TooLarge` past the limit."""
        self.entries += entries
        if self.entries > self.max_entries:
            raise _TooLarge

    def flatten(self, value: Any, depth: int) -> Value:
        """Return any value as plain data. `depth` is the number of collections around it."""
        if depth > MAX_DEPTH:
            raise _TooLarge
        pandas = sys.modules.get("pandas")  # no DataFrame can exist before it is imported
        if self.with_labels and (cell := as_cell(value)) is not None:
            return self.flatten(cell, depth)
        if isinstance(value, np.ndarray | np.number | np.bool_ | int):
            return self.from_array(np.asarray(value), depth)
        if isinstance(value, str):
            self.count(1)
            return Text(_whole_text(value))
        if isinstance(value, Real | Decimal):
            self.count(1)
            return Numbers((), [float(value)])
        if pandas and self.with_labels and isinstance(value, pandas.DataFrame | pandas.Series):
            return self.from_pandas(value)
        if pandas and isinstance(value, pandas.DataFrame):
            self.count(value.size + sum(value.shape))
            cells = [_cells(column) for _, column in value.items()]
            return Table([_text(name) for name in value.columns], _cells(value.index), cells)
        if isinstance(value, Mapping):
            self.count(len(value) + 1)
            named = as_label if self.with_labels else str
            fields = {_text(named(k)): self.flatten(value[k], depth + 1) for k in value}
            if len(fields) < len(value):  # as with 1 and "1", of which one would be lost
                return Other("a dict with two keys that read the same")
            return Record(fields)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            self.count(1)
            items = [self.flatten(v, depth + 1) for v in islice(value, self.max_entries + 1)]
            if isinstance(value, set | frozenset):  # its order differs from one process to the next
                items.sort(key=_sort_key)
            return as_sequence(items)
        if value is None or value is Ellipsis:
            return Other("None" if value is None else "...")
        return Other(f"an object of type {_text(type(value).__name__)}")

    def from_pandas(self, value: Any) -> Frame:
        """Return a DataFrame or a Series as a `Frame`, with its labels."""
        table, index = value.to_frame("") if value.ndim == 1 else value, value.index
        self.count(table.size + len(index) * index.nlevels + table.shape[1])
        names = ["" if name is None else _text(name) for name in index.names]
        labels = [
            _cells_of_a_variable(index.get_level_values(level)) for level in range(index.nlevels)
        ]
        if names == [""] and labels == [list(range(len(index)))]:
            names, labels = [], []
        columns = [_text(as_label(name)) for name in table.columns]
        cells = [_cells_of_a_variable(column) for _, column in table.items()]
        return Frame(columns, cells, names, labels, len(index), is_series=value.ndim == 1)

    def from_array(self, array: Any, depth: int) -> Value:
        """Return an array of numbers as `Numbers`, and treat any other array as a list."""
        self.count(max(array.size, *array.shape, 1))
        kind = array.dtype.kind
        if kind in "fiub" and array.shape != (0,):
            style: Any = {"f": "float", "b": "bool"}.get(kind, "int")
            return Numbers(array.shape, array.astype(float).ravel().tolist(), style)
        is_of_times = self.with_labels and kind in "mM"  # which `tolist` may turn into integers
        return self.flatten(list(array) if is_of_times else array.tolist(), depth + 1)


def _sort_key(item: Value) -> tuple[list[float], str]:
    """Return a key that orders a set's members: numbers by value, and the rest by their text."""
    return item.values if isinstance(item, Numbers) else [], getattr(item, "text", repr(item))


def as_sequence(items: list[Value]) -> Value:
    """Return the value for a list of these: `Names` or `Numbers` if they allow, or else `Items`."""
    texts = [item.text for item in items if isinstance(item, Text)]
    if len(texts) == len(items):
        return Names(texts)
    rows = [item for item in items if isinstance(item, Numbers)]
    if len(rows) == len(items) and len({row.shape for row in rows}) == 1:
        style = rows[0].style if len({row.style for row in rows}) == 1 else "float"
        return Numbers((len(rows), *rows[0].shape), [v for row in rows for v in row.values], style)
    return Items(items)


def _text(value: object) -> str:
    """Return the value as a string of bounded length that UTF-8 can encode."""
    return str(value)[:MAX_TEXT].encode(errors="replace").decode()


def _whole_text(value: object) -> str:
    """Return its text. From `MAX_TEXT` characters on, a digest stands for the rest."""
    text = str(value)
    if len(text) < MAX_TEXT or _DIGEST.fullmatch(text, MAX_TEXT):
        return text.encode(errors="replace").decode()
    rest = text[MAX_TEXT:].encode(errors="replace")
    return f"{_text(text)}... [{hashlib.sha256(rest).hexdigest()[:16]}]"


def without_numpy_types(text: str) -> str:
    """Return the text of a key or a cell with NumPy's scalars as Python's: (0, 1) in either case.

    It is applied to both sides, because a bank may hold the text as the reference printed it.
    """
    return _NUMPY_SCALAR.sub(r"\1\2", text)


def lacks_digest(cell: object) -> bool:
    """Return whether it is a long text as logitlab 0.5.0 stored it: cut, without a digest."""
    return isinstance(cell, str) and len(cell) == MAX_TEXT


def without_digests(part: Any) -> Any:
    """Return a value or a cell as 0.5.0 would have stored it, with each long text only cut."""
    match part:
        case str():
            return part[:MAX_TEXT]
        case list():
            return list(map(without_digests, part))
        case dict():
            return {key: without_digests(field) for key, field in part.items()}
        case Plain():
            return type(part)(*map(without_digests, astuple(part)))
    return part


def is_same_text(first: object, second: object) -> bool:
    """Return whether two cells are equal. If either lacks its digest, only their starts count.

    Such a cell comes from a bank of 0.5.0, or from a verdict that a handout of 0.5.0 saved.
    """
    if lacks_digest(first) or lacks_digest(second):
        first, second = without_digests(first), without_digests(second)
    if first != second and isinstance(first, str) and isinstance(second, str):
        return without_numpy_types(first) == without_numpy_types(second)
    return first == second


def _cells(column: Any) -> list[float | str]:
    """Return a column's cells as floats and strings, with nan for a missing one."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return list(column.to_numpy(dtype=float).tolist())
    is_missing = sys.modules["pandas"].isna
    cells: list[float | str] = []
    for cell in column.tolist():
        if isinstance(cell, Real | np.bool_):
            cells.append(float(cell))
        else:  # for a list in a cell, `is_missing` gives an array
            cells.append(math.nan if is_missing(cell) is True else _whole_text(cell))
    return cells


def _cells_of_a_variable(column: Any) -> list[float | str]:
    """Return a column's `_cells`, with dates, intervals and collections each spelt one way."""
    cells = _cells(column)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return cells
    for at, value in enumerate(column.tolist()):
        if not isinstance(value, str) and isinstance(cells[at], str):
            if (cell := as_cell(value)) is not None:
                cells[at] = cell
            elif (entries := collection_as_text(value)) is not None:
                cells[at] = _whole_text(entries)
    return cells


def form(value: Value) -> str:
    """Return a value's type and shape in words. Only values of equal form can be compared.

    Banks store these words for each right output, so they must not change.
    """
    match value:
        case Numbers(shape=()):
            return "a single number"
        case Numbers(shape=shape):
            return f"{_ARRAY_FORM}{shape}"
        case Text():
            return "a string"
        case Names():
            return "a list of names"
        case Table() | Frame(is_series=False):
            return "a DataFrame"
        case Frame():
            return form(without_labels(value))
        case Items(items):
            return "(" + ", ".join(map(form, items)) + ")"
        case Record(fields):
            return "{" + ", ".join(f"{key!r}: {form(fields[key])}" for key in sorted(fields)) + "}"
        case Other(description):
            return f"{description} "  # the space keeps it from posing as any form above
    return "no value"


def is_form_of_another_shape(stored_form: str, shape: str) -> bool:
    """Return whether a text from `form` describes arrays, none of them of that shape.

    `shape` is written as Python writes it.
    """
    # For a law between calls, released banks hold no right output, but only this text.
    return _ARRAY_FORM in stored_form and f"{_ARRAY_FORM}{shape}" not in stored_form


def without_labels(value: Value) -> Value:
    """Return the value as `plain` would have given it without `with_labels`."""
    match value:
        case Frame(cells=[column], is_series=True):
            cells = (Text(c) if isinstance(c, str) else Numbers((), [c]) for c in column)
            return as_sequence(list(cells))
        case Frame(columns, cells, labels=[index]):
            return Table(columns, index, cells)
        case Frame(columns, cells, labels=levels, height=height):
            rows: list[float | str] = [str(row) for row in zip(*levels, strict=True)]
            return Table(columns, rows or list(map(float, range(height))), cells)
        case Items(items):
            return as_sequence(list(map(without_labels, items)))
        case Record(fields):
            return Record({key: without_labels(field) for key, field in fields.items()})
    return value


def is_finite(value: Value) -> bool:
    """Return False for `Numbers` that hold an inf or a nan, and True for any other value."""
    return not isinstance(value, Numbers) or all(map(math.isfinite, value.values))


def as_python(value: Value) -> Any:
    """Return plain data as ordinary Python, NumPy and pandas objects, to compute with."""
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
        case Frame(_, _, names, labels, _, is_series):
            table = as_python(without_labels(replace(value, is_series=False)))
            if labels:
                table = table.set_index([np.array(level, object) for level in labels])
                table = table.rename_axis([name or None for name in names])
            return table.iloc[:, 0].rename(None) if is_series else table
        case Items(items):
            return tuple(map(as_python, items))
        case Record(fields):
            return {key: as_python(field) for key, field in fields.items()}
    return None
