"""The ways in which a table can hold the right cells under other columns than those asked for."""

from msgspec.structs import replace

from ..plain_data.cell_values import as_label
from ..plain_data.values import Frame
from .differences import has_labels


def _labels_from_columns(yours: Frame, right: Frame) -> Frame | None:
    """As after `reset_index`, which puts them first."""
    levels = len(right.labels)
    if has_labels(yours) or not levels or len(yours.columns) != levels + len(right.columns):
        return None
    at = list(range(levels))
    if set(right.label_names) <= set(yours.columns):
        at = [yours.columns.index(name) for name in right.label_names]
    rest = [column for column in range(len(yours.columns)) if column not in at]
    names = [""] if right.is_series else [yours.columns[column] for column in rest]
    cells, labels = [yours.cells[column] for column in rest], [yours.cells[level] for level in at]
    if len(cells) != len(names):
        return None
    return Frame(names, cells, right.label_names, labels, yours.height)


def _columns_from_labels(yours: Frame, right: Frame) -> Frame | None:
    names = [*yours.label_names, *yours.columns]
    spare = [name for name in right.columns if name not in names]
    if not has_labels(yours) or len(names) != len(right.columns) or len(spare) != names.count(""):
        return None
    names = [name or spare.pop(0) for name in names]
    return Frame(names, [*yours.labels, *yours.cells], [], [], yours.height)


def _transposed(yours: Frame, right: Frame) -> Frame | None:
    if yours.is_series or yours.height != len(right.columns):
        return None
    names = map(as_label, zip(*yours.labels or [[*range(yours.height)]], strict=True))
    cells = [[column[row] for column in yours.cells] for row in range(yours.height)]
    return Frame([*names], cells, [""], [[*yours.columns]], len(yours.columns))


def _as_one_column(yours: Frame, right: Frame) -> Frame | None:
    is_other_kind = yours.is_series != right.is_series
    is_one_each = len(yours.columns) == len(right.columns) == 1
    return replace(yours, columns=right.columns) if is_other_kind and is_one_each else None


def _renamed(yours: Frame, right: Frame) -> Frame | None:
    """Names that are not the right ones stand for the missing ones, in order."""
    strange = [name for name in yours.columns if name not in right.columns]
    missing = [name for name in right.columns if name not in yours.columns]
    if len(strange) != len(missing):
        return None
    names = [name if name in right.columns else missing.pop(0) for name in yours.columns]
    return replace(yours, columns=names)


# Each gives the student's table reshaped, or None where it does not apply.
RESHAPES = [
    (_labels_from_columns, "the labels of its rows are in a column, and not its index"),
    (_columns_from_labels, "one of the columns asked for is its index"),
    (_transposed, "its rows and columns have changed places"),
    (_as_one_column, "it is a table where a Series is wanted, or the other way round"),
    (_renamed, "the names of its columns are not those asked for"),
]
