"""Whether the likelihood has a finite maximum.

Let A hold the whitened rows of X, negated where y is 0. The classes are separated when some
direction d ≠ 0 has A·d ≥ 0 on every row: along it no row fits worse, and some fit ever better.
`rounding` bounds the error of each row of A, so that a tie stays a tie.

The linear programme has a tolerance of its own, 1e-7 in whitened units. So classes that overlap
by less than about 1e-7·√n standard deviations of a column may be called separated, although a
maximum exists.
"""

import numpy as np

from logitref.arrays import Floats
from logitref.errors import ConvergenceError
from logitref.likelihood import sigmoid


def proves_overlap(A: Floats, rounding: Floats, margins: Floats) -> bool:
    """Return True if a fit's margins prove that there is no separation. False proves nothing.

    Let r ≥ 0 be the sizes of the residuals. If a unit d had A·d ≥ 0, then
    |Aᵀr| ≥ Σ rᵢ(A·d)ᵢ ≥ |diag(r)·A·d| ≥ the least singular value of diag(r)·A.
    So a gradient Aᵀr shorter than that rules out every d, for quasi-separation too.
    """
    residuals = sigmoid(-margins)
    least = np.linalg.svd(residuals[:, None] * A, compute_uv=False)[-1]
    longest_gradient = np.linalg.norm(residuals @ A) + 2 * residuals @ rounding
    return bool(least > 2 * longest_gradient + 1e-9)  # with room for this line's own rounding


def is_separated(A: Floats, rounding: Floats) -> bool:
    """Return whether the classes are separated, by a linear programme that searches for d.

    It maximises Σ A·d subject to A·d ≥ 0 and |dⱼ| ≤ 1.
    """
    from scipy.optimize import linprog  # slow to import, and seldom needed

    result = linprog(-A.sum(axis=0), A_ub=-A, b_ub=rounding, bounds=(-1, 1))
    if result.fun is None or not result.success:
        raise ConvergenceError(f"the test for separation did not converge: {result.message}")
    # A has orthonormal columns, so the maximum is at least 1 with separation, and 0 without.
    return bool(-result.fun > 0.5)
