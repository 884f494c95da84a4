"""What a term means: the name of a column, or names joined by colons for their interaction."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from logitref.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd

Factors: TypeAlias = tuple[str, ...]  # the columns of the table that one term multiplies


def parse_terms(data: pd.DataFrame, terms: Sequence[str]) -> dict[str, Factors]:
    """Return the factors of each term. A column whose own name has a colon is one factor."""
    if isinstance(terms, str):
        raise ModelError(f"terms must be a list of names: write [{terms!r}]")
    available = _column_names(data)
    parsed: dict[str, Factors] = {}
    for term in terms:
        is_column = term in available or not isinstance(term, str)
        factors = (term,) if is_column else tuple(term.split(":"))
        if len(set(factors)) < len(factors):
            raise ModelError(f"{term!r} repeats a column; for a square, add a column that holds it")
        require_columns(data, factors)
        if set(factors) in map(set, parsed.values()):
            raise ModelError(f"{term!r} is listed more than once")
        parsed[term] = factors
    if missing := missing_parts(parsed.values()):
        raise ModelError(f"an interaction needs its parts as terms too; add {missing}")
    return parsed


def missing_parts(terms: Collection[Factors]) -> list[str]:
    """Return the absent terms that an interaction needs: `a:b:c` needs `a`, `a:b` and so on."""
    present = set(map(frozenset, terms))
    parts = {
        frozenset(part): part
        for factors in terms
        for size in range(1, len(factors))
        for part in combinations(factors, size)
    }
    return [":".join(part) for key, part in parts.items() if key not in present]


def columns_used(terms: Collection[Factors]) -> list[str]:
    """Return each column of the table that the terms read, once."""
    return list(dict.fromkeys(name for factors in terms for name in factors))


def require_columns(data: pd.DataFrame, names: Sequence[str]) -> None:
    """Refuse unless each name is listed once and picks one column of `data`."""
    available = _column_names(data)
    for name in names:
        if name not in available:
            raise ModelError(f"the data have no column {name!r}; they have {available}")
        if available.count(name) > 1:
            raise ModelError(f"the data have more than one column named {name!r}")
        if names.count(name) > 1:
            raise ModelError(f"{name!r} is listed more than once")


def _column_names(data: pd.DataFrame) -> list[str]:
    if not hasattr(data, "columns"):
        raise ModelError(f"the data must be a DataFrame, not a {type(data).__name__}")
    return data.columns.tolist()
