"""Tables for `compare_models`: small enough to paste, and tame enough for any fitting routine."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import logitref
from logitlab.authoring import assume
from logitlab.course.strategies import Inputs, generators

ROWS = 30  # with five columns, as much as feedback will print
MAX_LOGIT = 4  # far from separation, where routines would disagree
RESPONSES = ["y", "passed", "cured", "bought"]
NUMERIC = ["x", "dose", "score", "hours", "visits", "rank"]
TEXT = ["site", "group", "region"]
LEVELS = ["north", "east", "south", "west"]


def comparison(data: object, reduced: list[str], full: list[str], response: str = "y") -> Inputs:
    return {"data": data, "response": response, "reduced": reduced, "full": full}


def tiny(
    reduced: list[str], full: list[str], index: range | None = None, **columns: list[Any]
) -> Inputs:
    return comparison(pd.DataFrame(columns, index=index), reduced, full)


def studies(
    *,
    text: int = 0,
    kept: Sequence[int] = (1, 2),
    gaps: str = "",
    relabel: bool = False,
) -> st.SearchStrategy[Inputs]:
    """Three terms, `text` of them categorical, and a spare column. The reduced model has one of the
    counts in `kept`. `gaps` is "used" or "spare", for the columns with missing values."""

    def tame_study(rng: np.random.Generator) -> Inputs:
        while True:
            inputs = _study(rng, text, int(rng.choice(kept)), gaps, relabel)
            with suppress(ValueError):
                _require_tame(**inputs)
                return inputs

    return generators().map(tame_study)


def _study(rng: np.random.Generator, text: int, kept: int, gaps: str, relabel: bool) -> Inputs:
    response = str(rng.choice(RESPONSES))
    spare, *numeric = rng.permutation(NUMERIC)[: 4 - text].tolist()
    columns: dict[str, Any] = {response: rng.integers(0, 2, ROWS)}
    for name in [spare, *numeric]:
        whole = name in ("visits", "rank")
        columns[name] = rng.integers(0, 6, ROWS) if whole else rng.normal(2, 2, ROWS).round(1)
    categorical = rng.permutation(TEXT)[:text].tolist()
    for name in categorical:
        columns[name] = rng.permutation(np.resize(LEVELS[: rng.integers(3, 5)], ROWS)).tolist()
    data = pd.DataFrame(columns)[rng.permutation(list(columns)).tolist()]
    full = rng.permutation(numeric + categorical).tolist()
    for name in {"": [], "used": [response, *full], "spare": [spare]}[gaps]:
        data[name] = data[name].mask(data.index.isin(rng.choice(ROWS, 2)))
    if relabel:
        data.index = pd.Index(rng.choice(2 * ROWS, ROWS, replace=False))
    return comparison(data, rng.permutation(full)[:kept].tolist(), full, response)


def _require_tame(data: pd.DataFrame, response: str, reduced: list[str], full: list[str]) -> None:
    assume(logitref.compare_models(data, response, reduced, full)[0] > 0.3)
    # Also on the rows that a mistaken answer would use, so that it is recognised by any route.
    for rows in (data, data.dropna()):
        for terms in (reduced, full):
            X = logitref.design_matrix(rows.dropna(subset=[response, *terms]), terms).to_numpy()
            beta = logitref.fit_terms(rows, response, terms).coefficients
            assume(np.abs(X @ beta).max() < MAX_LOGIT)
