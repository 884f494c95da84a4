"""Turn a trial into a verdict: a message about the first check that failed."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from string import ascii_lowercase

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..causes.crashes import line_of, meaning_of
from ..causes.forms import find_shape_fix, form_reason
from ..causes.known import Match, find_known_mistake, reason_for
from ..causes.reasons import Reason
from ..plain_data.printing import MAX_SHOWN, printable, show, show_call, show_entry
from ..plain_data.values import (
    Numbers,
    Other,
    Raised,
    Record,
    Stopped,
    Table,
    Value,
    form,
    is_finite,
)
from .comparing import ROUGH, evaluate, first_difference, misfit
from .headlines import also_fails
from .suite import Arithmetic, Case, Check, Known, Measured, Output, Part, Term, Unordered
from .trial import Attempt, Trial

MAX_OTHERS = 2


class Failure(Struct, frozen=True):
    claim: str  # the title of the first check that failed
    example: tuple[str, ...] = ()
    advice: str = ""
    mistake: str = ""  # the id of the known mistake, if exactly one matched
    cause: str = ""  # the id of the general explanation, if one fits
    line: str = ""  # the student's line that it blames
    edit: str = ""  # the change that would mend that line. Only a self-learner may see it
    others: "tuple[Failure, ...]" = ()  # later checks that fail in another way
    reasons: tuple[Reason, ...] = ()  # each statement that the advice makes about the answer


class Verdict(Struct, frozen=True):
    failure: Failure | None = None


def conclude(
    trial: Trial,
    shrink: Callable[[int, Attempt], Attempt] | None = None,
    *,
    shows_expected: bool = True,
) -> Verdict:
    """The first failed check with an example, and the known mistake or the form if one fits."""
    failed = trial.first_failed
    if failed is None:
        return Verdict()
    trial.run_the_rest()
    suite = trial.suite
    check = suite.checks[failed]
    attempt = trial.first_failed_attempt(failed)
    if shrink and not isinstance(attempt.outputs[-1], Stopped):
        attempt = shrink(failed, attempt)
    trial.shown = attempt
    failure = failure_on(trial, check, attempt, shows_expected)
    match = find_known_mistake(trial, failed)
    if match and (reason := reason_for(match, trial)):
        failure = _named(failure, reason)
    elif reform := find_shape_fix(trial):
        reason = form_reason(trial, reform)
        return Verdict(replace(failure, advice=reason.words, cause="form", reasons=(reason,)))
    firm = match if failure.mistake and failure.reasons[0].id != "likeness" else None
    others = _others(trial, failed, firm) if suite.parameters else ()
    return Verdict(replace(failure, others=tuple(islice(others, MAX_OTHERS))))


def _named(failure: Failure, reason: Reason) -> Failure:
    return replace(failure, advice=reason.words, mistake=reason.subject, reasons=(reason,))


def named_mistake(failure: Failure, mistake: str, hint: str) -> Failure:
    """Adds the mistake's hint. It says only that the results match, since other code could too."""
    advice = hint and f"Its results match those of a known mistake.\n{hint}"
    return replace(failure, advice=advice, mistake=mistake)


def _others(trial: Trial, first: int, known: Match | None) -> Iterator[Failure]:
    """The later checks that fail in another way than the first, or than its `known` mistake."""
    seen = {_symptom(trial.first_failed_attempt(first))}
    also = known.trace.also if known else None
    accounted_for = set(also if also is not None else range(len(trial.passed)))
    if first in trial.stopped:  # being stopped explains no wrong value
        accounted_for = set(trial.stopped)
    for number, check in enumerate(trial.suite.checks):
        if number <= first or trial.passed[number]:
            continue
        attempt = trial.first_failed_attempt(number)
        is_apart = number not in accounted_for
        # A wrong formula may give anything at the edges, so after one only a crash is news.
        is_new = _symptom(attempt) not in seen and (attempt.crash or attempt.changed or first > 0)
        if known and known.trace.later is not None and number not in known.differs_in:
            continue
        if is_apart or is_new:
            other = failure_on(trial, check, attempt)
            match = find_known_mistake(trial, number) if is_apart else None
            if match and match.is_conclusive and (reason := reason_for(match, trial)):
                other = _named(other, reason)
                accounted_for.update(match.trace.also or ())
            elif attempt.crash:
                other = replace(other, advice=meaning_of(attempt.crash))
            elif not is_apart:  # the first fault may be why this check fails, and not its own
                other = replace(other, advice="")
            yield other
        seen.add(_symptom(attempt))


def _symptom(attempt: Attempt) -> str:
    if attempt.crash:
        return attempt.crash.kind or attempt.crash.error  # each banned routine is its own symptom
    if attempt.changed:
        return "changed"
    if misfit(attempt.case, attempt.outputs) is not None:
        return type(attempt.outputs[-1]).__name__
    return "value" if all(map(is_finite, attempt.outputs)) else "not finite"


