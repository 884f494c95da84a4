"""Faults that lie in an argument: it is changed in place, or taken to hold something else."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ..calling.caller import Variation, Workbench
from ..plain_data.arguments import values_in
from ..suites.trial import Trial, attempt_each
from .lines import MAX_STEPS_PER_CALL, passes_everything
from .reasons import Reason
from .source import called_names

MAX_STEPS = 300_000  # for all tries together


def argument_reason(trial: Trial, functions: Sequence[str], bench: Workbench) -> Reason | None:
    """A way of passing arguments under which the answer, as it is, passes every case."""
    failed = trial.first_failed or 0
    cases = [attempt.case for attempt in trial.attempts[failed] if not attempt.passed][:3]
    last_step = bench.steps + MAX_STEPS
    try:
        for variation, reason in _ways(functions, values_in(cases[0].calls[0].arguments)):
            bench.variation = variation
            if all(attempt_each([case], bench)[0].passed for case in cases):
                return reason if passes_everything(trial, bench) else None
            if bench.steps > last_step:
                break
        return None
    finally:
        bench.variation = Variation()


def _ways(functions: Sequence[str], values: list[object]) -> Iterator[tuple[Variation, Reason]]:
    if not functions or not isinstance(
        function := ast.parse(functions[0]).body[0], ast.FunctionDef
    ):
        return
    opening = "It would pass every case that was tried if"
    for name in (name for name in called_names(functions) if not hasattr(builtins, name)):
        words = f"{opening} `{name}` were given copies. Does `{name}` change an argument in place?"
        variation = Variation("", MAX_STEPS_PER_CALL, watch="copies", names=(name,))
        yield variation, Reason("changed", words, "every case", subject=name)
    arguments = dict(zip((argument.arg for argument in function.args.args), values, strict=False))
    body = function.body
    for statement, words in _assumptions(arguments):
        function.body = [*ast.parse(statement).body, *body]
        source, question = ast.unparse(function), "What does the exercise say that it is given?"
        reason = Reason("assumes", f"{opening} {words}. {question}", "every case", mended=(source,))
        yield Variation(source, MAX_STEPS_PER_CALL), reason


def _assumptions(arguments: dict[str, object]) -> Iterator[tuple[str, str]]:
    """A statement that turns the arguments into what the answer may take them for, and in words."""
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
