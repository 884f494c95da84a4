"""What a right `simulate_predictions` must show, whatever the order in which it draws.

The code here counts in the edition of every question of hw5, and changing it would hold back grades
on earlier handouts. So SIMULATIONS, SHARE_MARGIN, ESTIMATED_SHARE_MARGIN and MEDIAN_OF stay, though
nothing uses them. simulate_predictions.py has the sizes of the runs, and derives the margins.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander

import logitref
from logitlab.authoring import Expression, measure
from logitlab.course.strategies import Array

SIMULATIONS = 1000
SHARE_MARGIN = 0.1
ESTIMATED_SHARE_MARGIN = 0.1125
LARGE_SAMPLE = 1000
MEDIAN_OF = 15
MEDIAN_MARGIN = 0.15


def curve(formula: str) -> Expression:
    return Expression(f"lambda x: {formula}")


def generator(seed: int) -> Expression:
    return Expression(f"np.random.default_rng({seed})")


@measure
def median(values: Array) -> float:
    """the median of {0}"""
    return float(np.median(values))


@measure
def shares(values: Array, intervals: Array) -> Any:
    """the share of {0} in each of the intervals {1}"""
    return [np.mean((low <= values) & (values <= high)) for low, high in intervals]


@measure
def distinct(values: Array) -> int:
    """the number of different values in {0}"""
    return 1 + int(np.sum(np.diff(np.sort(values)) > 1e-9))


@measure
def matches(first: Array, second: Array) -> int:
    """the number of predictions on which {0} and {1} agree"""
    return int(np.sum(np.abs(first - second) <= 1e-9))


def large_sample_limit(formula: str, x0: float, degree: int, sigma: float) -> float:
    """The value at x0 of the polynomial nearest to the curve on [0, 1], by quadrature."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    weights, values = weights / 2, curve(formula).evaluate()((nodes + 1) / 2)
    basis, norms = legvander(nodes, degree), 2 * np.arange(degree + 1) + 1
    influence = basis @ (norms * legvander(2 * x0 - 1, degree)[0])
    misfit = values - basis @ (norms * (basis.T @ (weights * values)))
    variance = weights @ (influence**2 * (misfit**2 + sigma**2)) / LARGE_SAMPLE
    assert 4 * np.sqrt(variance) <= MEDIAN_MARGIN
    return float(weights @ (influence * values))


@cache
def many_predictions(formula: str, x0: float, n: int, degree: int, sigma: float) -> Array:
    f, rng = curve(formula).evaluate(), np.random.default_rng(0)
    return logitref.simulate_predictions(f, x0, n, degree, sigma, 100_000, rng)
