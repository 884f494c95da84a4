"""A fitted model: its estimates, how far to trust them, and its predictions."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from logitref import criteria, fitting
from logitref.arrays import Floats
from logitref.design import Design, with_intercept
from logitref.errors import ModelError
from logitref.intervals import profile_intervals, wald_intervals
from logitref.likelihood import sigmoid

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A maximum-likelihood fit on `n` rows. `columns` names the `coefficients`.

    `X` and `y` hold the rows used. `dropped` labels those left out for a missing value.
    """

    terms: tuple[str, ...]
    columns: tuple[str, ...]
    coefficients: Floats
    llf: float
    n: int
    design: Design = field(repr=False)
    X: Floats = field(repr=False)
    y: Floats = field(repr=False)
    dropped: pd.Index[Any] = field(repr=False)

    @property
    def k(self) -> int:
        """The number of coefficients, counting the intercept."""
        return len(self.coefficients)

    @property
    def aic(self) -> float:
        """Akaike's criterion, −2·llf + 2k."""
        return criteria.aic(self.llf, self.k)

    @property
    def bic(self) -> float:
        """The Bayesian criterion, −2·llf + k·ln n."""
        return criteria.bic(self.llf, self.k, self.n)

    @property
    def standard_errors(self) -> Floats:
        """The standard error of each coefficient."""
        return fitting.standard_errors(self.coefficients, self.X)

    def intervals(self, level: float = 0.95, method: str = "wald") -> pd.DataFrame:
        """Return `lower` and `upper` for each coefficient, by "wald" or "profile" likelihood."""
        if method == "wald":
            ends = wald_intervals(self.coefficients, self.standard_errors, level)
        elif method == "profile":
            ends = profile_intervals(self.coefficients, self.X, self.y, level)
        else:
            raise ModelError(f'method must be "wald" or "profile", not {method!r}')
        return _table(self.columns, ends)

    def odds_ratios(self, level: float = 0.95, method: str = "wald") -> pd.DataFrame:
        """Return `odds_ratio`, `lower` and `upper`: exp of each coefficient but the intercept."""
        ends = self.intervals(level, method).to_numpy()[1:]
        return _table(self.columns[1:], np.exp(ends), odds_ratio=np.exp(self.coefficients[1:]))

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return each coefficient with its standard error, Wald test and Wald interval."""
        beta, errors = self.coefficients, self.standard_errors
        z = beta / errors
        p_values = np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z])
        ends = wald_intervals(beta, errors, level)
        return _table(self.columns, ends, coefficient=beta, std_error=errors, z=z, p_value=p_values)

    def predict(self, data: pd.DataFrame) -> pd.Series[float]:
        """Return the probability of a 1 for each row, on the index of `data`.

        The rows are coded with the levels of the fit. Other levels and missing values are refused.
        """
        import pandas as pd  # slow to import

        return pd.Series(sigmoid(self._design_matrix(data) @ self.coefficients), data.index)

    def predict_intervals(self, data: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
        """Return each row's `probability`, `lower` and `upper`: the sigmoid of a Wald interval."""
        rows = self._design_matrix(data)
        log_odds = rows @ self.coefficients
        errors = np.linalg.norm(rows @ fitting.covariance_root(self.coefficients, self.X), axis=1)
        ends = wald_intervals(log_odds, errors, level)
        return _table(data.index, sigmoid(ends), probability=sigmoid(log_odds))

    def _design_matrix(self, data: pd.DataFrame) -> Floats:
        return with_intercept(self.design.code(data).values(), len(data))[1]


def _table(index: tuple[str, ...] | pd.Index[Any], ends: Floats, **columns: Floats) -> pd.DataFrame:
    """Return a DataFrame of these columns, followed by `ends` as `lower` and `upper`."""
    import pandas as pd  # slow to import

    return pd.DataFrame(columns | {"lower": ends[:, 0], "upper": ends[:, 1]}, index=index)
