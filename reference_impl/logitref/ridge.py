"""Ridge regression: the maximum of `log_likelihood` − (penalty / 2)·Σ slope².

The intercept is not penalised, and `penalty` is scikit-learn's 1 / C. The columns are used as they
come: standardise them first, or their units decide how much each is shrunk.
"""

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import Floats, finite, rows_and_outcomes, whole_number
from logitref.errors import ConvergenceError, ModelError, SeparationError
from logitref.fitting import fit
from logitref.likelihood import gradient, log_likelihood, sigmoid
from logitref.whitening import whitener

TOLERANCE = 1e-7  # the distance left before the last step, in standard errors
MAX_STEPS = 200
MAX_HALVINGS = 60


def ridge_gradient(beta: ArrayLike, X: ArrayLike, y: ArrayLike, penalty: float) -> Floats:
    """Return `gradient`, less penalty·beta in every entry but the intercept's."""
    penalties = _penalties(finite(X, "X", ndim=2), penalty)
    return gradient(beta, X, y) - penalties * finite(beta, "beta", ndim=1)


def ridge_ascent(X: ArrayLike, y: ArrayLike, penalty: float, step: float, n_steps: int) -> Floats:
    """Return beta after exactly `n_steps` of beta + step·ridge_gradient, starting from zeros."""
    X, y = rows_and_outcomes(X, y)
    penalties = _penalties(X, penalty)
    if finite(step, "step", ndim=0) <= 0:
        raise ModelError(f"step must be positive, not {step}")
    beta = np.zeros(X.shape[1])
    for _ in range(whole_number(n_steps, "n_steps", minimum=0)):
        beta = beta + step * (gradient(beta, X, y) - penalties * beta)
    return beta


def ridge_fit(X: ArrayLike, y: ArrayLike, penalty: float) -> Floats:
    """Return the beta at which `ridge_gradient` is zero, by Newton's method.

    With a positive penalty it exists even for separated classes and collinear columns.
    """
    X, y = rows_and_outcomes(X, y)
    penalties = _penalties(X, penalty)
    if not penalties.any():
        return fit(X, y)
    if y.min() == y.max():
        raise SeparationError(
            "the response is constant, so the intercept, which is not penalised, has no maximum"
        )
    beta = np.zeros(X.shape[1])
    for _ in range(MAX_STEPS):
        z = X @ beta
        deviations = np.sqrt(sigmoid(z) * sigmoid(-z))
        # The penalty adds to the curvature what one more row for each slope would.
        T = whitener(np.vstack([deviations[:, None] * X, np.diag(np.sqrt(penalties))]))
        slope = T.T @ ridge_gradient(beta, X, y, penalty)
        if np.linalg.norm(slope) < TOLERANCE:
            return np.asarray(beta + T @ slope)
        beta = _step_uphill(beta, T @ slope, X, y, penalties)
    raise ConvergenceError("the ridge fit did not converge; try a larger penalty")


def _penalties(X: Floats, penalty: float) -> Floats:
    """Return the penalty on each coefficient: none on the first, which must be the intercept."""
    if finite(penalty, "penalty", ndim=0) < 0:
        raise ModelError(f"penalty must not be negative, but is {penalty}")
    if not X.shape[1] or (X[:, 0] != 1).any():
        raise ModelError("the first column of X must be all ones, for the unpenalised intercept")
    return np.where(np.arange(X.shape[1]) > 0, float(penalty), 0.0)


def _step_uphill(beta: Floats, move: Floats, X: Floats, y: Floats, penalties: Floats) -> Floats:
    """Return beta + move, halving the move until the objective falls by no more than rounding."""

    def height(point: Floats) -> float:
        return log_likelihood(point, X, y) - float(penalties @ point**2) / 2

    lowest = height(beta) * (1 + 1e-12)  # heights are negative
    for _ in range(MAX_HALVINGS):
        if height(beta + move) >= lowest:
            break
        move = move / 2
    return beta + move
