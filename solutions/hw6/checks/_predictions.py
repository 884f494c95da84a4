"""Outcomes with predicted probabilities, for the two scores."""

import numpy as np
from hypothesis import strategies as st

from logitlab.course.strategies import Array, Inputs, generators
from logitref.strategies import outcomes


def forecast(y: list[int], p: list[float]) -> dict[str, Array]:
    return {"y": np.array(y), "p": np.array(p, float)}


@st.composite
def forecasts(draw: st.DrawFn, min_size: int = 3, max_size: int = 12) -> Inputs:
    """No two probabilities are equal, and none is 0 or 1."""
    y = draw(outcomes(min_size, max_size))
    steps = 100 if len(y) < 50 else 1000
    return {"y": y, "p": draw(generators()).choice(np.arange(1, steps), len(y), False) / steps}
