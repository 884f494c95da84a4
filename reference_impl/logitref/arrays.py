"""Turn arguments into float arrays, and raise `ModelError` for a wrong shape or domain.

A parameter `name` is what the error's message calls the argument.
"""

from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitref.errors import ModelError, ResponseError
from logitref.labels import require_same_labels

Floats: TypeAlias = NDArray[np.float64]


def numbers(values: ArrayLike, name: str) -> Floats:
    """Return `values` as floats of any shape. Infinities are allowed, but not missing values."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ModelError(f"{name} must hold numbers: {error}") from error
    if np.isnan(array).any():
        raise ModelError(f"{name} has missing values (NaN)")
    return array


def finite(values: ArrayLike, name: str, ndim: int) -> Floats:
    """Return `values` as finite floats with `ndim` dimensions."""
    array = numbers(values, name)
    if array.ndim != ndim:
        raise ModelError(f"{name} must be {ndim}-dimensional, but has shape {array.shape}")
    if np.isinf(array).any():
        raise ModelError(f"{name} must be finite")
    return array


def probabilities(values: ArrayLike, name: str) -> Floats:
    """Return `values` as floats in [0, 1], of any shape."""
    array = numbers(values, name)
    if ((array < 0) | (array > 1)).any():
        raise ModelError(f"{name} must lie in [0, 1]")
    return array


def probability(value: float, name: str) -> float:
    """Return `value` as a single float in [0, 1]."""
    return float(probabilities(finite(value, name, ndim=0), name))


def confidence_level(level: float) -> float:
    """Return `level` as a single float strictly between 0 and 1."""
    if not 0 < finite(level, "level", ndim=0) < 1:
        raise ModelError(f"level must lie strictly between 0 and 1, such as 0.95, not {level}")
    return float(level)


def outcomes(y: ArrayLike) -> Floats:
    """Return `y` as a vector of zeros and ones, which must not be empty."""
    try:
        array = finite(y, "the response", ndim=1)
    except ModelError as error:
        raise ResponseError(f"{error}; give one 0 or 1 for each row") from error
    others = array[(array != 0) & (array != 1)]
    if others.size:
        raise ResponseError(f"the response must be 0 or 1, but holds {others[0]:g}")
    if not array.size:
        raise ModelError("there are no rows")
    return array


def whole_number(value: float, name: str, minimum: int) -> int:
    """Return `value` as an int of at least `minimum`."""
    number = float(finite(value, name, ndim=0))
    if number < minimum or not number.is_integer():
        raise ModelError(f"{name} must be a whole number of at least {minimum}, not {value}")
    return int(number)


def require_same_rows(**arrays: Floats) -> None:
    """Refuse arrays of different lengths, which NumPy might broadcast in silence."""
    if len({len(array) for array in arrays.values()}) > 1:
        counts = ", ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ModelError(f"the numbers of rows differ: {counts}")


def rows_and_outcomes(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return `X` as a matrix, and `y` as a 0 or 1 for each of its rows."""
    require_same_labels(X=X, y=y)
    X, y = finite(X, "X", ndim=2), outcomes(y)
    require_same_rows(X=X, y=y)
    return X, y


def outcomes_and_predictions(y: ArrayLike, p: ArrayLike) -> tuple[Floats, Floats]:
    """Return `y` as a 0 or 1 for each row, and `p` as a probability for each."""
    require_same_labels(y=y, p=p)
    y, p = outcomes(y), probabilities(finite(p, "p", ndim=1), "p")
    require_same_rows(y=y, p=p)
    return y, p


def generator(rng: object) -> np.random.Generator:
    """Return `rng`, after checking that it is a source of random numbers and not a seed."""
    if not isinstance(rng, np.random.Generator | np.random.RandomState):
        raise ModelError(f"rng must be a Generator, such as np.random.default_rng(0), not {rng!r}")
    return cast(np.random.Generator, rng)


def float_or_array(values: NDArray[Any]) -> float | Floats:
    """Return a Python float if the array has no dimensions, and otherwise the array."""
    return float(values) if values.ndim == 0 else values
