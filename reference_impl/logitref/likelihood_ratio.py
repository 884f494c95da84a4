"""The chi-squared distribution and the likelihood-ratio test."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import Floats, finite, float_or_array, numbers, probability, whole_number
from logitref.errors import ModelError, NotNestedError
from logitref.fitted_model import FittedModel
from logitref.labels import with_labels
from logitref.models import Candidates
from logitref.terms import parse_terms

if TYPE_CHECKING:
    import pandas as pd


@overload
def chi2_pdf(x: float, df: float) -> float: ...
@overload
def chi2_pdf(x: Floats, df: float) -> Floats: ...
@overload
def chi2_pdf(x: ArrayLike, df: float) -> float | Floats: ...
def chi2_pdf(x: ArrayLike, df: float) -> float | Floats:
    """Return x^(df/2 − 1)·exp(−x/2) / (2^(df/2)·Γ(df/2)), elementwise, and 0 for negative x."""
    from scipy.special import xlogy  # slow to import

    points, half = numbers(x, "x"), float(finite(df, "df", ndim=0)) / 2
    if df < 1:
        raise ModelError(f"df must be at least 1, not {df}")
    supported = (points >= 0) & (points < np.inf)
    points = np.where(supported, points, 1.0)
    # In logs, since the power and the gamma function overflow long before their ratio does.
    log_density = xlogy(half - 1, points) - points / 2 - half * math.log(2) - math.lgamma(half)
    return float_or_array(with_labels(np.where(supported, np.exp(log_density), 0.0), x))


def lr_test(llf_reduced: float, llf_full: float, df: int) -> tuple[float, float]:
    """Return the statistic 2·(llf_full − llf_reduced), and its chi-squared p-value."""
    from scipy.special import chdtrc  # the tail itself: 1 − cdf is 0 below 1e-16

    df = whole_number(df, "df", minimum=1)
    reduced, full = finite(llf_reduced, "llf_reduced", ndim=0), finite(llf_full, "llf_full", ndim=0)
    statistic = float(2 * (full - reduced))
    if statistic < -1e-9 * max(1.0, abs(llf_full)):  # more than two fits' rounding explains
        raise NotNestedError(
            f"the statistic is negative ({statistic:g}): the models are swapped, not nested, "
            "or fitted on different rows"
        )
    statistic = max(0.0, statistic)
    return statistic, float(chdtrc(df, statistic))


def reject(p_value: float, alpha: float) -> bool:
    """Return whether p_value < alpha, strictly."""
    return probability(p_value, "p_value") < probability(alpha, "alpha")


def compare_models(
    data: pd.DataFrame, response: str, reduced: Sequence[str], full: Sequence[str]
) -> tuple[float, int, float]:
    """Return (statistic, df, p_value), with both models fitted on the rows complete for `full`."""
    candidates = Candidates(data, response, full)
    # By their factors, since "a:b" and "b:a" are one term.
    in_full = {frozenset(factors): term for term, factors in candidates.design.factors.items()}
    in_reduced = {frozenset(factors): term for term, factors in parse_terms(data, reduced).items()}
    if extra := [term for factors, term in in_reduced.items() if factors not in in_full]:
        raise NotNestedError(f"the models are not nested: only the reduced one has {extra}")
    if len(reduced) == len(full):
        raise NotNestedError("the models have the same terms, so there is nothing to test (df 0)")
    shared = [in_full[factors] for factors in in_reduced]
    return compare_fits(candidates.fit(shared), candidates.fit(full))


def compare_fits(reduced: FittedModel, full: FittedModel) -> tuple[float, int, float]:
    """Return (statistic, df, p_value) for nested fits. df counts coefficients, not terms."""
    df = full.k - reduced.k
    statistic, p_value = lr_test(reduced.llf, full.llf, df)
    return statistic, df, p_value
