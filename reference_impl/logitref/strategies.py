"""Hypothesis strategies for small logistic models, with entries that are easy to check by hand."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

_GENERATORS = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def outcomes(draw: st.DrawFn, min_size: int = 3, max_size: int = 20) -> NDArray[Any]:
    """Draw a vector of zeros and ones, with at least one of each."""
    size = draw(st.integers(min_size, max_size))
    rng = draw(_GENERATORS)
    return rng.permutation(np.arange(size) < rng.integers(1, size)).astype(int)


@st.composite
def logistic_models(
    draw: st.DrawFn, min_rows: int = 3, max_rows: int = 10, logits: tuple[float, float] = (1, 8)
) -> dict[str, Any]:
    """Draw `beta`, `X` and `y`, with the largest |logit| within `logits`. X is never square."""
    y = draw(outcomes(min_rows, max_rows))
    rng = draw(_GENERATORS)
    slopes = int(rng.integers(1, min(3, len(y) - 2) + 1))
    X = np.column_stack([np.ones(len(y)), rng.normal(0, 1.5, (len(y), slopes)).round(1)])
    direction = rng.normal(size=slopes + 1)
    beta = direction * rng.uniform(*logits) / np.abs(X @ direction).max()
    return {"beta": beta.round(2), "X": X, "y": y}
