"""The change of coordinates that makes columns orthonormal, whatever their units."""

import numpy as np

from logitref.arrays import Floats
from logitref.errors import CollinearityError, ModelError

# Past this condition number, rounding leaves the coefficients fewer than six digits.
MAX_CONDITION = 1e10


def whitener(X: Floats) -> Floats:
    """Return a (k, k) matrix T for which X·T has orthonormal columns. Then (XᵀX)⁻¹ = T·Tᵀ."""
    n, k = X.shape
    if k == 0:
        raise ModelError("X has no columns; it needs at least the intercept")
    if n < k:
        raise CollinearityError(f"the columns are collinear: there are {k}, but only {n} rows")
    triangle = np.linalg.qr(X, mode="r")
    # Each column is scaled first, so that its units cannot make it look collinear.
    scales = np.abs(triangle).max(axis=0)
    scales[scales == 0] = 1
    _, singular_values, axes = np.linalg.svd(triangle / scales)
    if singular_values[-1] <= singular_values[0] / MAX_CONDITION:
        involved = np.flatnonzero(np.abs(axes[-1]) > 1e-6).tolist()
        raise CollinearityError(
            f"the columns are collinear: a combination of columns {involved} (counting from 0) "
            "is zero on every row, so the coefficients are not unique; drop one of them"
        )
    return np.asarray(axes.T / singular_values / scales[:, None])
