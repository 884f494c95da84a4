"""Make a failing case small and round enough to check by hand.

The result only ever changes a message, never a score. The budget is counted in calls, so the
message is the same on any machine.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitlab.authoring.checks import CheckSpec, Inputs
from logitlab.authoring.functions import Function
from logitlab.kit.plain_data.arguments import decode_as_written, encode
from logitlab.kit.plain_data.values import Stopped
from logitlab.kit.suites.comparing import misfit
from logitlab.kit.suites.trial import Attempt, Runner, attempt_each

MAX_CANDIDATES = 400


def shrink(
    exercise: Function, spec: CheckSpec, attempt: Attempt, runner: Runner, calls: int
) -> Attempt:
    tried = {attempt.case.inputs}
    candidates = _simpler(decode_as_written(attempt.case.inputs))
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
        if failure and _is_misfit(failure) == _is_misfit(attempt):
            attempt, candidates = failure, _simpler(inputs)
    return attempt


def _is_misfit(attempt: Attempt) -> bool:
    return misfit(attempt.case, attempt.outputs) is not None


def _simpler(inputs: Inputs) -> Iterator[Inputs]:
    lengths = {n for value in inputs.values() for n in _shrinkable_axes(value)}
    for length in sorted(lengths, reverse=True):
        for kept in _fewer_positions(length):
            yield {name: _take(value, length, kept) for name, value in inputs.items()}
    for name, value in inputs.items():
        for decimals in (0, 1):
            yield {**inputs, name: _rounded(value, decimals)}
        if type(value) is int and value > 1:
            yield {**inputs, name: value // 2}


def _shrinkable_axes(value: Any) -> tuple[int, ...]:
    return value.shape if isinstance(value, np.ndarray) else getattr(value, "shape", ())[:1]


def _fewer_positions(length: int) -> Iterator[list[int]]:
    """Ever smaller runs are dropped. The first position stays, for it may be the intercept."""
    run = length - 1
    while run > 0:
        for start in range(1, length, run):
            yield [*range(start), *range(start + run, length)]
        run //= 2


def _take(value: Any, length: int, kept: list[int]) -> Any:
    """Cuts every axis of that length alike, so that X, y and beta still fit together."""
    for axis, size in enumerate(_shrinkable_axes(value)):
        if size == length:
            value = value.take(kept, axis=axis)
    return value


def _rounded(value: Any, decimals: int) -> Any:
    """A number between 0 and 1 stays there, for it may be a probability or a step."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        entries = [_rounded(entry, decimals) for entry in value.ravel().tolist()]
        return np.array(entries, value.dtype).reshape(value.shape)
    if not isinstance(value, float):
        return value
    if not 0 < abs(value) < 1:
        return round(value, decimals)
    short = float(f"{value:.{decimals + 1}g}")
    return short if abs(short) < 1 else value
