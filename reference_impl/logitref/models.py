"""Models named by their terms, all fitted on the same rows so that they can be compared."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np

from logitref.arrays import outcomes
from logitref.design import learn_design, with_intercept
from logitref.errors import CollinearityError, ModelError, SeparationError
from logitref.faults import levels_at_fault
from logitref.fitted_model import FittedModel
from logitref.fitting import fit
from logitref.likelihood import log_likelihood
from logitref.terms import columns_used, missing_parts, parse_terms, require_columns

if TYPE_CHECKING:
    import pandas as pd


class Candidates:
    """Fits any subset of `terms`, always on the rows complete for the response and all terms."""

    def __init__(self, data: pd.DataFrame, response: str, terms: Sequence[str]) -> None:
        factors = parse_terms(data, terms)
        used = [response, *columns_used(factors.values())]
        require_columns(data, used)
        rows = data[used]
        incomplete = np.asarray(rows.isna().to_numpy().any(axis=1))
        if incomplete.all():
            raise ModelError(f"no row is complete for {used}")
        self.terms = tuple(terms)
        self._rows = rows[~incomplete] if incomplete.any() else rows
        self._dropped = data.index[incomplete]
        self._y = outcomes(self._rows[response]).copy()
        self.design = learn_design(self._rows, factors)
        for name, levels in self.design.levels.items():
            if len(levels) == 1:
                raise CollinearityError(f"{name!r} has one level: collinear with the intercept")
        self._columns = self.design.code(self._rows)

    def allows(self, chosen: Collection[str]) -> bool:
        """Return whether every interaction among `chosen` comes with its parts."""
        return not missing_parts([self.design.factors[term] for term in chosen])

    def fit(self, chosen: Collection[str]) -> FittedModel:
        """Fit the model with an intercept and the `chosen` terms, in the order of `terms`."""
        terms = [term for term in self.terms if term in chosen]
        try:
            return self._fit(terms)
        except ModelError as error:
            raise self._with_cause(terms, error) from None

    def _fit(self, terms: list[str]) -> FittedModel:
        y = self._y
        names, X = with_intercept((self._columns[term] for term in terms), len(y))
        try:
            beta = fit(X, y)
        except CollinearityError as error:
            raise CollinearityError(f"{error} (the columns are {list(names)})") from None
        llf, design = log_likelihood(beta, X, y), self.design.subset(terms)
        return FittedModel(tuple(terms), names, beta, llf, len(y), design, X, y, self._dropped)

    def _with_cause(self, terms: list[str], error: ModelError) -> ModelError:
        """Return the error with the terms that cause it named first, where they can be found.

        They are found by dropping, interactions first, each term without which the fit still fails.
        """
        cause, at_fault = "", terms
        if isinstance(error, SeparationError | CollinearityError):
            for term in sorted(terms, key=lambda term: -len(self.design.factors[term])):
                rest = [other for other in at_fault if other != term]
                if self.allows(rest) and self._fails(rest, type(error)):
                    at_fault = rest
            if at_fault:
                levels = levels_at_fault(self.design.subset(at_fault), self._rows, self._y)
                cause = f"because of {at_fault}" + "".join(f" ({text})" for text in levels) + ": "
        return type(error)(f"{cause}{error}; cannot fit {terms}")

    def _fails(self, terms: list[str], cause: type[ModelError]) -> bool:
        """Return whether fitting these terms raises an error of the type `cause`."""
        try:
            self._fit(terms)
        except ModelError as error:
            return isinstance(error, cause)
        return False


def fit_terms(data: pd.DataFrame, response: str, terms: Sequence[str]) -> FittedModel:
    """Fit the model with an intercept and `terms`, on the rows complete for it.

    A term is the name of a column, or an interaction "a:b", which needs "a" and "b" as terms too.
    """
    return Candidates(data, response, terms).fit(terms)
