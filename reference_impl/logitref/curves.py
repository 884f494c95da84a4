"""Binned residuals, splines, average comparisons and the calibration slope."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import (
    Floats,
    finite,
    outcomes_and_predictions,
    probabilities,
    require_same_rows,
)
from logitref.errors import ModelError
from logitref.fitting import fit
from logitref.labels import require_same_labels, with_labels
from logitref.likelihood import logit

if TYPE_CHECKING:
    import pandas as pd


def binned_residuals(y: ArrayLike, p: ArrayLike, bins: ArrayLike) -> tuple[Floats, Floats]:
    """Return each bin's mean of y − p, and its standard error if p is right, by sorted bin."""
    require_same_labels(y=y, p=p, bins=bins)
    if hasattr(bins, "cat"):  # as from pd.cut, which gives a row outside all bins the code -1
        bins = bins.cat.codes.where(bins.cat.codes >= 0)
    (y, p), bins = outcomes_and_predictions(y, p), finite(bins, "bins", ndim=1)
    require_same_rows(y=y, bins=bins)
    _, places, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    totals, variances = np.bincount(places, y - p), np.bincount(places, p * (1 - p))
    return totals / sizes, np.sqrt(variances) / sizes


def spline_columns(x: ArrayLike, knots: ArrayLike) -> Floats:
    """Return a linear spline's columns: x, and max(x − knot, 0) for each knot in rising order."""
    values, knots = finite(x, "x", ndim=1)[:, None], np.sort(finite(knots, "knots", ndim=1))
    if (np.diff(knots) == 0).any():
        raise ModelError(f"the knots must all differ, but are {knots.tolist()}")
    columns: Floats = with_labels(np.hstack([values, np.maximum(values - knots, 0)]), x)
    return columns


def average_comparison(
    predict: Callable[[pd.DataFrame], ArrayLike],
    data: pd.DataFrame,
    name: str,
    low: float | str,
    high: float | str,
) -> float:
    """Return the mean change in probability as column `name` goes from low to high in every row.

    Only that column is set. So `predict` must itself make any log, spline or product of it.
    """
    if name not in data.columns:
        raise ModelError(f"data has no column {name!r}")
    if not len(data):
        raise ModelError("there are no rows")

    def mean_probability(value: float | str) -> float:
        table = data.copy()
        table[name] = value
        p = probabilities(predict(table), "what predict returns")
        if p.shape != (len(data),):
            raise ModelError(f"predict must return one probability for each of {len(data)} rows")
        return float(p.mean())

    return mean_probability(high) - mean_probability(low)


def calibration_slope(y: ArrayLike, p: ArrayLike) -> float:
    """Return b in the fit of logit P(y = 1) = a + b·logit(p). Below 1, p is too extreme.

    On the rows that a maximum likelihood model was fitted to, it is 1 by construction.
    """
    y, p = outcomes_and_predictions(y, p)
    if ((p == 0) | (p == 1)).any():
        raise ModelError("p must lie strictly between 0 and 1, or its log-odds are infinite")
    if np.ptp(p) == 0:
        raise ModelError("the calibration slope is undefined when p is the same on every row")
    return float(fit(np.column_stack([np.ones_like(p), logit(p)]), y)[1])
