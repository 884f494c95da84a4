"""The labels of pandas arguments, which would be lost when the arguments become arrays.

Rows are paired by position. So two labelled arguments must have the same labels in the same order,
and a result with one value for each row keeps the labels, ready for the next function to check.
"""

from itertools import pairwise
from typing import Any

from logitref.errors import ModelError


def require_same_labels(**arguments: Any) -> None:
    """Refuse Series and DataFrames of one length whose rows are labelled differently."""
    labelled = [(name, value.index) for name, value in arguments.items() if _has_labels(value)]
    for (name, labels), (other_name, other_labels) in pairwise(labelled):
        if len(labels) == len(other_labels) and not _are_same(labels, other_labels):
            raise ModelError(
                f"the labels of {name} and {other_name} differ, or are in another order, so their "
                "entries might be paired wrongly; put one in the other's order with .loc, or use "
                ".to_numpy() to pair them by position"
            )


def require_labels_of_columns(beta: Any, name: str, table: Any) -> None:
    """Refuse a Series of coefficients that is labelled differently from a DataFrame's columns."""
    if _has_labels(table) and table.ndim == 2:
        require_same_labels(beta=beta, **{f"the columns of {name}": table.columns.to_series()})


def require_order_of_names(beta: Any, columns: Any) -> None:
    """Refuse coefficients that have these columns' names in another order.

    They come from a fit to an array, so any other names, such as "const" and "x1", say nothing.
    """
    if _has_labels(beta) and set(beta.index) == set(columns):
        require_same_labels(beta=beta, **{"the columns of X": columns.to_series()})


def require_sorted_labels(table: Any) -> None:
    """Refuse a DataFrame of counts that may not have its baseline and its noes first.

    A Categorical's own order picks the baseline, but cannot make a 1 the no.
    """
    if not _has_labels(table):
        return
    rows, columns = table.index, table.columns.astype(object)
    if not (rows.is_monotonic_increasing and columns.is_monotonic_increasing):
        raise ModelError(
            "the labels of table are not sorted, so it is unclear which is the baseline; use "
            ".to_numpy() to take the first row as the baseline, and the first column as the noes"
        )


def with_labels(result: Any, *arguments: Any) -> Any:
    """Return the array as a Series or DataFrame, if one of the arguments has labels to give it."""
    for argument in filter(_has_labels, arguments):
        import pandas as pd  # slow to import, and the array functions do without it

        if result.ndim == 2:
            return pd.DataFrame(result, argument.index, getattr(argument, "columns", None))
        return pd.Series(result, argument.index)
    return result


def _are_same(labels: Any, others: Any) -> bool:
    """Return whether two indexes have the same values in order, whatever their types."""
    return bool(labels.equals(others) or labels.astype(object).equals(others.astype(object)))


def _has_labels(value: object) -> bool:
    return hasattr(value, "iloc")
