"""Faults that lie in an argument: it is changed in place, or taken to hold something else."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from ..calling.caller import Variation, Workbench
from ..plain_data.arguments import argument_values
from ..suites.suite import Suite
from ..suites.trial import Trial, attempt_each
from .lines import MAX_STEPS_PER_CALL
from .reasons import Reason
from .source import called_names, def_of_answer
from .varying import varying

MAX_STEPS = 300_000  # for all tries together
SAMPLE = 3  # failed cases that a variation must pass before it is tried on all cases

_WOULD_PASS = "It would pass every case that was tried if"


def argument_reason(trial: Trial, functions: Sequence[str], bench: Workbench) -> Reason | None:
    """Return a reason if the answer passes every case once arguments are copied or converted."""
    attempts = trial.attempts[trial.first_failed or 0]
    sample = [attempt.case for attempt in attempts if not attempt.passed][:SAMPLE]
    values = argument_values(sample[0].calls[0].arguments)
    last_step = bench.steps + MAX_STEPS
    tries = chain(_with_copies(functions), _with_conversions(trial.suite, functions, values))
    for variation, reason in tries:
        with varying(bench, variation):
            if all(attempt_each([case], bench)[0].passed for case in sample):
                return reason if _passes_every_case(trial, bench) else None
        if bench.steps > last_step:
            break
    return None


def _passes_every_case(trial: Trial, bench: Workbench) -> bool:
    """Return whether the answer, as the bench varies it, passes all the cases of the trial."""
    again = Trial(trial.suite, bench)
    if trial.ran_hidden and all(again.passed):
        again.run_hidden()
    return all(again.passed)


def _with_copies(functions: Sequence[str]) -> Iterator[tuple[Variation, Reason]]:
    """Yield a variation for each called function that gives it copies, with what to say of it."""
    for name in called_names(functions):
        if hasattr(builtins, name):
            continue
        question = f"Does `{name}` change an argument in place?"
        words = f"{_WOULD_PASS} `{name}` were given copies. {question}"
        variation = Variation("", MAX_STEPS_PER_CALL, watch="copies", names=(name,))
        yield variation, Reason("changed", words, "every case", subject=name)


def _with_conversions(
    suite: Suite, functions: Sequence[str], values: list[object]
) -> Iterator[tuple[Variation, Reason]]:
    """Yield versions of the answer that first convert an argument, with what to say of each."""
    if not (function := def_of_answer(suite, functions)):
        return
    names = [argument.arg for argument in function.args.args]
    body = function.body
    for statement, condition in _conversions(dict(zip(names, values, strict=False))):
        function.body = [*ast.parse(statement).body, *body]
        source = ast.unparse(function)
        words = f"{_WOULD_PASS} {condition}. What does the exercise say that it is given?"
        reason = Reason("assumes", words, "every case", mended=(source,))
        yield Variation(source, MAX_STEPS_PER_CALL), reason


def _conversions(arguments: dict[str, object]) -> Iterator[tuple[str, str]]:
    """Yield statements that turn an argument into what the answer may assume, each with words."""
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.ndim == 1:
            yield f"{name} = {name}[:, None]", f"`{name}` were a column, of shape (n, 1)"
            yield f"{name} = {name}.tolist()", f"`{name}` were a list, and not an array"
            if set(value.tolist()) <= {0, 1}:
                yield f"{name} = 2 * {name} - 1", f"`{name}` held -1 where it holds 0"
                yield f"{name} = {name} + 1", f"`{name}` held 1 and 2, and not 0 and 1"
                yield f"{name} = {name} == 1", f"`{name}` held True and False, and not 1 and 0"
        if isinstance(value, np.ndarray) and value.ndim == 2:
            yield f"{name} = {name}.T", f"the rows and columns of `{name}` changed places"
            yield f"{name} = {name}[:, 1:]", f"`{name}` came without its first column"
        if isinstance(value, float) and 0 < value < 1:
            yield f"{name} = 100 * {name}", f"`{name}` were a percentage"
            yield f"{name} = 1 - {name}", f"it were given 1 - {name} as `{name}`"
    for one, other in combinations(arguments, 2):
        yield f"{one}, {other} = {other}, {one}", f"`{one}` and `{other}` changed places"
