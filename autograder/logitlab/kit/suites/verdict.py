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
from .comparing import ROUGH_TOLERANCE, evaluate, first_difference, first_wrong_form
from .headlines import also_fails
from .suite import Arithmetic, Case, Check, Known, Measured, Output, Part, Term, Unordered
from .trial import Attempt, Trial

MAX_OTHERS = 2  # further failed checks that one message tells of


class Failure(Struct, frozen=True):
    """Why an answer fails, as the student is told: a check's title, an example, and advice."""

    claim: str  # the title of the first check that failed
    example: tuple[str, ...] = ()
    advice: str = ""
    mistake: str = ""  # the id of the known mistake, if exactly one matched
    cause: str = ""  # the id of the general explanation, if one fits
    line: str = ""  # the student's line that it blames
    edit: str = ""  # the change that would mend that line. Only a self-learner may see it
    others: "tuple[Failure, ...]" = ()  # later checks that fail in another way
    reasons: tuple[Reason, ...] = ()  # each statement that the advice makes about the answer
    hint: str = ""  # the author's own words for the known mistake, which the advice includes


def find_failure(
    trial: Trial,
    shrink: Callable[[int, Attempt], Attempt] | None = None,
    *,
    shows_expected: bool = True,
) -> Failure | None:
    """Return the trial's first failed check, with an example and advice, or None if all passed.

    The advice names a known mistake, or a way to mend the result's shape, if one fits. `shrink`
    makes the example smaller. This also tries the trial's remaining cases, and sets its `shown`.
    """
    failed = trial.first_failed
    if failed is None:
        return None
    trial.run_remaining_cases()
    suite = trial.suite
    check = suite.checks[failed]
    attempt = trial.first_failed_attempt(failed)
    if shrink and not isinstance(attempt.outputs[-1], Stopped):
        attempt = shrink(failed, attempt)
    trial.shown = attempt
    failure = failure_on(trial, check, attempt, shows_expected)
    match = find_known_mistake(trial, failed)
    if match and (reason := reason_for(match, trial)):
        failure = _with_reason(failure, match, reason)
    elif fix := find_shape_fix(trial):
        reason = form_reason(trial, fix)
        return replace(failure, advice=reason.words, cause="form", reasons=(reason,))
    is_sure_of_mistake = failure.mistake and failure.reasons[0].id != "likeness"
    sure_match = match if is_sure_of_mistake else None
    others = _other_failures(trial, failed, sure_match) if suite.parameters else ()
    return replace(failure, others=tuple(islice(others, MAX_OTHERS)))


def _with_reason(failure: Failure, match: Match, reason: Reason) -> Failure:
    """Return the failure with the known mistake that it matches, and the words for that."""
    known = match.mistake
    return replace(
        failure, advice=reason.words, mistake=known.id, hint=known.hint, reasons=(reason,)
    )


def with_known_mistake(failure: Failure, mistake: str, hint: str) -> Failure:
    """Return the failure with a known mistake's id and hint.

    The advice says only that the results match, since other code could give them too.
    """
    advice = hint and f"Its results match those of a known mistake.\n{hint}"
    return replace(failure, advice=advice, mistake=mistake, hint=hint)


def _other_failures(trial: Trial, first: int, known: Match | None) -> Iterator[Failure]:
    """Yield the later checks that fail in another way than the first, or its `known` mistake."""
    seen = {_symptom(trial.first_failed_attempt(first))}
    # The checks that the first fault is taken to explain: all of them, unless more is known.
    also = known.trace.also if known else None
    accounted_for = set(also if also is not None else range(len(trial.passed)))
    if first in trial.stopped:  # being stopped explains no wrong value
        accounted_for = set(trial.stopped)
    for number, check in enumerate(trial.suite.checks):
        if number <= first or trial.passed[number]:
            continue
        attempt = trial.first_failed_attempt(number)
        is_separate = number not in accounted_for
        # A wrong formula may give anything at the edges, so after one only a crash is news.
        is_new = _symptom(attempt) not in seen and (attempt.crash or attempt.changed or first > 0)
        if known and known.trace.later is not None and number not in known.differs_in:
            continue  # it fails just as the known mistake does
        if is_separate or is_new:
            other = failure_on(trial, check, attempt)
            match = find_known_mistake(trial, number) if is_separate else None
            if match and match.is_conclusive and (reason := reason_for(match, trial)):
                other = _with_reason(other, match, reason)
                accounted_for.update(match.trace.also or ())
            elif attempt.crash:
                other = replace(other, advice=meaning_of(attempt.crash))
            elif not is_separate:  # the first fault may be why this check fails, and not its own
                other = replace(other, advice="")
            yield other
        seen.add(_symptom(attempt))


def _symptom(attempt: Attempt) -> str:
    """Return a label that is equal for attempts that fail in the same general way."""
    if attempt.crash:
        return attempt.crash.kind or attempt.crash.error  # each banned routine is its own symptom
    if attempt.changed:
        return "changed"
    if first_wrong_form(attempt.case, attempt.outputs) is not None:
        return type(attempt.outputs[-1]).__name__
    return "value" if all(map(is_finite, attempt.outputs)) else "not finite"


def failure_on(
    trial: Trial, check: Check, attempt: Attempt, shows_expected: bool = True
) -> Failure:
    """Return that check's failure, with this attempt as its example."""
    example = _example(trial, attempt, shows_expected)
    return Failure(check.title, example, fitting_advice(check, attempt))


def fitting_advice(check: Check, attempt: Attempt) -> str:
    """Return the check's advice if the answer fails on its values, and a hint if it gave None."""
    if Other("None") in attempt.outputs:
        return "Does every path through it end in a `return`?"
    # An error or a wrong shape speaks for itself, and the check's advice is about values.
    return check.advice if first_wrong_form(attempt.case, attempt.outputs) is None else ""


