"""The ways in which a table can hold the right cells under other columns than those asked for."""

from msgspec.structs import replace

from ..plain_data.cell_values import as_label
from ..plain_data.values import Frame
from .differences import has_labels


def _labels_from_columns(yours: Frame, right: Frame) -> Frame | None:
    """Undo a `reset_index`: make the index of the columns with its names, or else of the first."""
    levels = len(right.labels)
    if has_labels(yours) or not levels or len(yours.columns) != levels + len(right.columns):
        return None
    label_columns = list(range(levels))
    if set(right.label_names) <= set(yours.columns):
        label_columns = [yours.columns.index(name) for name in right.label_names]
    rest = [column for column in range(len(yours.columns)) if column not in label_columns]
    names = [""] if right.is_series else [yours.columns[column] for column in rest]
    cells = [yours.cells[column] for column in rest]
    labels = [yours.cells[column] for column in label_columns]
    if len(cells) != len(names):
        return None
    return Frame(names, cells, right.label_names, labels, yours.height)


def _columns_from_labels(yours: Frame, right: Frame) -> Frame | None:
    """Undo a `set_index`. A level or Series without a name takes that of a missing column."""
    names = [*yours.label_names, *yours.columns]
    missing = [name for name in right.columns if name not in names]
    if not has_labels(yours) or len(names) != len(right.columns) or len(missing) != names.count(""):
        return None
    names = [name or missing.pop(0) for name in names]
    return Frame(names, [*yours.labels, *yours.cells], [], [], yours.height)


def _transpose(yours: Frame, right: Frame) -> Frame | None:
    if yours.is_series or yours.height != len(right.columns):
        return None
    levels = yours.labels or [[*range(yours.height)]]
    names = map(as_label, zip(*levels, strict=True))
    cells = [[column[row] for column in yours.cells] for row in range(yours.height)]
    return Frame([*names], cells, [""], [[*yours.columns]], len(yours.columns))


def _swap_series_and_table(yours: Frame, right: Frame) -> Frame | None:
    """Give a Series the name of the one column that is wanted, or take a lone column's away.

    Only the name changes here. The caller sets `is_series`.
    """
    is_other_kind = yours.is_series != right.is_series
    is_one_each = len(yours.columns) == len(right.columns) == 1
    return replace(yours, columns=right.columns) if is_other_kind and is_one_each else None


def _rename_columns(yours: Frame, right: Frame) -> Frame | None:
    """Give the columns with unknown names the missing names, in order."""
    unknown = [name for name in yours.columns if name not in right.columns]
    missing = [name for name in right.columns if name not in yours.columns]
    if len(unknown) != len(missing):
        return None
    names = [name if name in right.columns else missing.pop(0) for name in yours.columns]
    return replace(yours, columns=names)


# Each function returns the student's table reshaped, or None where it does not apply. The words
# beside it say what was wrong.
RESHAPES = [
    (_labels_from_columns, "the labels of its rows are in a column, and not its index"),
    (_columns_from_labels, "one of the columns asked for is its index"),
    (_transpose, "its rows and columns have changed places"),
    (_swap_series_and_table, "it is a table where a Series is wanted, or the other way round"),
    (_rename_columns, "the names of its columns are not those asked for"),
]
