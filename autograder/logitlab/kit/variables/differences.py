"""Whether a computed answer is near the right one, and where it is not.

Both must have their rows and columns in the same order already: see arranging.py.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from ..plain_data.cell_values import DATE
from ..plain_data.printing import show, show_entry
from ..plain_data.values import (
    Frame,
    Items,
    Names,
    Numbers,
    Record,
    Text,
    Value,
    form,
    is_same_text,
    plain,
)

# Without a tolerance, a number counts within this share of the right one. Among whole numbers, such
# as counts and years, it must be exact.
USUAL_SHARE = 1e-3
NEARLY_ZERO = 1e-9  # a smaller number may be a tiny p-value, or only what rounding left of a zero
LARGEST_COUNT = 1e15  # far above it, every float is a whole number
MAX_ROWS_SHOWN = 3
NO_ROW = "has no such row"  # stands in each cell of a row whose label the student's table lacks

_ROUNDING = 1e-12  # the relative error that floating point may leave
_MOST_ROUNDING_OF_A_COUNT = 0.1  # so that a large whole number that is off by one never passes

Cell = float | str


def is_near(yours: Value, right: Value, tolerance: float | None) -> bool:
    """Return whether the two have the same shape, and every entry is within the tolerance.

    The tolerance is absolute. If it is None, `USUAL_SHARE` applies.
    """
    match yours, right:
        case Frame(), Frame():
            is_alike = (yours.columns, yours.height) == (right.columns, right.height)
            return is_alike and not _rows_that_differ(yours, right, tolerance)
        case Numbers(), Numbers():
            tolerance = _tolerance_for(right, tolerance)
            return yours.shape == right.shape and are_near(yours.values, right.values, tolerance)
        case Items(mine), Items(theirs) if len(mine) == len(theirs):
            return all(is_near(*pair, tolerance) for pair in zip(mine, theirs, strict=True))
        case Record(ours), Record(others) if ours.keys() == others.keys():
            return all(is_near(ours[key], others[key], tolerance) for key in others)
    return yours == right and (isinstance(right, Names | Text) or right == plain(None))


def _tolerance_for(right: Value, tolerance: float | None) -> float | None:
    """Return 0 in place of None for integers so large that they would be taken for measurements."""
    if tolerance is None and isinstance(right, Numbers) and right.style == "int":
        return 0 if max(map(abs, right.values), default=0) >= LARGEST_COUNT else None
    return tolerance


def are_near(yours: Sequence[Cell], right: Sequence[Cell], tolerance: float | None) -> bool:
    """Return whether two columns of one length are within the tolerance of each other."""
    return next(_positions_that_differ(yours, right, tolerance), None) is None


def _positions_that_differ(
    yours: Sequence[Cell], right: Sequence[Cell], tolerance: float | None
) -> Iterator[int]:
    """Yield where two columns differ. A nan matches only a nan, and an infinity only itself."""
    if yours == right:
        return
    share, margin = _usual_tolerance(right) if tolerance is None else (_ROUNDING, tolerance)
    for at, (mine, theirs) in enumerate(zip(yours, right, strict=False)):
        if mine != theirs and not _is_within(mine, theirs, share, margin):
            yield at


def _usual_tolerance(column: Sequence[Cell]) -> tuple[float, float]:
    """Return the relative and the absolute tolerance for a column whose exercise sets none.

    The absolute one allows for what rounding leaves where a zero was meant.
    """
    sizes = [abs(cell) for cell in column if not isinstance(cell, str) and math.isfinite(cell)]
    largest = max(sizes, default=0)
    if largest < LARGEST_COUNT and all(size % 1 == 0 for size in sizes):
        return 0, min(NEARLY_ZERO * max(largest, 1), _MOST_ROUNDING_OF_A_COUNT)
    return USUAL_SHARE, _ROUNDING * largest


def _is_within(yours: Cell, right: Cell, share: float, margin: float) -> bool:
    if isinstance(yours, str) or isinstance(right, str):
        return is_same_text(yours, right)
    if not math.isfinite(right):
        return math.isnan(yours) and math.isnan(right)
    allowance = share * abs(right)
    if share == _ROUNDING and right % 1 == 0 and abs(right) < 2**53:
        allowance = min(allowance, _MOST_ROUNDING_OF_A_COUNT)
    return abs(yours - right) <= margin + allowance


def _rows_that_differ(yours: Frame, right: Frame, tolerance: float | None) -> dict[int, int]:
    """Return the first few rows that differ, each with its first column that differs."""
    found: dict[int, int] = {}
    for column, pair in enumerate(zip(yours.cells, right.cells, strict=True)):
        for row in islice(_positions_that_differ(*pair, tolerance), MAX_ROWS_SHOWN):
            found.setdefault(row, column)
    return dict(sorted(found.items())[:MAX_ROWS_SHOWN])


def differences(yours: Value, right: Value, tolerance: float | None) -> list[str]:
    """Return lines that show the first rows or entries that differ, beside the right ones.

    A single number or text would be the whole answer, so of those only the student's is shown.
    """
    tolerance = _tolerance_for(right, tolerance)
    match yours, right:
        case Frame(), Frame() if yours.columns == right.columns:
            return _table_differences(yours, right, tolerance)
        case Frame(is_series=False), Frame(is_series=False):
            return [f"yours     the columns {yours.columns}", f"expected  {right.columns}"]
        case (Numbers((_,), mine), Numbers((_,), theirs)) | (Names(mine), Names(theirs)):
            positions = islice(_positions_that_differ(mine, theirs, tolerance), MAX_ROWS_SHOWN)
            lines = [_difference_line(f"entry {at}", mine[at], theirs[at]) for at in positions]
            return _length_lines(len(mine), len(theirs), "entries") + lines
        case Numbers(shape, cells), Numbers(wanted, others) if shape and shape == wanted:
            positions = islice(_positions_that_differ(cells, others, tolerance), MAX_ROWS_SHOWN)
            return [
                _difference_line(f"entry {_indices(at, shape)}", cells[at], others[at])
                for at in positions
            ]
        case Record(ours), Record(fields) if ours.keys() == fields.keys():
            key = next(key for key in fields if not is_near(ours[key], fields[key], tolerance))
            return [f"under {key!r}:", *differences(ours[key], fields[key], tolerance)]
    if form(yours) != form(right):
        return [f"yours     {form(yours).strip()}", f"expected  {form(right)}"]
    return [f"yours     {show_value(yours)}"]


def _table_differences(yours: Frame, right: Frame, tolerance: float | None) -> list[str]:
    missing = yours.cells[0].count(NO_ROW) if yours.cells else 0
    lines = _length_lines(yours.height - missing, right.height, "rows")
    for row, column in _rows_that_differ(yours, right, tolerance).items():
        place = _name_cell(right, row, column)
        lines.append(_difference_line(place, yours.cells[column][row], right.cells[column][row]))
    return lines


def show_cell(cell: Cell, decimals: int = 6) -> str:
    """Return a cell as text: a date without quotes, and a whole number with all its digits."""
    if isinstance(cell, str):
        return cell.removeprefix(DATE) if cell.startswith(DATE) else repr(cell)
    is_count = abs(cell) < LARGEST_COUNT and cell % 1 == 0
    return f"{cell + 0:.0f}" if is_count else show_entry(cell, decimals, "int")


def show_value(value: Value) -> str:
    """Return any value as one line of text."""
    if isinstance(value, Numbers) and not value.shape and value.style != "bool":
        return show_cell(value.values[0])
    return show_cell(value.text) if isinstance(value, Text) else show(value)


def _length_lines(yours: int, right: int, unit: str) -> list[str]:
    return [] if yours == right else [f"yours has {yours:,} {unit}, expected {right:,}"]


def _indices(at: int, shape: tuple[int, ...]) -> list[int]:
    """Return the index along each axis of the entry at this position of a flattened array."""
    return [*_indices(at // shape[-1], shape[:-1]), at % shape[-1]] if shape else []


def _name_cell(table: Frame, row: int, column: int) -> str:
    """Return words for a cell's place, such as "row 'a', column 'age'"."""
    labels = ", ".join(show_cell(level[row]) for level in table.labels)
    place = f"row {labels}" if has_labels(table) else f"row at position {row}"
    return place if table.is_series else f"{place}, column {table.columns[column]!r}"


def _difference_line(place: str, yours: Cell, right: Cell) -> str:
    """Return a line with both cells, with enough decimals to tell them apart."""
    decimals = next((d for d in (6, 9, 12) if show_cell(yours, d) != show_cell(right, d)), 6)
    mine, theirs = show_cell(yours, decimals), show_cell(right, decimals)
    return f"{place}: yours {NO_ROW if yours == NO_ROW else mine}, expected {theirs}"


def has_labels(table: Frame) -> bool:
    """Return whether its index says what each row is about. Unnamed whole numbers do not."""
    if any(table.label_names) or len(table.labels) > 1:
        return True
    labels = (label for level in table.labels for label in level)
    return not all(isinstance(label, float) and label.is_integer() for label in labels)