def failure_lines(failure: Failure) -> list[str]:
    """Return the example, the advice and any further failures, indented to go under a heading."""
    lines = [f"    {line}" for line in failure.example]
    lines += [f"  {line}" for line in failure.advice.splitlines()]
    for other in failure.others:
        lines += [f"  {also_fails(other.claim)}", *failure_lines(other)]
    return lines


def _example(trial: Trial, attempt: Attempt, shows_expected: bool) -> tuple[str, ...]:
    """Return the lines that show a failing attempt: its calls, and what was wrong with them."""
    suite, (case, outputs, _) = trial.suite, attempt
    calls = [show_call(suite.name, suite.parameters, call.arguments) for call in case.calls]
    if isinstance(last := outputs[-1], Stopped):
        culprit = [calls[len(outputs) - 1]] if last.by_this_call else []
        return (*culprit, describe_stop(last, suite.seconds, trial.has_returned))
    if attempt.changed:
        return calls[0], f"changed  {', '.join(attempt.changed)}"
    wrong = first_wrong_form(case, outputs)
    if wrong is not None:
        is_known = isinstance(case.left, Output) and isinstance(case.right, Known)
        right = evaluate(case.right, ()) if is_known and case.relation == "equal to" else None
        expected = _describe_value(right) if right else case.calls[wrong].form.strip()
        return (calls[wrong], *map(printable, _wrong_form_lines(outputs[wrong], expected)))
    if len(calls) > 1:
        calls = [f"{letter} = {call}" for letter, call in zip(ascii_lowercase, calls, strict=False)]
    return (*calls, *map(printable, _comparison_lines(case, outputs, shows_expected)))


def guarded_example(trial: Trial, attempt: Attempt, own_code: Sequence[str]) -> tuple[str, ...]:
    """Return a failing attempt's example, for a child that also holds a model answer.

    Any text or long result from there could spell that answer out. So this repeats at most one
    number of four digits, or the type of an error and the student's line.
    """
    suite, (case, outputs, _) = trial.suite, attempt
    call = show_call(suite.name, suite.parameters, case.calls[0].arguments)
    if crash := attempt.crash:
        kind, line = crash.kind, line_of(crash, own_code)
        is_known = kind == "LinAlgError" or isinstance(getattr(builtins, kind, None), type)
        raised = f"raised  {kind if is_known else 'an error'}"
        return (call, raised, f"in      {line}") if line else (call, raised)
    if isinstance(last := outputs[-1], Stopped):
        return call, describe_stop(last, suite.seconds, trial.has_returned)
    if attempt.changed:
        return call, f"changed  {', '.join(attempt.changed)}"
    if (wrong := first_wrong_form(case, outputs)) is not None:
        yours = outputs[wrong]
        is_small = isinstance(yours, Numbers) and len(yours.shape) < 3
        shown = form(yours).strip() if is_small or yours == Other("None") else "another form"
        return call, f"yours     {shown}", f"expected  {case.calls[wrong].form}"
    left, right = evaluate(case.left, outputs), evaluate(case.right, outputs)
    if not isinstance(case.right, Known) or not isinstance(case.left, Output):
        return (call,)
    if isinstance(left, Numbers) and isinstance(right, Numbers) and case.relation == "equal to":
        at = first_difference(left.values, right.values, case.rtol, case.atol) or 0
        where = [f"at entry {at}:"] if left.shape else []
        return call, *where, f"yours     {left.values[at]:.4g}", f"expected  {right.values[at]:.4g}"
    return call, printable(f"expected  {show(right)}")


def describe_stop(stop: Stopped, seconds: float, has_returned: bool = False) -> str:
    """Return why code did not finish, in words. `has_returned` says that other calls of it did."""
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


def _wrong_form_lines(output: Value, expected_form: str) -> list[str]:
    """Return the lines for a call that raised an error, or gave the wrong type or shape."""
    if isinstance(output, Raised):
        raised = f"raised  {output.error}"
        return [raised, f"in      {output.place}"] if output.place else [raised]
    return [f"yours     {_describe_value(output)}", f"expected  {expected_form}"]


def _describe_value(value: Value) -> str:
    """Return a value with its form before it, unless the form would add nothing."""
    kind, shown = form(value).strip(), show(value)
    is_truth = isinstance(value, Numbers) and value.style == "bool" and not value.shape
    speaks_for_itself = is_truth or shown in (kind, "[]") or isinstance(value, Record)
    return shown if speaks_for_itself else f"{kind}: {shown}"


def _comparison_lines(case: Case, outputs: Sequence[Value], shows_expected: bool) -> list[str]:
    """Return the lines that set the two sides of a failed claim against each other."""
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
    elif len(case.atol) == 1 and case.atol[0] > ROUGH_TOLERANCE:
        expected += f", give or take {case.atol[0]:.2g}"
    subject = _formula(case.left, "a" if len(case.calls) > 1 else "the result")
    heading = [] if isinstance(case.left, Output | Unordered) else [f"{subject}:"]
    lines = [*heading, *where, f"yours     {yours}"]
    return [*lines, f"expected  {expected}"] if shows_expected else lines


def _side_by_side(left: Value, right: Value, case: Case) -> tuple[list[str], str, str]:
    """Return a line on where two values differ, if one is needed, and each value as text.

    Of large values, only the first entries that differ are shown. Both get enough digits to be told
    apart.
    """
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
    """Return a term as text. The first call is `first_output`, and later ones are b, c, ..."""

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
