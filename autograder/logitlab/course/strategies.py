"""Inputs for checks: Hypothesis strategies, and the assignment's data.

Hypothesis picks the sizes and a seed, and NumPy fills the arrays. Arrays drawn entry by entry come
out mostly constant or zero, and such cases hide the mistakes that we are looking for. Entries have
few decimals, so that a failing case can be checked by hand.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]
Inputs = dict[str, Any]


def cases(**strategies: st.SearchStrategy[Any]) -> st.SearchStrategy[Inputs]:
    """Combine one strategy for each input of a check, as in `cases(x=numbers(0, 1))`."""
    return st.fixed_dictionaries(strategies)


def generators() -> st.SearchStrategy[np.random.Generator]:
    """Draw seeded NumPy generators, from which to fill an input."""
    return st.integers(0, 2**32).map(np.random.default_rng)


def numbers(low: float, high: float, decimals: int = 2) -> st.SearchStrategy[float]:
    """Draw numbers evenly from `low` to `high`, rounded to `decimals`.

    Hypothesis's own floats would crowd around zero and the ends.
    """
    return generators().map(lambda rng: round(float(rng.uniform(low, high)), decimals))


@st.composite
def arrays(draw: st.DrawFn, low: float, high: float, decimals: int = 2, ndim: int = 1) -> Array:
    """Draw small arrays: 2 to 6 entries, or with more dimensions 2 or 3 along each."""
    shape = [draw(st.integers(2, 6 if ndim == 1 else 3)) for _ in range(ndim)]
    return draw(generators()).uniform(low, high, shape).round(decimals)


@cache
def dataset(checks_file: str, name: str) -> "pd.DataFrame":
    """Read a CSV file of the assignment's `data`, as in `dataset(__file__, "births.csv")`."""
    import pandas as pd

    return pd.read_csv(Path(checks_file).parents[1] / "data" / name)
