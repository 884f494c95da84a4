"""Maximum likelihood by gradient ascent, and how far to trust the result."""

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import Floats, finite, rows_and_outcomes, whole_number
from logitref.errors import CollinearityError, ConvergenceError, ModelError, SeparationError
from logitref.likelihood import (
    bernoulli_log_likelihood,
    bernoulli_mle,
    gradient,
    logits,
    signs,
)
from logitref.separation import is_separated, proves_overlap
from logitref.whitening import whitener

TOLERANCE = 1e-9  # the distance left to the maximum, in standard errors
MAX_ROUNDS = 100
STEPS_PER_ROUND = 6
MAX_HALVINGS = 60  # of one step
_REQUIRED_GAIN = 0.1  # of a step, as a share of the gain that the slope predicts
_HEIGHT_ROUNDING = 1e-13  # the relative error that is allowed for in a log-likelihood


def gradient_ascent(X: ArrayLike, y: ArrayLike, step: float, n_steps: int) -> Floats:
    """Return beta after exactly `n_steps` of beta + step·gradient, starting from zeros."""
    X, y = rows_and_outcomes(X, y)
    if finite(step, "step", ndim=0) <= 0:
        raise ModelError(f"step must be positive, not {step}")
    beta = np.zeros(X.shape[1])
    for _ in range(whole_number(n_steps, "n_steps", minimum=0)):
        beta = beta + step * gradient(beta, X, y)
    return beta


def fit(X: ArrayLike, y: ArrayLike) -> Floats:
    """Return the beta that maximises `log_likelihood`, for columns in any units."""
    X, y = rows_and_outcomes(X, y)
    sign, T = signs(y), whitener(X)
    # With beta = T·theta, A·theta holds the margins: each row's log-odds of its own outcome.
    A = sign[:, None] * (X @ T)
    theta, converged = _ascend(A)

    # The gradient also fades on the way to infinity, so convergence does not rule out separation.
    # `rounding` bounds the rounding error of each row of A.
    rounding = len(T) * np.finfo(float).eps * (np.abs(X) @ np.abs(T).sum(axis=1))
    if not proves_overlap(A, rounding, A @ theta) and is_separated(A, rounding):
        if np.ptp(sign) == 0:
            raise SeparationError(
                f"the response is constant ({int(sign[0] > 0)} on every row), so the likelihood "
                "has no finite maximum; a fit needs both outcomes"
            )
        raise SeparationError(
            "separation: some combination of the columns splits the ones from the zeros, "
            "completely or but for ties (as when a level has only one outcome), so the "
            "likelihood has no finite maximum"
        )
    if not converged:
        raise ConvergenceError(
            "gradient ascent did not converge; look for nearly separated classes or extreme values"
        )
    return T @ theta


def standard_errors(beta: ArrayLike, X: ArrayLike) -> Floats:
    """Return the square roots of the diagonal of (XᵀWX)⁻¹, where W holds p·(1 − p)."""
    return np.asarray(np.linalg.norm(covariance_root(beta, X), axis=1))


def covariance_root(beta: ArrayLike, X: ArrayLike) -> Floats:
    """Return T for which T·Tᵀ is beta's covariance matrix. x·beta has the standard error |x·T|."""
    return _covariance_root(finite(X, "X", ndim=2), logits(beta, X))


def maximum_with_offset(X: Floats, y: Floats, offset: Floats) -> float:
    """Return the highest log-likelihood of the log-odds offset + X·beta. X must not separate y."""
    sign = signs(y)
    A, margins = sign[:, None] * X, sign * offset
    if X.shape[1]:
        A = A @ whitener(X)
        theta, converged = _ascend(A, margins)
        if not converged:
            raise ConvergenceError("gradient ascent did not converge with a coefficient held fixed")
        margins = margins + A @ theta
    return _height_and_slope(A, margins)[0]


def pseudo_r2(llf: float, y: ArrayLike) -> float:
    """Return McFadden's 1 − llf / llf₀, where llf₀ is that of the intercept-only model."""
    if finite(llf, "llf", ndim=0) > 0:
        raise ModelError(f"llf is a log-probability and cannot be positive, but is {llf}")
    null = bernoulli_log_likelihood(bernoulli_mle(y), y)
    if null == 0:
        raise ModelError("pseudo-R² is undefined when the response is constant")
    return 1 - float(llf) / null


def _covariance_root(X: Floats, z: Floats) -> Floats:
    """Return T with T·Tᵀ = (XᵀWX)⁻¹ at logits z. Forming XᵀWX would square its condition number."""
    half = np.exp(-np.abs(z) / 2)
    deviations = half / (1 + half**2)  # √(p·(1 − p)), accurate in both tails
    return whitener(deviations[:, None] * X)


def _ascend(A: Floats, offset: Floats | float = 0) -> tuple[Floats, bool]:
    """Maximise the likelihood of the margins offset + A·theta. Return (theta, converged).

    Gradient ascent crawls along a narrow ridge. So each round first changes to units of one
    standard error, in which the nearby contours are circles, and then takes a few steps.
    """
    theta = np.zeros(A.shape[1])
    for _ in range(MAX_ROUNDS):
        margins = offset + A @ theta
        try:
            T = _covariance_root(A, margins)
        except CollinearityError:  # flat in some direction, as on the way to infinity
            break
        rescaled = A @ T
        if np.linalg.norm(_height_and_slope(rescaled, margins)[1]) < TOLERANCE:
            return theta, True
        theta = theta + T @ _climb(rescaled, margins)
    return theta, False


def _climb(A: Floats, margins: Floats) -> Floats:
    """Take a few steps along the gradient from these margins, and return the total move."""
    moved, step = np.zeros(A.shape[1]), 1.0
    height, slope = _height_and_slope(A, margins)
    for _ in range(STEPS_PER_ROUND):
        steepness = float(slope @ slope)
        if steepness < TOLERANCE**2:
            break
        # Armijo's line search: halve the step until it gains a fair share of what the slope
        # promises. Near the top, gains are smaller than the rounding of the height.
        for _ in range(MAX_HALVINGS):
            trial = moved + step * slope
            new_height, new_slope = _height_and_slope(A, margins + A @ trial)
            required = _REQUIRED_GAIN * step * steepness - _HEIGHT_ROUNDING * abs(height)
            if new_height - height >= required:
                break
            step /= 2
        else:
            break
        # Barzilai and Borwein: the next step is the one that would have levelled this slope.
        flattening = steepness - float(slope @ new_slope)
        step = step * steepness / flattening if flattening > 0 else 1.0
        moved, height, slope = trial, new_height, new_slope
    return moved


def _height_and_slope(A: Floats, margins: Floats) -> tuple[float, Floats]:
    """Return the log-likelihood and its gradient at these margins, with no argument checks."""
    log_p = np.minimum(margins, 0) - np.log1p(np.exp(-np.abs(margins)))
    return float(log_p.sum()), -np.expm1(log_p) @ A
