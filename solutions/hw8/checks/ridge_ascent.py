from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit

from logitlab.authoring import Claim, Function, Student, roughly
from logitlab.course.strategies import Array, Inputs, generators
from logitref.ridge import ridge_ascent

exercise = Function(
    reference=ridge_ascent,
    seconds=3,
    hints=[
        "This is the climb of hw2 on a different hill. Only the gradient has changed.",
        "Each new beta is the old one plus step times the penalised gradient at the old one. There "
        "is one coefficient for each column of X.",
        "Make an array of zeros, then a loop that runs n_steps times and calls ridge_gradient once "
        "each time, with the penalty. Return after the loop.",
    ],
)


def climb(x: Any, y: Any, penalty: float, step: float, n_steps: int) -> Inputs:
    X = np.column_stack([np.ones(len(y)), x])
    return {"X": X, "y": np.array(y), "penalty": float(penalty), "step": step, "n_steps": n_steps}


@st.composite
def climbs(draw: st.DrawFn, *, mirrored: bool) -> Inputs:
    """Where each row has a mirror image with the other outcome, the intercept stays at zero."""
    rng = draw(generators())
    n = int(rng.integers(3, 5) if mirrored else rng.integers(5, 9))
    x, y = rng.normal(0, 1.5, (n, rng.integers(1, 3))).round(1), (np.arange(n) > 0).astype(int)
    if mirrored:
        x, y = np.vstack([x, -x]), np.append(y, 1 - y)
    penalty = float(rng.choice([0.5, 2, 3, 5]))
    steepest = (len(y) + np.sum(x**2)) / 4 + penalty  # no direction is more curved than this
    step = float(f"{rng.uniform(0.3, 0.9) / steepest:.1g}")
    return climb(x, y, penalty, step, int(rng.integers(2, 7)))


def agrees(f: Student, X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Claim:
    yours = f(X, y, penalty, step, n_steps)
    return roughly(yours, yours.expected)


@exercise.check(
    points=1.25,
    cases=climbs(mirrored=True),
    count=17,
    examples=[
        climb([-1, 1], [0, 1], 1, 0.5, 2),
        climb([-2, -1, 1, 2], [0, 1, 0, 1], 2, 0.1, 3),
    ],
    shrink=False,
)
def definition(f: Student, X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Claim:
    """follows the update rule

    Work through the smallest example by hand. At zero every probability is one half, and the
    penalty does not pull yet.
    """
    return agrees(f, X, y, penalty, step, n_steps)


@exercise.check(
    points=0.5,
    cases=climbs(mirrored=False),
    count=10,
    examples=[climb([0, 1, 2], [0, 1, 1], 2, 0.2, 3)],
    shrink=False,
)
def free_intercept(
    f: Student, X: Array, y: Array, penalty: float, step: float, n_steps: int
) -> Claim:
    """lets the intercept climb with no penalty"""
    return agrees(f, X, y, penalty, step, n_steps)


@exercise.check(
    points=0.25,
    examples=[climb([-1, 1], [0, 1], 1, 0.5, 0)],
    always=[
        climb([-2, -1, 1, 2], [0, 0, 1, 1], 0, 0.2, 200),
        climb([-2, -1, 1, 2], [0, 0, 1, 1], 0.5, 0.2, 200),
        climb([-2, -1, 1, 2], [0, 0, 1, 1], 0.5, 0.00003, 200),  # every update is tiny
        climb([-2, -1, 1, 2], [0, 0, 1, 1], 5, 0.5, 3),  # every update overshoots
        # The entries of the first gradient, (0, 3, -3), add up to zero.
        climb([[-1, 3], [-2, 0], [2, 0], [1, -3]], [0, 0, 1, 1], 1, 0.1, 3),
    ],
    shrink=False,
)
def any_length(f: Student, X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Claim:
    """makes exactly n_steps updates, however few or many, and however small or large

    Does yours ever stop early, or change the step on the way?
    """
    return agrees(f, X, y, penalty, step, n_steps)


def _slope(beta: Array, X: Array, y: Array, penalty: float) -> Any:
    return (y - expit(X @ beta)) @ X - penalty * np.append(0, beta[1:])


def _climb(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    point = np.zeros(X.shape[1])
    for _ in range(n_steps):
        point += step * _slope(point, X, y, penalty)
    return point


@exercise.mistake
def descends(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours moves against the gradient, so it goes downhill.
    Are we looking for the lowest point or the highest?"""
    return _climb(X, y, penalty, -step, n_steps)


@exercise.mistake
def no_penalty(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours climbs the plain log-likelihood. Does the penalty reach the gradient?"""
    return _climb(X, y, 0, step, n_steps)


@exercise.mistake
def penalised_twice(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours climbs with twice the penalty. Is it already part of ridge_gradient?"""
    return _climb(X, y, 2 * penalty, step, n_steps)


@exercise.mistake
def one_step_too_few(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours is where the climb stands one step before the end.
    How many updates reach the result when n_steps is 1?"""
    return _climb(X, y, penalty, step, n_steps - 1)


@exercise.mistake
def first_step_only(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours is where the climb stands after one step, whatever n_steps is.
    Does your loop reach a second round, and does that round start from the new beta?"""
    return _climb(X, y, penalty, step, 1)


@exercise.mistake
def gradient_never_updated(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours takes every step along the gradient at zero, where the penalty does not pull.
    Is the way up still the same once beta has moved?"""
    return n_steps * _climb(X, y, penalty, step, 1)


@exercise.mistake(nearly_right=True)
def intercept_penalised(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Yours pulls the intercept toward zero along with the slopes. Which entry should go free?"""
    point = np.zeros(X.shape[1])
    for _ in range(n_steps):
        point += step * (_slope(point, X, y, 0) - penalty * point)
    return point


@exercise.mistake(nearly_right=True)
def intercept_wiped(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    """Your intercept goes back to 0 at every step.
    Does your ridge_gradient set beta[0] to 0 in the array that it was given, and not in a copy?"""
    point = np.zeros(X.shape[1])
    for _ in range(n_steps):
        point = np.append(0, point[1:]) + step * _slope(point, X, y, penalty)
    return point


@exercise.right
def weight_decay(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    weights = np.zeros(len(X[0]))
    kept = np.where(np.arange(len(weights)) == 0, 1, 1 - step * penalty)
    while n_steps > 0:
        weights = kept * weights - step * X.T.dot(1 / (1 + np.exp(-X.dot(weights))) - y)
        n_steps -= 1
    return weights


@exercise.right
def intercept_apart(X: Array, y: Array, penalty: float, step: float, n_steps: int) -> Any:
    intercept, slopes = 0.0, np.zeros(X.shape[1] - 1)
    for _ in range(n_steps):
        residuals = y - expit(intercept + X[:, 1:] @ slopes)
        intercept += step * residuals.sum()
        slopes += step * (residuals @ X[:, 1:] - penalty * slopes)
    return [intercept, *slopes]
