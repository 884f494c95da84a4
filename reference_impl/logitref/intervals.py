"""Confidence intervals, as arrays with a row (lower, upper) for each estimate."""

from statistics import NormalDist

import numpy as np

from logitref.arrays import Floats, confidence_level
from logitref.fitting import covariance_root, maximum_with_offset
from logitref.likelihood import log_likelihood


def wald_intervals(estimates: Floats, errors: Floats, level: float) -> Floats:
    """Return each estimate ± z standard errors, for the z of that confidence level."""
    half_width = critical_value(level) * errors
    return np.column_stack([estimates - half_width, estimates + half_width])


def profile_intervals(beta: Floats, X: Floats, y: Floats, level: float) -> Floats:
    """Return the range of each coefficient of the fit that a likelihood-ratio test accepts."""
    from scipy.optimize import brentq  # slow to import

    z, root = critical_value(level), covariance_root(beta, X)
    floor = log_likelihood(beta, X, y) - z**2 / 2  # the log-likelihood at an interval's ends

    def end(j: int, side: int) -> float:
        """Return the lower (side −1) or the upper (side 1) end for coefficient j."""
        # One standard error of coefficient j, and the move of the others that best makes up for it.
        step = side * root @ root[j] / np.linalg.norm(root[j])
        others = np.delete(X, j, axis=1)

        def height_above_floor(steps: float) -> float:
            return maximum_with_offset(others, y, X @ (beta + steps * step)) - floor

        inside, outside = 0.0, z / 2
        while height_above_floor(outside) > 0:  # this ends, since the classes are not separated
            inside, outside = outside, 2 * outside
        return float(beta[j] + brentq(height_above_floor, inside, outside) * step[j])

    return np.array([[end(j, -1), end(j, 1)] for j in range(len(beta))])


def critical_value(level: float) -> float:
    """Return the z for which a standard normal lies within ±z with probability `level`."""
    return -NormalDist().inv_cdf((1 - confidence_level(level)) / 2)
