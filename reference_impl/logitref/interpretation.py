"""Reading a fitted model: odds ratios, Wald intervals, probabilities and lack of fit."""

import math

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import (
    Floats,
    finite,
    probabilities,
    require_same_rows,
    whole_number,
)
from logitref.errors import ModelError, SeparationError
from logitref.intervals import critical_value
from logitref.labels import require_labels_of_columns, require_same_labels, require_sorted_labels
from logitref.likelihood import sigmoid

ROUNDING = 1e-6  # how far a correlation matrix from an inverse may be from a true one


def odds_ratio(table: ArrayLike) -> float:
    """Return the odds of a yes in row 1 over those in row 0. The columns count noes and yeses."""
    counts = finite(table, "table", ndim=2)
    if counts.shape != (2, 2):
        raise ModelError(f"table must have shape (2, 2), but has shape {counts.shape}")
    require_sorted_labels(table)
    if (counts < 0).any():
        raise ModelError("table must not hold a negative count")
    if not counts.all():
        raise SeparationError("table has an empty cell, so the log odds ratio has no finite value")
    baseline, other = counts[:, 1] / counts[:, 0]
    return float(other / baseline)


def odds_ratio_interval(
    coef: float, se: float, change: float, level: float = 0.95
) -> tuple[float, float]:
    """Return (low, high), the Wald interval for exp(change·coef). `change` may be negative."""
    coef, se, change = _number(coef, "coef"), _number(se, "se"), _number(change, "change")
    if se < 0:
        raise ModelError(f"se must not be negative, but is {se:g}")
    with np.errstate(over="ignore"):  # near separation the upper end is beyond any float
        low, high = np.exp(_wald_interval(change * coef, abs(change) * se, level))
    return float(low), float(high)


def predicted_probability(
    beta: ArrayLike, cov: ArrayLike, x: ArrayLike, level: float = 0.95
) -> tuple[float, float, float]:
    """Return (p, low, high) for the row `x`. The Wald interval is formed on the log-odds scale."""
    require_same_labels(beta=beta, cov=cov, x=x)
    beta, cov = _checked_estimates(beta, cov)
    x = finite(x, "x", ndim=1)
    if len(x) != len(beta):
        raise ModelError(f"beta has {len(beta)} entries, but x has {len(x)}")
    log_odds, se = _weighted_sum(beta, cov, x)
    low, high = _wald_interval(log_odds, se, level)
    return sigmoid(log_odds), sigmoid(low), sigmoid(high)


def conditional_slope(
    beta: ArrayLike, cov: ArrayLike, term: int, product: int, value: float
) -> tuple[float, float]:
    """Return (slope, se) of beta[term] + value·beta[product].

    That is the slope of `term` when the variable that it interacts with equals `value`.
    """
    beta, cov = _checked_estimates(beta, cov)
    term, product = _position(term, "term", beta), _position(product, "product", beta)
    if term == product:
        raise ModelError(f"term and product must be different positions, but both are {term}")
    weights = np.zeros(len(beta))
    weights[[term, product]] = 1, _number(value, "value")
    return _weighted_sum(beta, cov, weights)


def lack_of_fit(yes: ArrayLike, people: ArrayLike, p: ArrayLike, k: int) -> tuple[float, int]:
    """Return (G, df) for a model of k coefficients against a free probability for each group.

    G is 2·Σ observed·log(observed / expected) over the yeses and the noes, where 0·log 0 is 0. It
    is infinite if an outcome that happened had probability 0.
    """
    require_same_labels(yes=yes, people=people, p=p)
    yes, people = _counts(yes, "yes"), _counts(people, "people")
    p = probabilities(finite(p, "p", ndim=1), "p")
    require_same_rows(yes=yes, people=people, p=p)
    if (yes > people).any() or not people.all():
        raise ModelError("each group must have at least one person, and no more yeses than people")
    df = len(people) - whole_number(k, "k", minimum=0)
    if df < 1:
        raise ModelError(f"{k} coefficients for {len(people)} groups leave nothing to test")
    seen, fitted = np.stack([yes, people - yes]), people * np.stack([p, 1 - p])
    with np.errstate(divide="ignore"):
        log_ratios = np.log(seen[seen > 0] / fitted[seen > 0])
    return max(0.0, float(2 * seen[seen > 0] @ log_ratios)), df


def _wald_interval(estimate: float, se: float, level: float) -> tuple[float, float]:
    margin = critical_value(level) * se
    return estimate - margin, estimate + margin


def _weighted_sum(beta: Floats, cov: Floats, weights: Floats) -> tuple[float, float]:
    """Return weights·beta, and its standard error."""
    return float(weights @ beta), math.sqrt(max(0.0, float(weights @ cov @ weights)))


def _checked_estimates(beta: ArrayLike, cov: ArrayLike) -> tuple[Floats, Floats]:
    """Return beta and cov as arrays, after checking that cov can be beta's covariance matrix."""
    require_same_labels(beta=beta, cov=cov)
    require_labels_of_columns(beta, "cov", cov)
    beta, cov = finite(beta, "beta", ndim=1), finite(cov, "cov", ndim=2)
    if not beta.size or cov.shape != (len(beta), len(beta)):
        raise ModelError(f"beta has {len(beta)} entries, but cov has shape {cov.shape}")
    if (np.diag(cov) <= 0).any():
        raise ModelError("cov must have positive variances on its diagonal")
    errors = np.sqrt(np.diag(cov))
    correlations = cov / np.outer(errors, errors)  # so that the units do not matter
    if np.abs(correlations - correlations.T).max() > ROUNDING:
        raise ModelError("cov must be symmetric")
    if np.linalg.eigvalsh(correlations)[0] < -ROUNDING:
        raise ModelError("cov is not a covariance matrix: it gives some sum a negative variance")
    return beta, cov


def _number(value: float, name: str) -> float:
    return float(finite(value, name, ndim=0))


def _position(value: int, name: str, beta: Floats) -> int:
    position = whole_number(value, name, minimum=0)
    if position >= len(beta):
        raise ModelError(f"{name} is {position}, but beta has only {len(beta)} entries")
    return position


def _counts(values: ArrayLike, name: str) -> Floats:
    counts = finite(values, name, ndim=1)
    if (counts < 0).any() or (counts % 1).any():
        raise ModelError(f"{name} must hold whole numbers of at least 0")
    return counts
