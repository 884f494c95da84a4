"""Models named by their terms, all fitted on the same rows so that they can be compared."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from logitref.arrays import Floats, outcomes
from logitref.design import require_columns, term_columns
from logitref.errors import CollinearityError, ModelError
from logitref.fitting import fit
from logitref.likelihood import log_likelihood

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A maximum-likelihood fit on `n` rows. `columns` names the `coefficients`."""

    terms: tuple[str, ...]
    columns: tuple[str, ...]
    coefficients: Floats
    llf: float
    n: int

    @property
    def k(self) -> int:
        """The number of coefficients, counting the intercept."""
        return len(self.coefficients)


class Candidates:
    """The models made of some of `terms`, on the rows complete for the response and all terms."""

    def __init__(self, data: pd.DataFrame, response: str, terms: Sequence[str]) -> None:
        require_columns(data, terms)
        require_columns(data, [response, *terms])
        rows = data[[response, *terms]].dropna()
        if rows.empty:
            raise ModelError(f"no row is complete for {[response, *terms]}")
        self.terms = tuple(terms)
        self._y = outcomes(rows[response])
        self._columns = {term: term_columns(rows, term) for term in terms}
        for term, columns in self._columns.items():
            if not columns:
                raise CollinearityError(f"{term!r} has one level: collinear with the intercept")

    def fit(self, chosen: Collection[str]) -> FittedModel:
        """The model with an intercept and the `chosen` terms, in the order of `terms`."""
        terms = tuple(term for term in self.terms if term in chosen)
        columns = [("Intercept", np.ones(len(self._y)))]
        columns += [column for term in terms for column in self._columns[term].items()]
        names = tuple(name for name, _ in columns)
        X = np.column_stack([values for _, values in columns])
        try:
            beta = fit(X, self._y)
        except ModelError as error:
            raise type(error)(f"cannot fit {list(names)}: {error}") from None
        return FittedModel(terms, names, beta, log_likelihood(beta, X, self._y), len(X))


def fit_terms(data: pd.DataFrame, response: str, terms: Sequence[str]) -> FittedModel:
    """The model with an intercept and `terms`, on the rows complete for it."""
    return Candidates(data, response, terms).fit(terms)
