"""From the columns of a table to the columns of X."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from logitref.arrays import Floats, finite
from logitref.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd


def design_matrix(data: pd.DataFrame, terms: Sequence[str]) -> pd.DataFrame:
    """`Intercept`, then the columns of each term in order, as floats on the index of `data`."""
    import pandas as pd  # slow to import, and the array functions do without it

    require_columns(data, terms)
    columns = {"Intercept": np.ones(len(data))}
    for term in terms:
        for name, values in term_columns(data, term).items():
            if name in columns:
                raise ModelError(f"two columns of the design would be named {name!r}; rename one")
            columns[name] = values
    return pd.DataFrame(columns, index=data.index)


def term_columns(data: pd.DataFrame, term: str) -> dict[str, Floats]:
    """Numbers as they are; text as an indicator of each level present but the first in order."""
    column = data[term]
    if column.isna().any():
        raise ModelError(f"{term!r} has missing values; drop those rows first")
    if column.dtype.kind in "biuf":
        return {term: finite(column, repr(term), ndim=1)}
    if column.dtype.kind not in "OU":  # object, str and Categorical
        raise ModelError(f"{term!r} must hold numbers or text, not {column.dtype}")
    values = column.to_numpy(dtype=object)
    try:
        levels = sorted(set(values))
    except TypeError as error:
        raise ModelError(f"the levels of {term!r} are of mixed types; make them text") from error
    return {f"{term}[T.{level}]": (values == level).astype(float) for level in levels[1:]}


def require_columns(data: pd.DataFrame, names: Sequence[str]) -> None:
    """Refuse unless each name is listed once and picks one column of `data`."""
    if isinstance(names, str):
        raise ModelError(f"terms must be a list of names: write [{names!r}]")
    available = list(data.columns)
    for name in names:
        if name not in available:
            raise ModelError(f"the data have no column {name!r}; they have {available}")
        if available.count(name) > 1:
            raise ModelError(f"the data have more than one column named {name!r}")
        if list(names).count(name) > 1:
            raise ModelError(f"{name!r} is listed more than once")
