"""Folds, precision and probabilities when one outcome is much rarer than the other."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logitref.arrays import (
    Floats,
    float_or_array,
    generator,
    outcomes,
    probabilities,
    probability,
    whole_number,
)
from logitref.errors import ModelError
from logitref.labels import with_labels
from logitref.likelihood import logit, sigmoid


def stratified_folds(y: ArrayLike, k: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Return a random fold from 0 to k − 1 for each row.

    The folds' numbers of ones differ by at most one, and so do their zeros and their sizes.
    """
    classes, k = outcomes(y), whole_number(k, "k", minimum=2)
    if k > len(classes):
        raise ModelError(f"{len(classes)} rows cannot fill {k} folds")
    # Line up the shuffled zeros and then the shuffled ones, and give them to the folds in turn.
    queue = np.lexsort([generator(rng).permutation(len(classes)), classes])
    folds: NDArray[np.int64] = with_labels(np.argsort(queue) % k, y)
    return folds


def precision_at(sensitivity: float, specificity: float, prevalence: float) -> float:
    """Return the share of positive calls that are right, if `prevalence` of the rows are ones."""
    prevalence = probability(prevalence, "prevalence")
    true_positives = probability(sensitivity, "sensitivity") * prevalence
    false_positives = (1 - probability(specificity, "specificity")) * (1 - prevalence)
    if true_positives + false_positives == 0:
        raise ModelError("precision is undefined when no row is called positive")
    return true_positives / (true_positives + false_positives)


def corrected_probabilities(
    p: ArrayLike, sample_share: float, population_share: float
) -> float | Floats:
    """Convert p from a sample with one share of ones to a population with another share.

    It assumes that the sample's rows were kept, copied or weighted by their outcome alone.
    """
    in_sample = _log_odds(sample_share, "sample_share")
    in_population = _log_odds(population_share, "population_share")
    corrected = np.asarray(sigmoid(logit(probabilities(p, "p")) + (in_population - in_sample)))
    return float_or_array(with_labels(corrected, p))


def _log_odds(share: float, name: str) -> float:
    if probability(share, name) in (0, 1):
        raise ModelError(f"{name} must lie strictly between 0 and 1, but is {share}")
    return logit(float(share))
