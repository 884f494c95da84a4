"""Small least-squares problems."""

import numpy as np
from hypothesis import strategies as st

from logitlab.course.strategies import Inputs, generators


@st.composite
def regressions(draw: st.DrawFn, min_rows: int = 5, max_rows: int = 12) -> Inputs:
    """`X`, with an intercept and one to three correlated predictors, and a noisy `y`."""
    rows = draw(st.integers(min_rows, max_rows))
    rng = draw(generators())
    slopes = int(rng.integers(1, min(3, rows - 2) + 1))
    predictors = rng.normal(1, 1.5, (rows, slopes)) + rng.normal(0, 1, (rows, 1))
    X = np.column_stack([np.ones(rows), predictors.round(1)])
    y = X @ rng.normal(0, 2, slopes + 1) + rng.normal(0, 2, rows)
    return {"X": X, "y": y.round(1)}
