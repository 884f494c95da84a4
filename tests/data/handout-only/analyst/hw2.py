"""hw2: Fitting by gradient ascent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, stats
from scipy.special import expit


@dataclass(frozen=True)
class NewtonSettings:
    tolerance: float = 1e-8
    max_steps: int = 100


def encode(column: pd.Series) -> pd.DataFrame:
    """The design columns for one term."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_frame()
    return (
        column.astype(pd.CategoricalDtype(sorted(column.unique())))
        .pipe(pd.get_dummies, drop_first=True, dtype=int)
        .rename(columns=lambda level: f"{column.name}[T.{level}]")
    )


def design_matrix(data: pd.DataFrame, terms: list[str]) -> pd.DataFrame:
    """A DataFrame with the index of data: Intercept, then the columns for each term."""
    if unknown := set(terms) - set(data.columns):
        raise KeyError(f"not in the data: {sorted(unknown)}")
    rows = data.reset_index(drop=True)
    blocks = [pd.Series(1.0, index=rows.index, name="Intercept")]
    blocks += [encode(rows[term]) for term in terms]
    return pd.concat(blocks, axis="columns").set_axis(data.index)


def gradient(beta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The (k,) gradient of the log-likelihood."""
    if X.shape != (len(y), len(beta)):
        raise ValueError("X needs one row per outcome and one column per coefficient")
    return X.T @ (y - expit(X @ beta))


def gradient_ascent(X: np.ndarray, y: np.ndarray, step: float, n_steps: int) -> np.ndarray:
    """The (k,) coefficients after exactly n_steps steps from zeros."""
    if step <= 0 or n_steps < 0:
        raise ValueError("step must be positive, and n_steps at least 0")
    beta = np.zeros(X.shape[1])
    for _ in range(n_steps):
        beta = beta + step * gradient(beta, X, y)
    return beta


def information(beta: np.ndarray, X: np.ndarray) -> pd.DataFrame:
    """The observed information at beta."""
    design = pd.DataFrame(X)
    weights = design.dot(beta).pipe(lambda z: expit(z) * expit(-z))
    return design.mul(weights, axis="index").T.dot(design)


def fit(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The (k,) maximum likelihood estimate, by Newton's method."""
    if not pd.DataFrame(X).iloc[:, 0].eq(1).all():
        raise ValueError("the first column of X must be all ones")
    settings = NewtonSettings()
    beta = np.zeros(X.shape[1])
    for _ in range(settings.max_steps):
        move = linalg.cho_solve(linalg.cho_factor(information(beta, X)), gradient(beta, X, y))
        beta = beta + move
        if np.abs(move).max() < settings.tolerance:
            return beta
    raise RuntimeError("Newton's method did not converge: are the data separated?")


def standard_errors(beta: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The (k,) standard errors, from the information at beta."""
    return information(beta, X).pipe(np.linalg.inv).diagonal() ** 0.5


def pseudo_r2(llf: float, y: np.ndarray) -> float:
    """McFadden's pseudo-R2 of a model with log-likelihood llf on y."""
    counts = pd.Series(y).value_counts()
    if len(counts) != 2:
        raise ValueError("y must hold both outcomes")
    return 1 + llf / (counts.sum() * stats.entropy(counts))


effect_of_units = ["b", "c", "e"]
copied_rows = "a"
spotting_separation = "d"
