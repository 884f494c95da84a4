from typing import Any

import numpy as np
from hypothesis import strategies as st

from logitlab.authoring import Claim, Function, Student, assume, equal, measure
from logitlab.course.strategies import Array, Inputs, generators
from logitref.decisions import confusion_matrix

from ._predictions import predictions, random_predictions

exercise = Function(
    reference=confusion_matrix,
    seconds=2,
    hints=[
        "Ask two questions of each row: what was its outcome, and what do we call it? The first "
        "answer picks the row of the matrix, and the second picks the column.",
        "A false positive has y equal to 0 and p at least the threshold. The other three cells "
        "change one of those conditions, or both.",
        "Compare p with the threshold to get an array of True and False. Combine two conditions "
        "with &, each in its own brackets, and count with np.sum. Do that four times.",
    ],
)


def calls(y: list[int], p: list[float], threshold: float) -> Inputs:
    return {**predictions(y, p), "threshold": threshold}


@st.composite
def clear_calls(draw: st.DrawFn) -> Inputs:
    rng = draw(generators())
    rows = random_predictions(rng, int(rng.integers(8, 17)))
    return {**rows, "threshold": int(rng.integers(4, 17)) / 20}


@st.composite
def borderline_calls(draw: st.DrawFn) -> Inputs:
    inputs = draw(clear_calls())
    return {**inputs, "threshold": float(np.sort(inputs["p"])[len(inputs["p"]) // 2])}


def assume_ordinary(y: Array, p: Array, threshold: float) -> Array:
    """The right matrix, if both outcomes and both calls occur, and no p is on the threshold."""
    counts = confusion_matrix(y, p, threshold)
    assume(counts.sum(axis=0).all() and counts.sum(axis=1).all() and threshold not in p)
    return counts


@measure
def in_order(counts: Array) -> Any:
    """the entries of {0}, from the smallest to the largest"""
    return np.sort(np.ravel(counts))


@measure
def in_order_of(counts: Array, guide: Array) -> Any:
    """the entries of {0}, in the order that sorts the entries of {1}"""
    places = np.argsort(np.ravel(guide), kind="stable")
    return np.ravel(counts)[places] if np.shape(counts) == np.shape(guide) else counts


def has_the_counts(f: Student, y: Array, p: Array, threshold: float) -> Claim:
    """In any layout, so that a wrong layout costs only its own check."""
    yours = f(y, p, threshold)
    return equal(in_order(yours), np.sort(yours.expected.ravel()))


FOUR_ROWS = calls([0, 0, 0, 1], [0.1, 0.4, 0.7, 0.9], 0.3)
TEN_ROWS = calls(
    [0, 0, 0, 0, 1, 0, 0, 1, 1, 1], [0.1, 0.1, 0.2, 0.2, 0.2, 0.3, 0.6, 0.4, 0.8, 0.9], 0.25
)


@exercise.check(
    points=0.75,
    cases=clear_calls(),
    count=20,
    examples=[FOUR_ROWS, TEN_ROWS],
    always=[{**random_predictions(np.random.default_rng(1), 600), "threshold": 0.2}],
)
def four_counts(f: Student, y: Array, p: Array, threshold: float) -> Claim:
    """counts the four kinds of row"""
    assume_ordinary(y, p, threshold)
    return has_the_counts(f, y, p, threshold)


@exercise.check(points=1.25, cases=clear_calls(), count=15, examples=[FOUR_ROWS, TEN_ROWS])
def layout(f: Student, y: Array, p: Array, threshold: float) -> Claim:
    """lays them out as [[TN, FP], [FN, TP]]"""
    return equal(f(y, p, threshold), assume_ordinary(y, p, threshold))


@exercise.check(
    points=0.25,
    cases=borderline_calls(),
    count=7,
    examples=[calls([0, 0, 1, 1, 1], [0.2, 0.7, 0.5, 0.5, 0.9], 0.5)],
    always=[calls([0, 0, 0, 1, 1, 1, 1], [0, 0.2, 1, 0, 0.7, 1, 1], 0.5)],
    shrink=False,
)
def on_the_threshold(f: Student, y: Array, p: Array, threshold: float) -> Claim:
    """calls a row 1 when its probability equals the threshold, and counts a p of 0 or 1 too"""
    assume(p.min() < threshold < p.max())
    return has_the_counts(f, y, p, threshold)


@exercise.check(
    points=0.25,
    examples=[calls([0, 1, 1], [0.2, 0.4, 0.6], 0.9)],
    always=[
        calls([0, 0, 1], [0.2, 0.4, 0.6], 0.1),
        calls([0, 0, 0], [0.2, 0.4, 0.6], 0.5),
        calls([1, 1, 1], [0.2, 0.4, 0.6], 0.3),
        calls([1], [0.8], 0.5),
    ],
    shrink=False,
)
def empty_cells(f: Student, y: Array, p: Array, threshold: float) -> list[Claim]:
    """keeps its shape, and each count in its place, when a call or an outcome never occurs"""
    # The four counts of TEN_ROWS differ, so they show the student's own layout, right or wrong.
    yours, guide = f(y, p, threshold), f(*TEN_ROWS.values())
    expected = yours.expected.ravel()
    return [
        equal(in_order(yours), np.sort(expected)),
        equal(in_order_of(yours, guide), expected[np.argsort(guide.expected.ravel())]),
    ]


def _tally(y: Array, called: Array) -> Any:
    return np.bincount(2 * y + called, minlength=4).reshape(2, 2)


@exercise.mistake
def always_one_half(y: Array, p: Array, threshold: float) -> Any:
    """Yours draws the line at 0.5, whatever it is told. Where do you use the threshold?"""
    return _tally(y, p >= 0.5)


@exercise.mistake
def shares_for_counts(y: Array, p: Array, threshold: float) -> Any:
    """Yours gives each cell's share of all the rows. What should the four entries add up to?"""
    return _tally(y, p >= threshold) / len(y)


@exercise.mistake
def errors_swapped(y: Array, p: Array, threshold: float) -> Any:
    """Yours has the false positives and the false negatives in each other's places.
    A false positive is called 1. What is it really, and so in which row does it belong?"""
    return _tally(y, p >= threshold).T


@exercise.mistake
def positives_first(y: Array, p: Array, threshold: float) -> Any:
    """Yours is [[TP, FN], [FP, TN]], as in many medical books. Which outcome comes first here?"""
    return _tally(y, p >= threshold)[::-1, ::-1]


@exercise.mistake
def right_calls_swapped(y: Array, p: Array, threshold: float) -> Any:
    """Yours has the true positives and the true negatives in each other's places.
    Which outcome and which call belong to row 0 and column 0?"""
    return _tally(y, p >= threshold)[::-1, ::-1].T


@exercise.mistake
def calls_reversed(y: Array, p: Array, threshold: float) -> Any:
    """Yours has its two columns the wrong way round. Is a row with a high p called 0, or 1?"""
    return _tally(y, p < threshold)


@exercise.mistake(nearly_right=True)
def strictly_above(y: Array, p: Array, threshold: float) -> Any:
    """Yours calls a row 0 when its probability equals the threshold. Is that "at least"?"""
    return _tally(y, p > threshold)


@exercise.mistake(nearly_right=True)
def only_what_occurs(y: Array, p: Array, threshold: float) -> Any:
    """Yours loses a row or a column when it would hold only zeros, as pd.crosstab does.
    How can you count all four kinds, whether they occur or not?"""
    counts = _tally(y, p >= threshold)
    return counts[counts.any(axis=1)][:, counts.any(axis=0)]


@exercise.right
def row_by_row(y: Array, p: Array, threshold: float) -> Any:
    counts = [[0, 0], [0, 0]]
    for outcome, chance in zip(y, p, strict=True):
        counts[outcome][0 if chance < threshold else 1] += 1
    return counts


@exercise.right
def product_of_indicators(y: Array, p: Array, threshold: float) -> Any:
    called = np.where(p >= threshold, 1.0, 0.0)
    return np.array([1 - y, y]) @ np.array([1 - called, called]).T
