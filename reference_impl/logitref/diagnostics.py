"""How far the columns of a design matrix repeat one another."""

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import Floats, finite
from logitref.errors import ModelError
from logitref.whitening import whitener


def variance_inflation(X: ArrayLike) -> Floats:
    """Return 1 / (1 − R²) for each column but the intercept, regressed on all the others."""
    X = finite(X, "X", ndim=2)
    if not X.size or (X[:, 0] != 1).any():
        raise ModelError("the first column of X must be the intercept, which is all ones")
    # Entry j of the diagonal of (XᵀX)⁻¹ is one over column j's residual sum of squares.
    inverse_residual = np.sum(whitener(X) ** 2, axis=1)
    return np.asarray(len(X) * X.var(axis=0) * inverse_residual)[1:]
