"""The change of coordinates that makes columns orthonormal, whatever their units."""

import numpy as np

from logitref.arrays import Floats
from logitref.errors import CollinearityError, ModelError

# Past this condition number, rounding leaves the coefficients fewer than six digits.
MAX_CONDITION = 1e10


def whitener(X: Floats) -> Floats:
    """A (k, k) matrix T for which X·T has orthonormal columns, so that (XᵀX)⁻¹ = T·Tᵀ."""
    n, k = X.shape
    if k == 0:
        raise ModelError("X has no columns; it needs at least the intercept")
    if n < k:
        raise CollinearityError(f"the columns are collinear: there are {k}, but only {n} rows")
    triangle = np.linalg.qr(X, mode="r")
    units = np.abs(triangle).max(axis=0)
    units[units == 0] = 1
    _, lengths, axes = np.linalg.svd(triangle / units)
    if lengths[-1] <= lengths[0] / MAX_CONDITION:
        involved = np.flatnonzero(np.abs(axes[-1]) > 1e-6).tolist()
        raise CollinearityError(
            f"the columns are collinear: a combination of columns {involved} (counting from 0) "
            "is zero on every row, so the coefficients are not unique; drop one of them"
        )
    return np.asarray(axes.T / lengths / units[:, None])
