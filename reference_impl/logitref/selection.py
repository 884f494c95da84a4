"""Choosing terms. Every candidate is fitted on the rows complete for all the terms.

A categorical term moves whole. An exact tie goes to the model met first.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from logitref.arrays import finite, probability, whole_number
from logitref.errors import ModelError
from logitref.likelihood_ratio import compare_fits, reject
from logitref.models import Candidates

if TYPE_CHECKING:
    import pandas as pd

MAX_SUBSET_TERMS = 16  # 65,536 fits


class Step(NamedTuple):
    """A model on a stepwise path, with its AIC or BIC."""

    terms: tuple[str, ...]
    score: float


def aic(llf: float, k: int) -> float:
    """−2·llf + 2k, where k counts every coefficient."""
    return -2 * float(finite(llf, "llf", ndim=0)) + 2 * whole_number(k, "k", minimum=0)


def bic(llf: float, k: int, n: int) -> float:
    """−2·llf + k·ln n, where k counts every coefficient and n the rows."""
    penalty = whole_number(k, "k", minimum=0) * math.log(whole_number(n, "n", minimum=1))
    return -2 * float(finite(llf, "llf", ndim=0)) + penalty


def subset_scores(
    data: pd.DataFrame, response: str, terms: Sequence[str], criterion: str
) -> dict[frozenset[str], float]:
    """The "aic" or "bic" of every subset of `terms`, from the smallest subset up."""
    evaluate = _evaluator(Candidates(data, response, terms), criterion)
    if len(terms) > MAX_SUBSET_TERMS:
        raise ModelError(
            f"{len(terms)} terms have too many subsets; give at most {MAX_SUBSET_TERMS}, "
            "or use stepwise"
        )
    return {
        frozenset(subset): evaluate(subset).score
        for size in range(len(terms) + 1)
        for subset in combinations(terms, size)
    }


def best_subset(
    data: pd.DataFrame, response: str, terms: Sequence[str], criterion: str
) -> list[str]:
    """The subset of `terms` with the lowest "aic" or "bic"."""
    scores = subset_scores(data, response, terms, criterion)
    best = min(scores, key=lambda subset: scores[subset])
    return [term for term in terms if term in best]


def stepwise_path(
    data: pd.DataFrame, response: str, terms: Sequence[str], criterion: str, direction: str
) -> list[Step]:
    """Each model that `stepwise` stands on, from its start to its choice."""
    if direction not in ("forward", "backward"):
        raise ModelError(f'direction must be "forward" or "backward", not {direction!r}')
    evaluate = _evaluator(Candidates(data, response, terms), criterion)
    path = [evaluate(() if direction == "forward" else terms)]
    while True:
        current = set(path[-1].terms)
        if direction == "forward":
            moves = [current | {term} for term in terms if term not in current]
        else:
            moves = [current - {term} for term in terms if term in current]
        best = min(map(evaluate, moves), key=lambda step: step.score, default=path[-1])
        if best.score >= path[-1].score:
            return path
        path.append(best)


def stepwise(
    data: pd.DataFrame, response: str, terms: Sequence[str], criterion: str, direction: str
) -> list[str]:
    """Add ("forward") or drop ("backward") the best single term while that lowers the score."""
    return list(stepwise_path(data, response, terms, criterion, direction)[-1].terms)


def elimination_path(
    data: pd.DataFrame, response: str, terms: Sequence[str], alpha: float
) -> list[dict[str, float]]:
    """For each round of `backward_elimination`, the p-value of every term still in the model."""
    alpha = probability(alpha, "alpha")
    candidates = Candidates(data, response, terms)
    model, path = candidates.fit(terms), []
    while True:
        without = {term: candidates.fit(set(model.terms) - {term}) for term in model.terms}
        p_values = {term: compare_fits(without[term], model)[2] for term in model.terms}
        path.append(p_values)
        if all(reject(p_value, alpha) for p_value in p_values.values()):
            return path
        model = without[max(p_values, key=p_values.__getitem__)]


def backward_elimination(
    data: pd.DataFrame, response: str, terms: Sequence[str], alpha: float
) -> list[str]:
    """Drop the term with the largest likelihood-ratio p-value until all are below `alpha`."""
    return list(elimination_path(data, response, terms, alpha)[-1])


def _evaluator(candidates: Candidates, criterion: str) -> Callable[[Collection[str]], Step]:
    """A function that fits some of the terms and scores the fit."""
    if criterion not in ("aic", "bic"):
        raise ModelError(f'criterion must be "aic" or "bic", not {criterion!r}')

    def evaluate(terms: Collection[str]) -> Step:
        model = candidates.fit(terms)
        score = aic(model.llf, model.k) if criterion == "aic" else bic(model.llf, model.k, model.n)
        return Step(model.terms, score)

    return evaluate
