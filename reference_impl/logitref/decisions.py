"""Turning probabilities into yes or no, and what the errors cost."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitref.arrays import finite, outcomes_and_predictions, probability
from logitref.errors import ModelError


def confusion_matrix(y: ArrayLike, p: ArrayLike, threshold: float) -> NDArray[np.intp]:
    """Return the counts [[TN, FP], [FN, TP]], where a row is called 1 if p ≥ threshold."""
    y, p = outcomes_and_predictions(y, p)
    called = (p >= probability(threshold, "threshold")).astype(int)
    cells = 2 * y.astype(int) + called  # 0 is TN, 1 is FP, 2 is FN and 3 is TP
    return np.bincount(cells, minlength=4).reshape(2, 2)


def cheapest_threshold(
    y: ArrayLike, p: ArrayLike, thresholds: ArrayLike, cost_fp: float, cost_fn: float
) -> float:
    """Return the first of the `thresholds` with the lowest cost_fp·FP + cost_fn·FN."""
    candidates = finite(thresholds, "thresholds", ndim=1).tolist()
    if not candidates:
        raise ModelError("there are no thresholds to choose from")
    prices = np.array([[0, _cost(cost_fp, "cost_fp")], [_cost(cost_fn, "cost_fn"), 0]])

    def total_cost(threshold: float) -> float:
        return float(np.vdot(prices, confusion_matrix(y, p, threshold)))

    return float(min(candidates, key=total_cost))


def _cost(value: float, name: str) -> float:
    if finite(value, name, ndim=0) < 0:
        raise ModelError(f"{name} must not be negative, but is {value}")
    return float(value)
