"""hw1: Likelihood."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special


def as_outcomes(y: ArrayLike) -> pd.Series:
    """y as a Series, checked to be non-empty and to hold only 0s and 1s."""
    outcomes = pd.Series(np.asarray(y), name="y")
    if outcomes.empty or not outcomes.isin([0, 1]).all():
        raise ValueError("y must be a non-empty sequence of 0s and 1s")
    return outcomes


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    """The probability whose log-odds is z, elementwise."""
    return np.exp(-np.logaddexp(0.0, -np.asarray(z, dtype=float)))


def logit(p: float | np.ndarray) -> float | np.ndarray:
    """The log-odds of p, elementwise, for 0 < p < 1."""
    p = np.asarray(p, dtype=float)
    if not np.all((p > 0) & (p < 1)):
        raise ValueError("p must lie strictly between 0 and 1")
    return np.log(p) - np.log1p(-p)


def bernoulli_log_likelihood(p: float, y: ArrayLike) -> float:
    """The log-likelihood of the outcomes y at one shared p in [0, 1]."""
    if not 0 <= p <= 1:
        raise ValueError("p must lie in [0, 1]")
    counts = as_outcomes(y).value_counts().reindex([0, 1], fill_value=0)
    return special.xlogy(counts.loc[1], p) + special.xlog1py(counts.loc[0], -p)


def bernoulli_mle(y: ArrayLike) -> float:
    """The p under which the outcomes y are most probable."""
    return as_outcomes(y).mean()


def log_likelihood(beta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The logistic model's log-likelihood."""
    if np.shape(X) != (len(y), len(beta)):
        raise ValueError("X needs one row per outcome and one column per coefficient")
    return (
        as_outcomes(y)
        .to_frame()
        .assign(z=np.asarray(X) @ np.asarray(beta))
        .pipe(lambda rows: rows["z"].where(rows["y"].eq(1), -rows["z"]))
        .pipe(special.log_expit)
        .sum()
    )


why_logs = "c"
reading_likelihood = ["a", "d"]
independence = ["b", "d"]
