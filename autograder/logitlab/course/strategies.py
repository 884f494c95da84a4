"""Input domains that several exercises share.

Hypothesis picks the sizes and a seed, and NumPy fills the arrays. Arrays drawn entry by entry come
out mostly constant or zero, and such cases hide the mistakes that we are looking for. Entries have
few decimals, so that a failing case can be checked by hand.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from logitlab import paths
from logitlab.authoring import Labelled

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]
Inputs = dict[str, Any]


def cases(**strategies: st.SearchStrategy[Any]) -> st.SearchStrategy[Inputs]:
    return st.fixed_dictionaries(strategies)


def generators() -> st.SearchStrategy[np.random.Generator]:
    return st.integers(0, 2**32).map(np.random.default_rng)


def numbers(low: float, high: float, decimals: int = 2) -> st.SearchStrategy[float]:
    """Spread evenly, where Hypothesis's own floats would crowd around zero and the ends."""
    return generators().map(lambda rng: round(float(rng.uniform(low, high)), decimals))


@st.composite
def arrays(draw: st.DrawFn, low: float, high: float, decimals: int = 2, ndim: int = 1) -> Array:
    shape = [draw(st.integers(2, 6 if ndim == 1 else 3)) for _ in range(ndim)]
    return draw(generators()).uniform(low, high, shape).round(decimals)


@st.composite
def outcomes(draw: st.DrawFn, min_size: int = 3, max_size: int = 20) -> Array:
    """Zeros and ones, with at least one of each."""
    size = draw(st.integers(min_size, max_size))
    rng = draw(generators())
    return rng.permutation(np.arange(size) < rng.integers(1, size)).astype(int)


@st.composite
def logistic_models(
    draw: st.DrawFn, min_rows: int = 3, max_rows: int = 10, logits: tuple[float, float] = (1, 8)
) -> Inputs:
    """`beta`, `X` and `y`, with the largest |logit| within `logits`. X is never square."""
    y = draw(outcomes(min_rows, max_rows))
    rng = draw(generators())
    slopes = int(rng.integers(1, min(3, len(y) - 2) + 1))
    X = np.column_stack([np.ones(len(y)), rng.normal(0, 1.5, (len(y), slopes)).round(1)])
    direction = rng.normal(size=slopes + 1)
    beta = direction * rng.uniform(*logits) / np.abs(X @ direction).max()
    return {"beta": beta.round(2), "X": X, "y": y}


@cache
def dataset(name: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(paths.MASTERS / "data" / f"{name}.csv")


def whole_dataset(name: str) -> Labelled:
    """A data file as an argument. Feedback shows the line that reads it."""
    return Labelled(dataset(name), f'pd.read_csv("data/{name}.csv")')
