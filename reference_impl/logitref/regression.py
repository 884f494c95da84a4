"""Least squares, and the bias and variance of its predictions."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from logitref.arrays import Floats, finite, generator, require_same_rows, whole_number
from logitref.errors import ModelError
from logitref.labels import require_same_labels
from logitref.whitening import whitener


def least_squares(X: ArrayLike, y: ArrayLike) -> Floats:
    """Return the beta that minimises |y − X·beta|²."""
    require_same_labels(X=X, y=y)
    X, y = finite(X, "X", ndim=2), finite(y, "y", ndim=1)
    require_same_rows(X=X, y=y)
    T = whitener(X)
    return np.asarray(T @ np.linalg.lstsq(X @ T, y)[0])


def r_squared(y: ArrayLike, fitted: ArrayLike) -> float:
    """Return 1 − Σ(y − fitted)² / Σ(y − ȳ)², which is negative if the mean predicts better."""
    require_same_labels(y=y, fitted=fitted)
    y, fitted = finite(y, "y", ndim=1), finite(fitted, "fitted", ndim=1)
    require_same_rows(y=y, fitted=fitted)
    if np.unique(y).size < 2:
        raise ModelError("R² is undefined when y is constant")
    return float(1 - np.sum((y - fitted) ** 2) / np.sum((y - y.mean()) ** 2))


def simulate_predictions(
    f: Callable[[Floats], ArrayLike],
    x0: float,
    n: int,
    degree: int,
    sigma: float,
    n_sims: int,
    rng: np.random.Generator,
) -> Floats:
    """Return `n_sims` predictions at x0, each from a polynomial fitted to a fresh sample.

    A sample has n points, with x uniform on [0, 1] and y = f(x) + N(0, sigma²).
    """
    x0, sigma = float(finite(x0, "x0", ndim=0)), _noise_level(sigma)
    degree = whole_number(degree, "degree", minimum=0)
    shape = whole_number(n_sims, "n_sims", minimum=1), whole_number(n, "n", minimum=degree + 1)
    x = generator(rng).uniform(size=shape)
    truth = finite(np.broadcast_to(f(x.ravel()), x.size), "f(x)", ndim=1).reshape(shape)
    y = truth + rng.normal(0, sigma, size=shape)
    # Legendre polynomials on [−1, 1] span the same curves as powers of x, far from collinearity.
    Q, R = np.linalg.qr(legvander(2 * x - 1, degree))
    coefficients = np.linalg.solve(R, Q.mT @ y[:, :, None])
    return np.asarray(legvander(2 * x0 - 1, degree) @ coefficients, dtype=float).ravel()


def bias_variance(predictions: ArrayLike, truth: float, sigma: float) -> tuple[float, float, float]:
    """Return (bias², variance, bias² + variance + sigma²). The variance divides by the count."""
    predictions = finite(predictions, "predictions", ndim=1)
    if not predictions.size:
        raise ModelError("there are no predictions")
    bias_squared = float(np.mean(predictions - finite(truth, "truth", ndim=0))) ** 2
    variance = float(predictions.var())
    return bias_squared, variance, bias_squared + variance + _noise_level(sigma) ** 2


def _noise_level(sigma: float) -> float:
    if finite(sigma, "sigma", ndim=0) < 0:
        raise ModelError(f"sigma cannot be negative, but is {sigma}")
    return float(sigma)
