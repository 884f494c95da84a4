from typing import Any

import numpy as np
from hypothesis import strategies as st

import logitref
from logitlab.authoring import Claim, Function, Student, assume, equal
from logitlab.course.strategies import Inputs, cases, numbers

exercise = Function(
    reference=logitref.reject,
    hints=[
        "A small p-value says that the data would be surprising if the null hypothesis were true.",
        "alpha is the line between small and not small. On which side of it do we reject?",
        "One line is enough: a comparison is already True or False, so you can return it.",
    ],
)

levels = st.sampled_from([0.01, 0.05, 0.1]) | numbers(0.002, 0.2, 3)


def decision(p_value: float, alpha: float) -> Inputs:
    return {"p_value": p_value, "alpha": alpha}


@st.composite
def close_calls(draw: st.DrawFn) -> Inputs:
    alpha = draw(levels)
    return decision(round(alpha + draw(st.sampled_from([-1e-4, -1e-5, 1e-5, 1e-4])), 12), alpha)


@exercise.check(
    points=1.75,
    cases=cases(p_value=numbers(0, 0.12, 3) | numbers(0, 1, 3), alpha=levels),
    count=80,
    examples=[decision(0.03, 0.05), decision(0.2, 0.05), decision(0.03, 0.01)],
    always=[decision(0.0, 0.05), decision(1.0, 0.05), decision(1e-66, 0.001), decision(0.6, 0.7)],
)
def definition(f: Student, p_value: float, alpha: float) -> Claim:
    """rejects a p-value below alpha, and not one above it"""
    assume(p_value != alpha)
    return equal(f(p_value, alpha), logitref.reject(p_value, alpha))


@exercise.check(
    points=0.25,
    cases=close_calls(),
    count=27,
    examples=[decision(0.0499, 0.05), decision(0.0501, 0.05)],
    always=[
        decision(0.00999, 0.01),
        decision(0.05001, 0.05),
        decision(0.049999999999, 0.05),
        decision(0.050000000001, 0.05),
        decision(1e-20, 1e-18),
    ],
    shrink=False,
)
def close_to_alpha(f: Student, p_value: float, alpha: float) -> Claim:
    """decides rightly when the p-value is close to alpha

    Does yours round, or allow a margin?
    """
    return equal(f(p_value, alpha), logitref.reject(p_value, alpha))


@exercise.mistake
def reversed_comparison(p_value: float, alpha: float) -> Any:
    """Yours rejects the large p-values and keeps the small ones.
    Which of them say that the data would be surprising under the null hypothesis?"""
    return p_value > alpha


@exercise.mistake
def fixed_level(p_value: float, alpha: float) -> Any:
    """Yours always tests at the level 0.05.
    Where do you use the argument alpha?"""
    return p_value < 0.05


@exercise.mistake
def level_halved(p_value: float, alpha: float) -> Any:
    """Yours compares the p-value with half of alpha, as if to share it between two tails.
    Does the p-value not cover both directions already?"""
    return p_value < alpha / 2


@exercise.mistake
def confidence_for_level(p_value: float, alpha: float) -> Any:
    """Yours compares the p-value with 1 - alpha, and so rejects nearly everything.
    How often should a true null hypothesis be rejected?"""
    return p_value < 1 - alpha


@exercise.mistake
def nothing_for_no(p_value: float, alpha: float) -> Any:
    """Yours gives True when it should, and None the rest of the time.
    What does your function return when the `if` does not hold?"""
    return True if p_value < alpha else None


@exercise.mistake(nearly_right=True)
def rounded_first(p_value: float, alpha: float) -> Any:
    """Yours treats a p-value just below alpha as equal to it, as rounding would.
    Rounding is for the report. Should it come before the decision?"""
    return round(p_value, 3) < alpha


@exercise.right
def with_branches(p_value: float, alpha: float) -> Any:
    if p_value >= alpha:
        print("We do not reject the null hypothesis.")
        return False
    print("We reject the null hypothesis.")
    return True


@exercise.right
def rejects_on_the_line(p_value: float, alpha: float) -> Any:
    return p_value <= alpha


@exercise.right
def with_numpy(p_value: float, alpha: float) -> Any:
    return np.less(p_value, alpha)


@exercise.right
def by_the_margin(p_value: float, alpha: float) -> Any:
    return bool(max(alpha - p_value, 0))
