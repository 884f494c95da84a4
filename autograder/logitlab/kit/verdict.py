"""Turn a trial into a verdict: which checks passed, and a message about the first that failed."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

import numpy as np
from msgspec import Struct

from .comparing import evaluate, first_difference, misfit
from .printing import MAX_SHOWN, printable, show, show_call, show_entry
from .suite import Arithmetic, Case, Check, Known, Measured, Output, Part, Suite, Term, Unordered
from .trial import Attempt, Trial
from .values import Numbers, Other, Raised, Record, Stopped, Table, Value, form


class Failure(Struct, frozen=True):
    claim: str  # the title of the first check that failed
    example: tuple[str, ...] = ()
    advice: str = ""
    mistake: str = ""  # the id of the known mistake, if exactly one matched


class Verdict(Struct, frozen=True):
    passed: list[bool]  # for each check
    failure: Failure | None = None


def conclude(
    trial: Trial,
    shrink: Callable[[int, Attempt], Attempt] | None = None,
    *,
    shows_expected: bool = True,
) -> Verdict:
    failed = trial.first_failed
    if failed is None:
        return Verdict([*trial.passed])
    suite = trial.suite
    check = suite.checks[failed]
    attempt = next(attempt for attempt in trial.attempts[failed] if not attempt.passed)
    matches = trial.matching_mistakes()
    if shrink and not isinstance(attempt.outputs[-1], Stopped):
        attempt = shrink(failed, attempt)
    if len(matches) == 1:
        advice, mistake = matches[0].hint, matches[0].id
    else:
        advice, mistake = _general_advice(check, attempt), ""
    example = explain(suite, attempt, shows_expected)
    return Verdict([*trial.passed], Failure(check.title, example, advice, mistake))


def _general_advice(check: Check, attempt: Attempt) -> str:
    if Other("None") in attempt.outputs:
        return "Does every path through it end in a `return`?"
    # An error or a wrong shape speaks for itself, and the check's advice is about values.
    return check.advice if misfit(attempt.case, attempt.outputs) is None else ""


def failure_lines(failure: Failure) -> list[str]:
    """The example, then the advice, indented to stand under a heading."""
    return [f"    {line}" for line in failure.example] + [
        f"  {line}" for line in failure.advice.splitlines()
    ]


def explain(suite: Suite, attempt: Attempt, shows_expected: bool) -> tuple[str, ...]:
    case, outputs, _ = attempt
    calls = [show_call(suite.name, suite.parameters, call.arguments) for call in case.calls]
    if isinstance(last := outputs[-1], Stopped):
        culprit = [calls[len(outputs) - 1]] if last.by_this_call else []
        return (*culprit, describe_stop(last, suite.seconds))
    wrong = misfit(case, outputs)
    if wrong is not None:
        is_known = isinstance(case.left, Output) and isinstance(case.right, Known)
        right = evaluate(case.right, ()) if is_known and case.relation == "equal to" else None
        expected = _described(right) if right else case.calls[wrong].form.strip()
        return (calls[wrong], *map(printable, _misfit_lines(outputs[wrong], expected)))
    if len(calls) > 1:
        calls = [f"{letter} = {call}" for letter, call in zip(ascii_lowercase, calls, strict=False)]
    return (*calls, *map(printable, _comparison_lines(case, outputs, shows_expected)))


def describe_stop(stop: Stopped, seconds: float) -> str:
    if stop.cause == "time":
        return f"stopped at the time limit of {seconds:g} s. Is there a loop that never ends?"
    if stop.cause == "memory":
        return "stopped at the memory limit. Does a list or an array grow without end?"
    return "ended Python itself, by a crash or an exit, before it returned."


def _misfit_lines(output: Value, expected_form: str) -> list[str]:
    if isinstance(output, Raised):
        return [f"raised  {output.error}", *([f"in      {output.place}"] if output.place else [])]
    return [f"yours     {_described(output)}", f"expected  {expected_form}"]


def _described(value: Value) -> str:
    kind, shown = form(value).strip(), show(value)
    is_truth = isinstance(value, Numbers) and value.style == "bool" and not value.shape
    speaks_for_itself = is_truth or shown in (kind, "[]") or isinstance(value, Record)
    return shown if speaks_for_itself else f"{kind}: {shown}"


def _comparison_lines(case: Case, outputs: Sequence[Value], shows_expected: bool) -> list[str]:
    left, right = evaluate(case.left, outputs), evaluate(case.right, outputs)
    where, yours, expected = _side_by_side(left, right, case)
    if len(case.calls) > 1 and not isinstance(case.right, Known):
        first, second = _formula(case.left, "a"), _formula(case.right, "a")
        width = max(len(first), len(second))
        return [
            f"{first} should be {case.relation} {second}, but",
            *where,
            f"{first:{width}}  is {yours}",
            f"{second:{width}}  is {expected}",
        ]
    if case.relation != "equal to":
        expected = f"{case.relation} {expected}"
    elif len(case.atol) == 1 and case.atol[0] >= 1e-4:
        expected += f", give or take {case.atol[0]:.2g}"
    subject = _formula(case.left, "a" if len(case.calls) > 1 else "the result")
    heading = [] if isinstance(case.left, Output | Unordered) else [f"{subject}:"]
    return [*heading, *where, f"yours     {yours}", *[f"expected  {expected}"] * shows_expected]


def _side_by_side(left: Value, right: Value, case: Case) -> tuple[list[str], str, str]:
    """Both values, or the first entries that differ, with enough digits to tell them apart."""
    where: list[str] = []
    if isinstance(left, Numbers) and isinstance(right, Numbers) and left.shape == right.shape:
        at = first_difference(left.values, right.values, case.rtol, case.atol)
        if len(left.values) > MAX_SHOWN and at is not None:
            where = [f"at position {list(map(int, np.unravel_index(at, left.shape)))}:"]
            left, right = Numbers((), [left.values[at]]), Numbers((), [right.values[at]])
    elif isinstance(left, Table) and isinstance(right, Table) and show(left) == show(right):
        for name, mine, theirs in zip(left.columns, left.cells, right.cells, strict=False):
            if (at := first_difference(mine, theirs, case.rtol, case.atol)) is not None:
                where = [f"in column {name!r}, at row position {at}:"]
                return where, show_entry(mine[at], 12), show_entry(theirs[at], 12)
    decimals = next((d for d in (6, 9, 12, 16) if show(left, d) != show(right, d)), 6)
    return where, show(left, decimals), show(right, decimals)


def _formula(term: Term, first_output: str) -> str:
    def words(part: Term, bracketed: bool = False) -> str:
        match part:
            case Output(call):
                return ascii_lowercase[call] if call else first_output
            case Known(value):
                return show(value)
            case Arithmetic(symbol, left, right):
                text = f"{words(left, True)} {symbol} {words(right, True)}"
                return f"({text})" if bracketed else text
            case Part(whole, key):
                return f"{words(whole, True)}[{key!r}]"
            case Unordered(names):
                return words(names)
            case Measured(label, terms=terms):
                return label.format(*map(words, terms))

    return words(term)
