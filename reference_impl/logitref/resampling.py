"""The bootstrap: how much a statistic varies when the rows are drawn again."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import (
    Floats,
    confidence_level,
    finite,
    generator,
    numbers,
    rows_and_outcomes,
    whole_number,
)
from logitref.errors import ModelError
from logitref.labels import require_same_labels


def bootstrap(
    X: ArrayLike,
    y: ArrayLike,
    statistic: Callable[[Floats, Floats], ArrayLike],
    count: int,
    rng: np.random.Generator,
) -> Floats:
    """Return `statistic(X, y)` for each of `count` resamples of the rows, with replacement.

    The result has a row for each resample. One on which `statistic` fails is not skipped, since
    that would bias the rest: its error is raised.
    """
    (X, y), rng = rows_and_outcomes(X, y), generator(rng)
    draws = (rng.choice(len(y), len(y)) for _ in range(whole_number(count, "count", minimum=1)))
    results = [statistic(X[rows], y[rows]) for rows in draws]
    for result in results:
        if np.shape(result) != np.shape(results[0]):
            raise ModelError("the statistic must give as many numbers on every resample")
        require_same_labels(**{"one resample's statistic": results[0], "another's": result})
    return numbers(np.array(results), "the statistic")


def percentile_interval(values: ArrayLike, level: float = 0.95) -> tuple[float, float]:
    """Return the interpolated quantiles that leave (1 − level) / 2 of the values on each side."""
    values = finite(values, "values", ndim=1)
    if not values.size:
        raise ModelError("there are no values")
    level = confidence_level(level)
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)
