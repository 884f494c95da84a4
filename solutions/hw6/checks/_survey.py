"""One student's rows of the survey, and every model that can be fitted to them.

The handout's `own_rows` must pick the same rows: tests/course/test_own_data.py compares the two.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

import logitref
from logitlab.course.strategies import Array, dataset

TERMS = ("party", "sex", "age", "region", "household", "tv_hours")
N_TRAIN, N_TEST = 700, 300
ALPHA = 0.05
# Nearer than this is a tie: a student may be reading a rounded table.
SCORE_MARGIN, P_VALUE_MARGIN = 0.01, 0.0005

Terms = frozenset[str]
FULL = frozenset(TERMS)
SUBSETS = [frozenset(s) for size in range(len(TERMS) + 1) for s in combinations(TERMS, size)]


@cache
def _whole_survey() -> tuple[Array, Array, list[str]]:
    """X, y, and the term that each column of X belongs to."""
    survey = dataset(__file__, "survey.csv")
    X = logitref.design_matrix(survey, TERMS)
    return X.to_numpy(), survey["support"].to_numpy(), [name.split("[")[0] for name in X.columns]


def _columns(terms: Terms) -> list[int]:
    return [at for at, term in enumerate(_whole_survey()[2]) if at == 0 or term in terms]


def size(terms: Terms) -> int:
    """The number of coefficients, counting the intercept."""
    return len(_columns(terms))


def arrays(rows: Array, terms: Terms) -> tuple[Array, Array]:
    X, y, _ = _whole_survey()
    return X[rows][:, _columns(terms)], y[rows]


def predictions(terms: Terms, fitted_on: Array, rows: Array) -> tuple[Array, Array]:
    """The outcomes of `rows`, and their probabilities under the model."""
    beta = logitref.fit(*arrays(fitted_on, terms))
    X, y = arrays(rows, terms)
    # Not X @ beta, which may round equal rows differently and so break a tie in the AUC.
    return y, logitref.sigmoid((X * beta).sum(axis=1))


class Study:
    def __init__(self, student_id: str) -> None:
        """`student_id` is stripped and casefolded already."""
        rows = range(len(dataset(__file__, "survey.csv")))
        digests = [hashlib.sha256(f"{student_id}/{row}".encode()).digest() for row in rows]
        drawn = np.array(sorted(rows, key=digests.__getitem__))
        self.train, self.test = drawn[:N_TRAIN], drawn[N_TRAIN : N_TRAIN + N_TEST]
        self.llf = cache(self._llf)

    def _llf(self, terms: Terms) -> float:
        X, y = arrays(self.train, terms)
        return logitref.log_likelihood(logitref.fit(X, y), X, y)

    def lowest(self, per_coefficient: float, count: Callable[[Terms], int] = size) -> list[Terms]:
        """The subset with the lowest penalised score, then any that tie with it."""
        scores: dict[Terms, float] = {}
        for terms in reversed(SUBSETS):
            penalty = per_coefficient * count(terms)
            # No subset fits better than a model that holds it, so most need no fit at all.
            floor = max((-2 * self.llf(larger) for larger in scores if terms < larger), default=0)
            if floor + penalty <= min(scores.values(), default=np.inf) + SCORE_MARGIN:
                scores[terms] = -2 * self.llf(terms) + penalty
        ranked = sorted(scores, key=scores.__getitem__)
        return [terms for terms in ranked if scores[terms] <= scores[ranked[0]] + SCORE_MARGIN]

    def p_value(self, terms: Terms, term: str) -> float:
        reduced = terms - {term}
        return logitref.lr_test(self.llf(reduced), self.llf(terms), size(terms) - size(reduced))[1]


def eliminations(p_value: Callable[[Terms, str], float], terms: Terms = FULL) -> Iterator[Terms]:
    """Where backward elimination ends, then where it would if a near-tie went the other way."""
    p_values = {term: p_value(terms, term) for term in sorted(terms)}
    largest = max(p_values.values(), default=0)
    if largest < ALPHA:
        yield terms
    for term in sorted(p_values, key=p_values.__getitem__, reverse=True):
        if p_values[term] >= max(largest, ALPHA) - P_VALUE_MARGIN:
            yield from eliminations(p_value, terms - {term})
    if ALPHA <= largest < ALPHA + P_VALUE_MARGIN:
        yield terms


@lru_cache(maxsize=8)
def study_of(student_id: str) -> Study:
    return Study(student_id)
