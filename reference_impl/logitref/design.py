"""Build the design matrix X from the columns of a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from logitref.arrays import Floats, finite
from logitref.errors import ModelError
from logitref.terms import Factors, columns_used, parse_terms, require_columns

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = list[tuple[str, Floats]]  # of X, each with its name
Levels: TypeAlias = tuple[Any, ...]  # the baseline first


@dataclass(frozen=True)
class Design:
    """The terms of a model and the levels that it knows, so that all rows are coded alike."""

    factors: dict[str, Factors]  # by term
    levels: dict[str, Levels]  # by column of the table, for those that are not numeric

    def code(self, data: pd.DataFrame) -> dict[str, Columns]:
        """Return each term's named columns of X, for the rows of `data`."""
        names = columns_used(self.factors.values())
        require_columns(data, names)
        coded = {name: _code_column(data[name], name, self.levels.get(name)) for name in names}
        return {
            term: _products([coded[name] for name in factors])
            for term, factors in self.factors.items()
        }

    def subset(self, terms: Iterable[str]) -> Design:
        """Return the design of a model with only these terms."""
        factors = {term: self.factors[term] for term in terms}
        names = columns_used(factors.values())
        return Design(factors, {name: self.levels[name] for name in names if name in self.levels})


def design_matrix(data: pd.DataFrame, terms: Sequence[str]) -> pd.DataFrame:
    """Return `Intercept` and then each term's columns, as floats on the index of `data`.

    Numbers stay as they are. Text gives an indicator of each level present but the first, in sorted
    order or in a Categorical's own. The levels are those of `data`: to apply a model to other rows,
    use `FittedModel.predict`.
    """
    import pandas as pd  # slow to import, and the array functions do without it

    design = learn_design(data, parse_terms(data, terms))
    names, X = with_intercept(design.code(data).values(), len(data))
    return pd.DataFrame(dict(zip(names, X.T, strict=True)), index=data.index)


def learn_design(data: pd.DataFrame, factors: dict[str, Factors]) -> Design:
    """Return the design of these terms, with the levels that are present in `data`."""
    columns = {name: data[name] for name in columns_used(factors.values())}
    levels = {name: _levels(c, name) for name, c in columns.items() if not _is_numeric(c)}
    return Design(factors, levels)


def with_intercept(terms: Iterable[Columns], n: int) -> tuple[tuple[str, ...], Floats]:
    """Return the column names and X, for n rows: the intercept, and then the terms' columns."""
    columns = {"Intercept": np.ones(n)}
    for name, values in (column for term in terms for column in term):
        if name in columns:
            raise ModelError(f"two columns of the design would be named {name!r}; rename one")
        columns[name] = values
    return tuple(columns), np.column_stack(list(columns.values()))


def _is_numeric(column: pd.Series[Any]) -> bool:
    return column.dtype.kind in "biuf"  # boolean, integer, unsigned or float


def _levels(column: pd.Series[Any], name: str) -> Levels:
    """Return the levels present in a column of text or categories, the baseline first."""
    if column.dtype.kind not in "OU":  # object, str and Categorical
        raise ModelError(f"{name!r} must hold numbers or text, not {column.dtype}")
    present = set(_require_complete(column, name).to_numpy(dtype=object))
    if column.dtype.name == "category":
        return tuple(level for level in column.cat.categories if level in present)
    if present and all(np.asarray(value).dtype.kind in "iuf" for value in present):
        raise ModelError(stored_as_text(name))
    try:
        return tuple(sorted(present))
    except TypeError as error:
        raise ModelError(f"the levels of {name!r} are of mixed types; make them text") from error


def stored_as_text(name: str) -> str:
    """Return the advice for a column that holds numbers stored as text."""
    return (
        f"{name!r} holds numbers stored as text; convert it with pd.to_numeric, or with "
        '.astype("category") if each value is a level'
    )


def _code_column(column: pd.Series[Any], name: str, levels: Levels | None) -> Columns:
    """Return a numeric column as it is, or else an indicator of each level but the baseline."""
    values = _require_complete(column, name).to_numpy(dtype=None if levels is None else object)
    if levels is None:
        if not _is_numeric(column):
            raise ModelError(f"{name!r} must hold numbers, as in the fit, not {column.dtype}")
        return [(name, finite(values, repr(name), ndim=1))]
    if unseen := set(values) - set(levels):
        raise ModelError(
            f"{name!r} has levels that the fit never saw: {sorted(unseen, key=str)}; "
            f"it knows {list(levels)}"
        )
    return [(f"{name}[T.{level}]", (values == level).astype(float)) for level in levels[1:]]


def _require_complete(column: pd.Series[Any], name: str) -> pd.Series[Any]:
    """Return the column, after checking that it has no missing value."""
    if column.array.isna().any():
        raise ModelError(f"{name!r} has missing values; drop those rows first")
    return column


def _products(factors: list[Columns]) -> Columns:
    """Return every product of one column from each factor. The first factor varies fastest."""
    columns = factors[0]
    for factor in factors[1:]:
        columns = [(f"{a}:{b}", left * right) for b, right in factor for a, left in columns]
    return columns