def failure_on(
    trial: Trial, check: Check, attempt: Attempt, shows_expected: bool = True
) -> Failure:
    """That check's failure, with this attempt as its example."""
    example = _example(trial, attempt, shows_expected)
    return Failure(check.title, example, fitting_advice(check, attempt))


def fitting_advice(check: Check, attempt: Attempt) -> str:
    """The check's own advice, if the answer fails in the way that it is about."""
    if Other("None") in attempt.outputs:
        return "Does every path through it end in a `return`?"
    # An error or a wrong shape speaks for itself, and the check's advice is about values.
    return check.advice if misfit(attempt.case, attempt.outputs) is None else ""


def failure_lines(failure: Failure) -> list[str]:
    """The example, then the advice, indented to stand under a heading."""
    lines = [f"    {line}" for line in failure.example]
    lines += [f"  {line}" for line in failure.advice.splitlines()]
    for other in failure.others:
        lines += [f"  {also_fails(other.claim)}", *failure_lines(other)]
    return lines


def _example(trial: Trial, attempt: Attempt, shows_expected: bool) -> tuple[str, ...]:
    suite, (case, outputs, _) = trial.suite, attempt
    calls = [show_call(suite.name, suite.parameters, call.arguments) for call in case.calls]
    if isinstance(last := outputs[-1], Stopped):
        culprit = [calls[len(outputs) - 1]] if last.by_this_call else []
        return (*culprit, describe_stop(last, suite.seconds, trial.has_returned))
    if attempt.changed:
        return calls[0], f"changed  {', '.join(attempt.changed)}"
    wrong = misfit(case, outputs)
    if wrong is not None:
        is_known = isinstance(case.left, Output) and isinstance(case.right, Known)
        right = evaluate(case.right, ()) if is_known and case.relation == "equal to" else None
        expected = _described(right) if right else case.calls[wrong].form.strip()
        return (calls[wrong], *map(printable, _misfit_lines(outputs[wrong], expected)))
    if len(calls) > 1:
        calls = [f"{letter} = {call}" for letter, call in zip(ascii_lowercase, calls, strict=False)]
    return (*calls, *map(printable, _comparison_lines(case, outputs, shows_expected)))


def guarded_example(trial: Trial, attempt: Attempt, own_code: Sequence[str]) -> tuple[str, ...]:
    """For a child that holds a model answer, which any text or long result could spell out.

    It repeats at most one number of four digits, or the type of an error and the student's line.
    """
    suite, (case, outputs, _) = trial.suite, attempt
    call = show_call(suite.name, suite.parameters, case.calls[0].arguments)
    if crash := attempt.crash:
        kind, line = crash.kind, line_of(crash, own_code)
        is_known = kind == "LinAlgError" or isinstance(getattr(builtins, kind, None), type)
        return (
            call,
            f"raised  {kind if is_known else 'an error'}",
            *[f"in      {line}"] * bool(line),
        )
    if isinstance(last := outputs[-1], Stopped):
        return call, describe_stop(last, suite.seconds, trial.has_returned)
    if attempt.changed:
        return call, f"changed  {', '.join(attempt.changed)}"
    if (wrong := misfit(case, outputs)) is not None:
        yours = outputs[wrong]
        is_small = isinstance(yours, Numbers) and len(yours.shape) < 3
        told = form(yours).strip() if is_small or yours == Other("None") else "another form"
        return call, f"yours     {told}", f"expected  {case.calls[wrong].form}"
    left, right = evaluate(case.left, outputs), evaluate(case.right, outputs)
    if not isinstance(case.right, Known) or not isinstance(case.left, Output):
        return (call,)
    if isinstance(left, Numbers) and isinstance(right, Numbers) and case.relation == "equal to":
        at = first_difference(left.values, right.values, case.rtol, case.atol) or 0
        where = [f"at entry {at}:"] * bool(left.shape)
        return call, *where, f"yours     {left.values[at]:.4g}", f"expected  {right.values[at]:.4g}"
    return call, printable(f"expected  {show(right)}")


def describe_stop(stop: Stopped, seconds: float, has_returned: bool = False) -> str:
    """Why code did not finish. `has_returned` says that other calls of it did."""
    limit = f"stopped at the time limit of {seconds:g} s"
    if stop.cause == "time" and has_returned:
        return (
            f"{limit}, which is for all the cases together. It returned on others, so it may "
            "only be too slow. Which step takes the time?"
        )
    if stop.cause == "time":
        return f"{limit}. Is there a loop that never ends? Or is it just too slow?"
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
    elif len(case.atol) == 1 and case.atol[0] > ROUGH:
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
