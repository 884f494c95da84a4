from typing import Any

import numpy as np
from hypothesis import strategies as st

import logitref
from logitlab.authoring import Claim, Function, Student, assume, close, roughly
from logitlab.course.strategies import Array, Inputs, generators

from ._regressions import regressions

exercise = Function(
    reference=logitref.r_squared,
    hints=[
        "Compare two ways of predicting y: with `fitted`, and with the mean of y in every row.",
        "RSS adds up the squares of y - fitted, and TSS the squares of y minus its own mean. "
        "RSS / TSS is the share that the model fails to remove.",
        "Three lines: one np.sum for RSS, one for TSS, and the return. Square before you add.",
    ],
)


def pair(y: list[float], fitted: list[float]) -> Inputs:
    return {"y": np.array(y, float), "fitted": np.array(fitted, float)}


@st.composite
def least_squares_fits(draw: st.DrawFn) -> Inputs:
    case = draw(regressions())
    return {"y": case["y"], "fitted": case["X"] @ np.linalg.lstsq(case["X"], case["y"])[0]}


@st.composite
def other_predictions(draw: st.DrawFn) -> Inputs:
    """Off centre, and from much better than the mean to much worse."""
    rng = draw(generators())
    y = rng.normal(rng.uniform(-5, 5), 3, draw(st.integers(2, 10)))
    errors = rng.normal(rng.normal(), rng.uniform(0.5, 5), len(y))
    return {"y": y.round(1), "fitted": (y + errors).round(1)}


def agrees(f: Student, y: Array, fitted: Array) -> Claim:
    assume(np.ptp(y) >= 0.5)
    return roughly(f(y, fitted), logitref.r_squared(y, fitted))


# Rounding or dropping rows would leave values that are no longer a least-squares fit.
@exercise.check(
    points=1,
    cases=least_squares_fits(),
    count=80,
    examples=[
        pair([0, 2, 4, 6], [1, 1, 5, 5]),
        pair([1, 2, 6], [1.5, 1.5, 6]),
        pair([1, 5, 3], [2, 3, 4]),
    ],
    shrink=False,
)
def definition(f: Student, y: Array, fitted: Array) -> Claim:
    """agrees with the definition for a least-squares fit"""
    return agrees(f, y, fitted)


@exercise.check(points=0.25, cases=other_predictions(), count=20, public=3)
def change_of_units(f: Student, y: Array, fitted: Array) -> Claim:
    """is the same in Fahrenheit as in Celsius"""
    assume(np.ptp(y) >= 0.5 and np.ptp(fitted) >= 0.5)
    return roughly(f(1.8 * y + 32, 1.8 * fitted + 32), f(y, fitted))


@exercise.check(
    points=0.5,
    cases=other_predictions(),
    count=59,
    examples=[pair([0, 2, 4], [4, 3, 2])],
    always=[
        pair([0, 2, 4], [1, 3, 5]),
        pair([0, 0.5], [0.1, 0.2]),
        pair([1, 2, 6], [3, 3, 3]),
        pair([1, 2, 6], [5, 5, 5]),
    ],
)
def any_predictions(f: Student, y: Array, fitted: Array) -> Claim:
    """agrees with the definition for any predictions, good or bad

    Several formulas for R² agree on a least-squares fit and nowhere else. Is yours built from the
    errors y - fitted, and from the spread of y about its own mean?
    """
    return agrees(f, y, fitted)


@exercise.check(
    points=0.25,
    cases=least_squares_fits(),
    count=10,
    examples=[pair([1, 2, 6], [1.5, 1.5, 6])],
    always=[pair([1, 2, 6], [1, 2, 6]), pair([0, 1, 4, 5] * 250, [0.5, 0.5, 4.5, 4.5] * 250)],
    shrink=False,
)
def digits(f: Student, y: Array, fitted: Array) -> Claim:
    """keeps its digits, on a perfect fit and on a thousand rows too

    Do you round, or add a small number for safety?
    """
    assume(np.ptp(y) >= 0.5)
    return close(f(y, fitted), logitref.r_squared(y, fitted), rtol=1e-8, atol=1e-8)


def _squares(values: Array) -> Any:
    return np.sum(values**2)


def _unexplained(y: Array, fitted: Array) -> Any:
    return _squares(y - fitted) / _squares(y - y.mean())


@exercise.mistake
def share_left_over(y: Array, fitted: Array) -> Any:
    """Yours is the share of TSS that the model leaves behind.
    What should perfect predictions score?"""
    return _unexplained(y, fitted)


@exercise.mistake
def total_about_zero(y: Array, fitted: Array) -> Any:
    """Yours measures the total sum of squares from 0.
    What does the plainest model, the one to beat, predict for every row?"""
    return 1 - _squares(y - fitted) / _squares(y)


@exercise.mistake
def roles_swapped(y: Array, fitted: Array) -> Any:
    """Yours divides by the spread of the fitted values.
    Whose variation is the model trying to explain?"""
    return 1 - _unexplained(fitted, y)


@exercise.mistake
def absolute_errors(y: Array, fitted: Array) -> Any:
    """Yours adds up the absolute values of the errors.
    What does the formula do to each error before adding?"""
    return 1 - np.abs(y - fitted).sum() / np.abs(y - y.mean()).sum()


@exercise.mistake
def sum_over_mean(y: Array, fitted: Array) -> Any:
    """Yours divides a sum of squares by a variance, so the ratio is n times too large.
    Is np.var a sum or a mean?"""
    return 1 - _squares(y - fitted) / y.var()


@exercise.mistake
def squared_after_adding(y: Array, fitted: Array) -> Any:
    """Yours gives 1 for every least-squares fit, as if the residuals cancelled each other.
    Do you square them before adding them up, or after?"""
    return 1 - np.sum(y - fitted) ** 2 / _squares(y - y.mean())


@exercise.mistake(nearly_right=True)
def squared_correlation(y: Array, fitted: Array) -> Any:
    """Yours is the squared correlation, which equals R² for a least-squares fit but not in general.
    If every prediction were 100 too high, would a correlation notice?"""
    return np.corrcoef(y, fitted)[0, 1] ** 2


@exercise.mistake(nearly_right=True)
def explained_over_total(y: Array, fitted: Array) -> Any:
    """Yours compares the spread of the predictions with that of y, which gives R² only for a
    least-squares fit. Should predictions score well just for being spread out?"""
    return _squares(fitted - y.mean()) / _squares(y - y.mean())


@exercise.mistake(nearly_right=True)
def variance_of_errors(y: Array, fitted: Array) -> Any:
    """Yours uses the variance of the errors, which takes away their mean first.
    If every prediction were 100 too high, what would that variance be?"""
    return 1 - np.var(y - fitted) / np.var(y)


@exercise.mistake(nearly_right=True)
def never_negative(y: Array, fitted: Array) -> Any:
    """Yours turns a negative R² into 0.
    Can predictions be worse than the mean, and should the score hide that?"""
    return max(0, 1 - _unexplained(y, fitted))


@exercise.right
def running_totals(y: Array, fitted: Array) -> Any:
    average = sum(y) / len(y)
    rss = tss = 0
    for i in range(len(y)):
        rss += (y[i] - fitted[i]) ** 2
        tss += (y[i] - average) ** 2
    return (tss - rss) / tss


@exercise.right
def mse_over_variance(y: Array, fitted: Array) -> Any:
    return 1 - np.square(fitted - y).mean() / y.var()


@exercise.right
def inner_products(y: Array, fitted: Array) -> Any:
    return 1 - np.linalg.norm(y - fitted) ** 2 / (y @ y - len(y) * y.mean() ** 2)
