from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import xlogy

import logitref
from logitlab.authoring import Claim, Function, Student, close, roughly
from logitlab.course.strategies import Array, cases
from logitref.strategies import outcomes

exercise = Function(
    reference=logitref.bernoulli_mle,
    hints=[
        "Look at where the curve for four ones in seven peaks. What would you guess in general?",
        "The derivative of s log(p) + (n - s) log(1 - p) is s/p - (n - s)/(1 - p). Set it to 0 and "
        "solve for p.",
        "No search is needed: return a ratio of two counts that you can get from y.",
    ],
)


@exercise.check(
    points=1.25,
    cases=cases(y=outcomes(3, 60)),
    count=60,
    examples=[
        {"y": np.array([1, 1, 1, 0])},
        {"y": np.array([0, 0, 1])},
        {"y": np.array([1, 0, 1, 1, 0, 0, 1])},
    ],
)
def peak(f: Student, y: Array) -> Claim:
    """is where the log-likelihood peaks"""
    return roughly(f(y), logitref.bernoulli_mle(y))


@exercise.check(points=0.25, cases=cases(y=outcomes(3, 9)), count=12, public=5)
def relabelling(f: Student, y: Array) -> Claim:
    """gives 1 - p when yes and no swap names"""
    return roughly(f(1 - y), 1 - f(y))


@exercise.check(points=0.25, cases=cases(n=st.integers(2, 30)), count=6, always=[{"n": 1}])
def one_outcome_only(f: Student, n: int) -> list[Claim]:
    """is right when every outcome is the same

    If no 0 was ever seen, the likelihood rises all the way to p = 1, and likewise down to p = 0.
    Can your method reach the ends?
    """
    return [close(f(np.full(n, outcome)), outcome, atol=1e-6) for outcome in (0, 1)]


@exercise.check(
    points=0.25,
    cases=cases(y=outcomes(3, 60)),
    count=12,
    examples=[{"y": np.array([0, 1, 1])}],
    always=[
        {"y": np.arange(1000) % 7 // 4},
        {"y": np.repeat([1, 0], [1, 48])},  # 1 / 49 * 49 is just below 1
        {"y": np.repeat([1, 0], [1, 299])},
        {"y": np.repeat([1, 0], [299, 1])},
    ],
)
def digits(f: Student, y: Array) -> Claim:
    """is right to six decimals

    Do you round, or search among a fixed set of values? Can your method get close to 0 and 1?
    """
    return close(f(y), logitref.bernoulli_mle(y), atol=1e-6)


@exercise.mistake
def count_of_ones(y: Array) -> Any:
    """Yours is the number of ones, which can be far above 1.
    What turns a count into a probability?"""
    return y.sum()


@exercise.mistake
def share_of_zeros(y: Array) -> Any:
    """Yours is 1 minus the expected value.
    Is p the probability of a 1 or of a 0?"""
    return np.mean(y == 0)


@exercise.mistake
def odds(y: Array) -> Any:
    """Yours is the number of ones over the number of zeros, which is the odds.
    What should the ones be a share of?"""
    return y.sum() / (1 - y).sum()


@exercise.mistake
def height_of_the_peak(y: Array) -> Any:
    """Yours is the log-likelihood at the peak.
    Are you asked how high the curve gets, or where?"""
    return xlogy(y.sum(), y.mean()) + xlogy((1 - y).sum(), 1 - y.mean())


@exercise.mistake
def coarse_grid(y: Array) -> Any:
    """Yours is the best p in steps of 0.01, which is near the peak but not on it.
    Where exactly is the derivative zero?"""
    grid = np.linspace(0, 1, 101)
    return grid[np.argmax(xlogy(y.sum(), grid) + xlogy((1 - y).sum(), 1 - grid))]


@exercise.right
def counting(y: Array) -> Any:
    return list(y).count(1) / len(y)


@exercise.right
def bisection(y: Array) -> Any:
    ones, zeros = int(y.sum()), int((1 - y).sum())
    low, high = 0.0, 1.0
    while high - low > 1e-7:
        p = (low + high) / 2
        low, high = (p, high) if ones / p > zeros / (1 - p) else (low, p)
    return (low + high) / 2
