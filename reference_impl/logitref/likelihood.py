"""The Bernoulli and logistic likelihoods, and the gradient of the latter."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import (
    Floats,
    finite,
    float_or_array,
    numbers,
    outcomes,
    probabilities,
    probability,
    require_same_rows,
)
from logitref.errors import ModelError
from logitref.labels import require_labels_of_columns, require_same_labels, with_labels


@overload
def sigmoid(z: float) -> float: ...
@overload
def sigmoid(z: Floats) -> Floats: ...
@overload
def sigmoid(z: ArrayLike) -> float | Floats: ...
def sigmoid(z: ArrayLike) -> float | Floats:
    """Return 1 / (1 + exp(−z)), elementwise, with full relative accuracy in both tails."""
    log_odds = numbers(z, "z")
    small = np.exp(-np.abs(log_odds))  # never overflows
    return float_or_array(with_labels(np.where(log_odds >= 0, 1.0, small) / (1 + small), z))


@overload
def logit(p: float) -> float: ...
@overload
def logit(p: Floats) -> Floats: ...
@overload
def logit(p: ArrayLike) -> float | Floats: ...
def logit(p: ArrayLike) -> float | Floats:
    """Return log(p / (1 − p)), elementwise, for p in [0, 1]. It is infinite at the ends."""
    yes = probabilities(p, "p")
    with np.errstate(divide="ignore"):
        # Near 1/2 the odds round towards 1, while their excess over 1 keeps its digits.
        near_half = np.log1p((2 * yes - 1) / (1 - yes))
        log_odds = np.where(yes > 0.25, near_half, np.log(yes / (1 - yes)))
    return float_or_array(with_labels(log_odds, p))


def bernoulli_log_likelihood(p: float, y: ArrayLike) -> float:
    """Return Σ y·log p + (1 − y)·log(1 − p) for one shared p in [0, 1], where 0·log 0 is 0."""
    return float(log_probabilities(probability(p, "p"), outcomes(y)).sum())


def bernoulli_mle(y: ArrayLike) -> float:
    """Return the p that maximises `bernoulli_log_likelihood`: the share of ones."""
    return float(outcomes(y).mean())


def log_likelihood(beta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Return Σ log P(y | z) for z = X·beta. Each term is −log(1 + exp(∓z)), so nothing cancels."""
    return float(-np.logaddexp(0, -_margins(beta, X, y)).sum())


def gradient(beta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """Return Xᵀ(y − sigmoid(X·beta)), the gradient of `log_likelihood`."""
    # y − p is ± the probability of the other outcome, which is accurate even where p rounds to 1.
    residuals = signs(y) * sigmoid(-_margins(beta, X, y))
    return numbers(X, "X").T @ residuals


def log_probabilities(p: float | Floats, y: Floats) -> Floats:
    """Return the log of the probability that `p` gives to each outcome."""
    with np.errstate(divide="ignore"):
        return np.where(y == 1, np.log(p), np.log1p(-p))


def logits(beta: ArrayLike, X: ArrayLike) -> Floats:
    """Return X·beta, the log-odds of each row."""
    require_labels_of_columns(beta, "X", X)
    beta, X = finite(beta, "beta", ndim=1), finite(X, "X", ndim=2)
    if len(beta) != X.shape[1]:
        raise ModelError(f"beta has {len(beta)} entries, but X has {X.shape[1]} columns")
    return X @ beta


def signs(y: ArrayLike) -> Floats:
    """Return +1 where y is 1, and −1 where it is 0."""
    return 2 * outcomes(y) - 1


def _margins(beta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """Return each row's margin: the log-odds of the outcome that it really had."""
    require_same_labels(X=X, y=y)
    z, sign = logits(beta, X), signs(y)
    require_same_rows(X=z, y=sign)
    return sign * z
