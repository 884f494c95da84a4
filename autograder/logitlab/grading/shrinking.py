"""Make a failing case small and round enough to check by hand.

The result only ever changes a message, never a score. The budget is counted in calls, so the
message is the same on any machine. Hypothesis's shrinker is not used, since its results differ from
version to version.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitlab.authoring.checks import CheckSpec, Inputs
from logitlab.authoring.functions import Function
from logitlab.kit.plain_data.arguments import decode_as_written, encode
from logitlab.kit.plain_data.values import Stopped
from logitlab.kit.suites.comparing import first_wrong_form
from logitlab.kit.suites.trial import Attempt, Runner, attempt_each

MAX_CANDIDATES = 400  # simpler inputs that are considered for one failure


def shrink(
    exercise: Function, spec: CheckSpec, attempt: Attempt, runner: Runner, calls: int
) -> Attempt:
    """Return the simplest failing attempt that about `calls` calls can find, or else `attempt`.

    A simpler case counts only if it fails alike: both on their values, or both on their form.
    """
    tried = {attempt.case.inputs}
    candidates = _simpler_inputs(decode_as_written(attempt.case.inputs))
    while calls > 0 and len(tried) < MAX_CANDIDATES and (inputs := next(candidates, None)):
        if (encoded := encode(inputs)) in tried:
            continue
        tried.add(encoded)
        try:
            with np.errstate(all="ignore"):
                cases = spec.make_cases(exercise.student, inputs, shrinkable=True)
        except Exception:  # the simpler input is outside the exercise's domain
            continue
        calls -= sum(len(case.calls) for case in cases)
        failure = next((a for a in attempt_each(cases, runner) if not a.passed), None)
        if failure and isinstance(failure.outputs[-1], Stopped):
            break
        if failure and _has_wrong_form(failure) == _has_wrong_form(attempt):
            attempt, candidates = failure, _simpler_inputs(inputs)
    return attempt


def _has_wrong_form(attempt: Attempt) -> bool:
    """Return whether a call gave no value, or one of the wrong type or shape."""
    return first_wrong_form(attempt.case, attempt.outputs) is not None


def _simpler_inputs(inputs: Inputs) -> Iterator[Inputs]:
    """Yield inputs that are one step simpler: shorter arrays first, then rounder numbers."""
    lengths = {n for value in inputs.values() for n in _shrinkable_axes(value)}
    for length in sorted(lengths, reverse=True):
        for kept in _fewer_positions(length):
            yield {name: _keep_positions(value, length, kept) for name, value in inputs.items()}
    for name, value in inputs.items():
        for decimals in (0, 1):
            yield {**inputs, name: _rounded(value, decimals)}
        if type(value) is int and value > 1:
            yield {**inputs, name: value // 2}


def _shrinkable_axes(value: Any) -> tuple[int, ...]:
    """Return the lengths that may be cut: all of an array's axes, and only the rows of a table."""
    return value.shape if isinstance(value, np.ndarray) else getattr(value, "shape", ())[:1]


def _fewer_positions(length: int) -> Iterator[list[int]]:
    """Yield lists of positions to keep, each without one block, the largest blocks first.

    The first position always stays, for it may be the intercept.
    """
    run = length - 1
    while run > 0:
        for start in range(1, length, run):
            yield [*range(start), *range(start + run, length)]
        run //= 2


def _keep_positions(value: Any, length: int, kept: list[int]) -> Any:
    """Cut every axis of that length to the `kept` positions, so that X, y and beta still fit."""
    for axis, size in enumerate(_shrinkable_axes(value)):
        if size == length:
            value = value.take(kept, axis=axis)
    return value


def _rounded(value: Any, decimals: int) -> Any:
    """Return a float, or an array of floats, with fewer digits. Return any other value as it is.

    A number between 0 and 1 stays there, for it may be a probability or a step.
    """
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        entries = [_rounded(entry, decimals) for entry in value.ravel().tolist()]
        return np.array(entries, value.dtype).reshape(value.shape)
    if not isinstance(value, float):
        return value
    if not 0 < abs(value) < 1:
        return round(value, decimals)
    short = float(f"{value:.{decimals + 1}g}")
    return short if abs(short) < 1 else value
