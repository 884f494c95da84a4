"""Try the general explanations, and add those that hold to a failure."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from ..calling.caller import TooManySteps, Variation, Workbench
from ..plain_data.arguments import is_special, values_in
from ..plain_data.printing import printable
from ..plain_data.values import Other, Stopped, form, is_finite
from ..source.statements import UNPARSABLE
from ..suites.comparing import agree, misfit
from ..suites.suite import Suite
from ..suites.trial import Attempt, Trial, attempt_each
from ..suites.verdict import Failure, fitting_advice
from .arguments import argument_reason
from .calls import calls_reason
from .crashes import line_of, meaning_of
from .failing import condition_in, results_in_common
from .forms import right_of
from .lines import MAX_STEPS_PER_CALL, Repairs, repairs
from .questions import OF_A_STEP, OF_PLACES, OF_REPEATS, OF_STEPS
from .reasons import Reason
from .relations import relation_in
from .shapes import shape_reason
from .source import (
    has_while,
    is_unfinished,
    ones_added,
    stuck_loops,
    unread_arguments,
    without_handlers,
)

PUBLIC_STEPS, HIDDEN_STEPS = 400_000, 800_000
EXTRA_SECONDS, EXTRA_SECONDS_IF_HUNG = 20, 5
MAX_SOURCE = 8_000  # characters of one function whose edits are tried
MAX_REASONS = 2  # apart from the lines

_CONSTANT = "Apart from the examples, it gives the same value wherever it gives one that fits."
_STATE = (
    "The same call does not always give the same result. Is something kept from one call to the "
    "next, or drawn at random where it should not be? There may be another fault as well."
)
_WHILE = "If it is not just slow: can a `while` loop of yours go on for ever on some input?"
_CHANGED = (
    "It changes its caller's `{}`. After `b = a`, both names mean the same object. Where do you "
    "need a copy?"
)
_REFUSED = "That line cannot cope with this input. What does its error say that it needs?"
_NOT_FINITE = {
    "overflow": ", where a number grows too large for a float",
    "divide by zero": ", from a division by 0 or the logarithm of 0",
    "invalid": ", from a step that has no value, such as 0 / 0 or the logarithm of a negative",
}
# These only describe a failure, so a check's own advice still has something to add.
_DESCRIPTIONS = {"not_finite", "near_miss", "condition", "too_few", "too_many", "one_part"}
_DESCRIPTIONS |= {"range", "argument"}
_UNSURE = {"symptom", "likeness"}  # of a known mistake


def for_explaining(trial: Trial) -> Suite:
    """Its suite with a generous time limit, since the search for causes is limited in steps.

    An answer that has hung gets less, because a loop in a module or around `except:` escapes that.
    """
    extra = EXTRA_SECONDS_IF_HUNG if trial.time_outs else EXTRA_SECONDS
    return replace(trial.suite, seconds=trial.suite.seconds + extra)


def can_be_explained(failure: Failure | None) -> bool:
    """Whether it has no cause yet, and no known mistake that is beyond doubt."""
    if failure is None or failure.cause:
        return False
    return not failure.mistake or bool(failure.reasons and failure.reasons[-1].id in _UNSURE)


def explained(
    failure: Failure,
    trial: Trial,
    functions: Sequence[str],
    bench: Workbench,
    *,
    is_guarded: bool = False,
) -> Failure:
    """The failure with its reasons, and the lines on which a small edit would mend it.

    `functions` holds the source of the answer, if it has one, and then of its own helpers.
    `is_guarded` says that the bench holds a model answer, so that no text from it may be repeated.
    """
    failed = trial.first_failed
    if failed is None or not can_be_explained(failure):
        return failure
    functions = [source for source in functions if _can_be_edited(source)]
    attempt = trial.shown or trial.first_failed_attempt(failed)
    seen = list(islice(_seen(trial, attempt, functions, bench, is_guarded), MAX_REASONS))
    # An answer that keeps something between calls would keep it between edits too. And an edit that
    # gets round a second column of ones would blame a sound line.
    editable = [] if any(reason.id in ("state", "ones") for reason in seen) else functions
    steps = HIDDEN_STEPS if trial.ran_hidden else PUBLIC_STEPS
    search = repairs(trial, editable, bench, steps, [reason.line for reason in seen])
    is_whole = bool(search.lines and search.lines[0].is_whole)
    proven = [_pointer(search, attempt, functions)] if search.lines else []
    is_one_slip = is_whole and not search.needs_all and len(search.lines) == 1
    if not (is_one_slip or trial.stopped) and (way := argument_reason(trial, editable, bench)):
        proven, search, is_whole = [way], Repairs([]), True
    if failure.mistake:
        return _with_mistake(failure, seen, proven, search)
    # A check's advice is about a wrong number, or about an inf or a nan that arithmetic has made.
    is_advisable = not _is_lost(attempt) or any(reason.id == "not_finite" for reason in seen)
    if not (reasons := [*seen, *proven]):
        return failure if is_advisable else replace(failure, advice="")
    told = [part for r in reasons for part in (r.words, "" if proven else r.question) if part]
    if is_advisable and not proven and all(reason.id in _DESCRIPTIONS for reason in seen):
        told.append(fitting_advice(trial.suite.checks[failed], attempt))
    return replace(
        _with_lines(failure, reasons, search),
        advice="\n".join(filter(None, told)),
        cause=reasons[0].id,
        others=() if is_whole else failure.others,
    )


def _with_mistake(
    failure: Failure, seen: list[Reason], proven: list[Reason], search: Repairs
) -> Failure:
    """A match in an error or a nan keeps its hint. One in a few cases gives way to a fact."""
    facts = [
        *(reason for reason in seen if reason.id in ("calls", "not_finite", "hidden")),
        *proven,
    ]
    if not facts:
        return failure
    words = [reason.words for reason in facts]
    if failure.reasons[0].id == "likeness":
        failure = replace(failure, advice="\n".join(words), mistake="", cause=facts[0].id)
        return _with_lines(replace(failure, others=()), facts, search)
    failure = replace(failure, advice="\n".join([failure.advice, *words]).strip())
    return _with_lines(failure, [*failure.reasons, *facts], search)


def _with_lines(failure: Failure, reasons: list[Reason], search: Repairs) -> Failure:
    lines = [reason.line for reason in reversed(reasons) if reason.line]
    edits = [repair.edit for repair in search.lines[: 1 + search.needs_all]]
    edit = max(edits, key=len, default="")
    return replace(failure, reasons=tuple(reasons), line=next(iter(lines), ""), edit=edit)


def _can_be_edited(source: str) -> bool:
    try:
        return len(source) <= MAX_SOURCE and isinstance(ast.parse(source).body[0], ast.FunctionDef)
    except (*UNPARSABLE, IndexError):
        return False


def _seen(
    trial: Trial, attempt: Attempt, functions: Sequence[str], bench: Workbench, is_guarded: bool
) -> Iterator[Reason]:
    """What can be observed of the answer as it is, the most telling first.

    `attempt` is the example that the student is shown.
    """
    failed = trial.first_failed or 0
    # No limit on steps stops every loop, so an answer that has hung is not given the chance again.
    can_watch = not is_guarded and not trial.time_outs
    if isinstance(stop := attempt.outputs[-1], Stopped):
        stuck = next(stuck_loops(functions), None)
        if stuck and stop.cause != "crash":
            yield stuck
        elif stop.cause == "time" and trial.has_returned and has_while(functions):
            yield Reason("slow", _WHILE)
    elif crash := attempt.crash:
        meaning = meaning_of(replace(crash, details="") if is_guarded else crash)
        if (line := line_of(crash, functions)) or meaning:
            yield Reason("crash", meaning or _REFUSED, line=line)
        yield from _of_ones(trial, attempt, functions)
        if can_watch and (reason := shape_reason(attempt, functions, bench)):
            yield reason
        yield from filter(None, [condition_in(trial, failed)])
    elif attempt.changed:
        yield Reason("changed", _CHANGED.format(attempt.changed[0]), subject=attempt.changed[0])
    elif Other("None") in attempt.outputs:
        yield Reason("no_return", "It returns None. Does every path through it end in a `return`?")
    elif Other("...") in attempt.outputs and is_unfinished(functions):
        yield Reason("unfinished", "It still returns `...`. Put your result in place of the dots.")
    else:
        yield from _of_ones(trial, attempt, functions)
        if can_watch:
            yield from _hidden_error(trial, attempt, functions, bench)
        yield from _of_wrong_values(trial, attempt, functions, bench, can_watch)


def _of_wrong_values(
    trial: Trial, attempt: Attempt, functions: Sequence[str], bench: Workbench, can_watch: bool
) -> Iterator[Reason]:
    failed, right = trial.first_failed or 0, right_of(attempt.case)
    unread = list(islice(unread_arguments(trial.suite, functions), 1))
    if _is_lost(attempt):
        yield from _first_not_finite(attempt, functions, bench)
        yield from unread
        return
    if trial.is_constant:
        yield from (Reason("constant", _CONSTANT, "every case"), *unread)
        return
    yield from unread
    if right and not trial.time_outs and _varies(attempt, bench):
        yield Reason("state", _STATE)
        return
    shape = shape_reason(attempt, functions, bench) if can_watch and functions else None
    relation = relation_in(trial, failed)
    yield from filter(None, [shape, relation])
    if can_watch and not shape and (not relation or relation.id in _DESCRIPTIONS):
        yield from filter(None, [calls_reason(trial, attempt, bench)])
    if not relation:
        yield from filter(None, [results_in_common(trial, failed) or condition_in(trial, failed)])


def _is_lost(attempt: Attempt) -> bool:
    """Whether it gives an inf or a nan where none is expected."""
    right = right_of(attempt.case)
    return (right is None or is_finite(right)) and not all(map(is_finite, attempt.outputs))


def _varies(attempt: Attempt, bench: Workbench) -> bool:
    """Whether the result changes from call to call in a way that could be why this case fails."""
    case = attempt.case
    again = attempt_each([case] * 2, bench)
    one, other = again[0].outputs[0], again[-1].outputs[0]
    if again[0].passed or form(one) != form(other):
        return True
    is_alike = repr(one) == repr(other) or agree(one, other, case.rtol, case.atol)
    return not is_alike and misfit(case, attempt.outputs) is None


def _of_ones(trial: Trial, attempt: Attempt, functions: Sequence[str]) -> Iterator[Reason]:
    """A second column of ones, in an answer that is wrong from its first check on."""
    call = attempt.case.calls[0].arguments
    if call and not is_special(call) and trial.first_failed == 0:
        yield from islice(ones_added(trial.suite, functions, values_in(call)), 1)


def _hidden_error(
    trial: Trial, attempt: Attempt, functions: Sequence[str], bench: Workbench
) -> Iterator[Reason]:
    """An error that an `except` catches on this case, and not on one that passes."""
    if not (source := without_handlers(functions)):
        return
    passed = [a.case for a in trial.attempts[trial.first_failed or 0] if a.passed][:1]
    bench.variation = Variation(source, MAX_STEPS_PER_CALL)
    shown, *others = attempt_each([attempt.case, *passed], bench)
    bench.variation = Variation()
    crash = shown.crash
    if crash and crash.error != TooManySteps.__name__ and all(other.passed for other in others):
        error = printable(crash.error.partition("\n")[0])
        yield Reason("hidden", f"On this case an `except` of yours catches an error:\n  {error}")


def _first_not_finite(
    attempt: Attempt, functions: Sequence[str], bench: Workbench
) -> Iterator[Reason]:
    bench.variation = Variation(is_strict=True)
    crash = attempt_each([attempt.case], bench)[0].crash
    bench.variation = Variation()
    if crash and "FloatingPoint" in crash.error and (line := line_of(crash, functions)):
        how = next((words for key, words in _NOT_FINITE.items() if key in crash.error), "")
        yield Reason("not_finite", f"The first inf or nan arises here{how}:\n  `{line}`", line=line)


def _pointer(search: Repairs, attempt: Attempt, functions: Sequence[str]) -> Reason:
    """Names the lines to change. Its words never give the edit itself."""
    found = search.lines
    where = "this line" if len(found) == 1 else "any one of these lines"
    how = "that starts at" if any(r.question in (OF_REPEATS, OF_PLACES) for r in found) else "to"
    change = f"One small change {how} {where} makes"
    gain = "every case that was tried" if found[0].is_whole else "this check"
    told = [f"{'Two small changes together make' if search.needs_all else change} it pass {gain}:"]
    # The example has numbered the line of an error already, and within its cell.
    raising = line_of(attempt.crash, functions) if attempt.crash else ""
    for repair in found:
        number = "" if repair.line == raising else f", line {repair.number}"
        place = printable(f"  {repair.function}{number}: `{repair.line}`")
        # Dropping a step may mend one check although another needs that step.
        is_doubtful = repair.question == OF_STEPS and not repair.is_whole
        question = OF_A_STEP if is_doubtful else repair.question
        if place not in told:
            told += [place, question]
        elif question != told[-1]:
            told.append(question)
    return Reason(
        "line",
        "\n".join(told),
        "every case" if found[0].is_whole else "this check",
        line=found[0].line if len({repair.line for repair in found}) == 1 else "",
        mended=tuple(dict.fromkeys(repair.source for repair in found)),
    )
