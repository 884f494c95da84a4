"""Judging predictions on rows that the model has not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from logitref.arrays import generator, outcomes_and_predictions, probability
from logitref.errors import ModelError
from logitref.likelihood import log_probabilities

if TYPE_CHECKING:
    import pandas as pd


def train_test_split(
    data: pd.DataFrame, test_fraction: float, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return (train, test), with round(n·test_fraction) random rows in test. Both keep labels."""
    n_test = round(len(data) * probability(test_fraction, "test_fraction"))
    in_test = generator(rng).permutation(len(data)) < n_test
    return data.loc[~in_test], data.loc[in_test]


def log_loss(y: ArrayLike, p: ArrayLike) -> float:
    """Return the mean of −log P(y), which is infinite if an outcome had probability 0."""
    y, p = outcomes_and_predictions(y, p)
    return abs(float(log_probabilities(p, y).mean()))


def auc(y: ArrayLike, p: ArrayLike) -> float:
    """Return the chance that a random 1 has a higher p than a random 0, a tie counting half."""
    y, p = outcomes_and_predictions(y, p)
    ones, zeros = p[y == 1], np.sort(p[y == 0])
    if not (ones.size and zeros.size):
        raise ModelError("AUC is undefined when the response is constant")
    beaten = np.searchsorted(zeros, ones, side="left").sum()
    beaten_or_tied = np.searchsorted(zeros, ones, side="right").sum()
    return float((beaten + beaten_or_tied) / (2 * ones.size * zeros.size))
