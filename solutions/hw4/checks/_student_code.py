"""What the mistakes of both searches are built from."""

from typing import Any

import numpy as np


def _columns(values: Any) -> Any:
    if values.dtype.kind in "fi":
        return values.to_numpy(float)
    labels = values.to_numpy(str)
    return labels[:, None] == np.unique(labels)[1:]


def _fit(rows: Any, response: str, subset: list[str]) -> tuple[float, int, int]:
    """The log-likelihood, k and n, by Newton's method: ten times as quick as a formula."""
    X = np.column_stack([np.ones(len(rows)), *(_columns(rows[term]) for term in subset)])
    y, z = rows[response].to_numpy(float), np.zeros(len(rows))
    for _ in range(10):
        p = (1 + np.tanh(z / 2)) / 2
        z += X @ np.linalg.lstsq((X.T * p * (1 - p)) @ X, X.T @ (y - p), rcond=1e-14)[0]
    return float(y @ z - np.logaddexp(0, z).sum()), X.shape[1], len(y)


def scorer(data: Any, response: str, terms: list[str], criterion: str, slip: str) -> Any:
    """A function from a subset to its score, right but for the named slip."""
    shared = data.dropna(subset=None if slip == "any gap" else [response, *terms])

    def score(subset: list[str]) -> float:
        rows = data.dropna(subset=[response, *subset]) if slip == "own rows" else shared
        llf, k, n = _fit(rows, response, subset)
        k = 1 + len(subset) if slip == "terms counted" else k
        n = len(data) if slip == "n of the table" else n
        used = {"always aic": "aic", "always bic": "bic"}.get(slip, criterion)
        price = 0 if slip == "no penalty" else 2 if used == "aic" else np.log(n)
        return float(price * k - (llf if slip == "halved" else 2 * llf))

    return score
