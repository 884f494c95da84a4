"""Choose among terms. Every candidate is fitted on the rows complete for all the terms.

A categorical term enters or leaves with all its levels, and no model has an interaction without its
parts. An exact tie goes to the model met first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from logitref.arrays import probability
from logitref.errors import ModelError, SeparationError
from logitref.likelihood_ratio import compare_fits, reject
from logitref.models import Candidates

if TYPE_CHECKING:
    import pandas as pd

MAX_SUBSET_TERMS = 16  # 65,536 fits

Report: TypeAlias = Callable[[SeparationError], object]  # is told of each model that is skipped


class Step(NamedTuple):
    """A model on a stepwise path, with its AIC or BIC."""

    terms: tuple[str, ...]
    score: float


def subset_scores(
    data: pd.DataFrame,
    response: str,
    terms: Sequence[str],
    criterion: str,
    *,
    on_separation: Report | None = None,
) -> dict[frozenset[str], float]:
    """Return the "aic" or "bic" of every subset of `terms`, from the smallest subset up.

    A separated subset raises `SeparationError`. Given `on_separation`, such as `print`, it passes
    the error to that function instead, and leaves out the subset and all that contain it.
    """
    evaluate = _evaluator(Candidates(data, response, terms), criterion, on_separation)
    if len(terms) > MAX_SUBSET_TERMS:
        raise ModelError(
            f"{len(terms)} terms have too many subsets; give at most {MAX_SUBSET_TERMS}, "
            "or use stepwise"
        )
    subsets = (subset for size in range(len(terms) + 1) for subset in combinations(terms, size))
    return {frozenset(step.terms): step.score for step in evaluate(subsets)}


def best_subset(
    data: pd.DataFrame, response: str, terms: Sequence[str], criterion: str
) -> list[str]:
    """Return the subset of `terms` with the lowest "aic" or "bic"."""
    scores = subset_scores(data, response, terms, criterion)
    best = min(scores, key=lambda subset: scores[subset])
    return [term for term in terms if term in best]


def stepwise_path(
    data: pd.DataFrame,
    response: str,
    terms: Sequence[str],
    criterion: str,
    direction: str,
    *,
    on_separation: Report | None = None,
) -> list[Step]:
    """Return each model that `stepwise` moves to, from its start to its final choice.

    `on_separation` is as in `subset_scores`. A backward search has no use for it: if any of its
    models is separated, so is the full model, and it cannot start.
    """
    if direction not in ("forward", "backward"):
        raise ModelError(f'direction must be "forward" or "backward", not {direction!r}')
    report = on_separation if direction == "forward" else None
    evaluate = _evaluator(Candidates(data, response, terms), criterion, report)
    path = list(evaluate([() if direction == "forward" else terms]))
    while True:
        current = set(path[-1].terms)
        if direction == "forward":
            moves = [current | {term} for term in terms if term not in current]
        else:
            moves = [current - {term} for term in terms if term in current]
        best = min(evaluate(moves), key=lambda step: step.score, default=path[-1])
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
    """Return the p-value of every term still in the model, for each round of elimination.

    The rounds are those of `backward_elimination`. The parts of an interaction have no p-value
    while the interaction is in the model.
    """
    return _eliminate(data, response, terms, alpha)[0]


def backward_elimination(
    data: pd.DataFrame, response: str, terms: Sequence[str], alpha: float
) -> list[str]:
    """Drop the term with the largest likelihood-ratio p-value until all are below `alpha`."""
    return _eliminate(data, response, terms, alpha)[1]


def _eliminate(
    data: pd.DataFrame, response: str, terms: Sequence[str], alpha: float
) -> tuple[list[dict[str, float]], list[str]]:
    """Run backward elimination, and return each round's p-values and the terms that are left."""
    alpha = probability(alpha, "alpha")
    candidates = Candidates(data, response, terms)
    model, path = candidates.fit(terms), []
    while True:
        moves = {term: set(model.terms) - {term} for term in model.terms}
        without = {t: candidates.fit(rest) for t, rest in moves.items() if candidates.allows(rest)}
        p_values = {term: compare_fits(reduced, model)[2] for term, reduced in without.items()}
        path.append(p_values)
        if all(reject(p_value, alpha) for p_value in p_values.values()):
            return path, list(model.terms)
        model = without[max(p_values, key=p_values.__getitem__)]


def _evaluator(
    candidates: Candidates, criterion: str, on_separation: Report | None
) -> Callable[[Iterable[Collection[str]]], Iterator[Step]]:
    """Return a function that scores sets of terms, and skips those that may not be chosen."""
    if criterion not in ("aic", "bic"):
        raise ModelError(f'criterion must be "aic" or "bic", not {criterion!r}')
    separated: list[set[str]] = []  # more terms never cure separation

    def evaluate(models: Iterable[Collection[str]]) -> Iterator[Step]:
        for terms in models:
            if not candidates.allows(terms) or any(known.issubset(terms) for known in separated):
                continue
            try:
                model = candidates.fit(terms)
            except SeparationError as error:
                if on_separation is None or not terms:  # without terms, no model is left to try
                    raise
                separated.append(set(terms))
                on_separation(error)
            else:
                yield Step(model.terms, model.aic if criterion == "aic" else model.bic)

    return evaluate
