"""Predicting each row from a model that was chosen and fitted without it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitref.arrays import Floats, finite, generator, outcomes, require_same_rows, whole_number
from logitref.errors import ModelError
from logitref.labels import require_order_of_names, require_same_labels, with_labels
from logitref.likelihood import logits, sigmoid

# Takes the training part of X and y. It returns coefficients, or the positions of columns.
Rule: TypeAlias = Callable[[Floats, Floats], ArrayLike]


def fold_labels(n: int, k: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Return a random fold from 0 to k − 1 for each of n rows. Sizes differ by at most one."""
    n, k = whole_number(n, "n", minimum=2), whole_number(k, "k", minimum=2)
    if k > n:
        raise ModelError(f"{n} rows cannot fill {k} folds")
    return generator(rng).permutation(np.resize(np.arange(k), n))


def cv_predictions(X: ArrayLike, y: ArrayLike, folds: ArrayLike, fit: Rule) -> Floats:
    """Return each row's probability, from the coefficients that `fit` gives on the other folds.

    `log_loss(y, cv_predictions(X, y, folds, fit))` is the cross-validated log loss.
    """
    return cv_with_selection(X, y, folds, lambda rows, _: np.arange(rows.shape[1]), fit)


def cv_with_selection(
    X: ArrayLike, y: ArrayLike, folds: ArrayLike, select: Rule, fit: Rule
) -> Floats:
    """Return `cv_predictions`, but on the columns that `select` picks from each training part."""
    require_same_labels(X=X, y=y, folds=folds)
    given, names = (X, y, folds), getattr(X, "columns", None)
    X, y, folds = finite(X, "X", ndim=2), outcomes(y), finite(folds, "folds", ndim=1)
    require_same_rows(X=X, y=y, folds=folds)
    labels = np.unique(folds)
    if len(labels) < 2:
        raise ModelError("cross-validation needs at least two folds")
    z = np.empty(len(y))
    for label in labels:
        scored, training = folds == label, folds != label
        kept = _positions(select(X[training], y[training]), X.shape[1])
        beta = fit(X[training][:, kept], y[training])
        if names is not None:
            require_order_of_names(beta, names[kept])
        z[scored] = logits(beta, X[scored][:, kept])
    probabilities: Floats = with_labels(sigmoid(z), *given)
    return probabilities


def _positions(selected: ArrayLike, width: int) -> NDArray[np.intp]:
    """Return what `select` gave, after checking that it is distinct positions below `width`."""
    positions = np.asarray(selected)
    if positions.ndim != 1 or not positions.size or positions.dtype.kind not in "iu":
        raise ModelError(f"select must return a list of column positions, not {selected!r}")
    if len(set(positions.tolist()) & set(range(width))) < len(positions):
        raise ModelError(
            f"select must return distinct positions from 0 to {width - 1}, not {positions.tolist()}"
        )
    return positions.astype(np.intp)
