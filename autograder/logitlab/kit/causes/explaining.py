"""Try the general explanations of a failure, and add those that hold to its message."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from ..calling.caller import TooManySteps, Variation, Workbench
from ..plain_data.arguments import argument_values, is_special
from ..plain_data.printing import printable
from ..plain_data.values import Crash, Other, Stopped, form, is_finite
from ..source.statements import UNPARSABLE
from ..suites.comparing import agree, first_wrong_form
from ..suites.suite import Suite
from ..suites.trial import Attempt, Trial, attempt_each
from ..suites.verdict import Failure, fitting_advice
from .arguments import argument_reason
from .calls import calls_reason
from .crashes import line_of, meaning_of
from .expected import expected_result
from .failing import condition_in, results_in_common
from .lines import MAX_STEPS_PER_CALL, Repairs, find_repairs
from .questions import EditHint
from .reasons import Reason, ReasonId
from .relations import relation_in
from .shapes import shape_reason
from .source import (
    has_while,
    is_unfinished,
    second_columns_of_ones,
    stuck_loops,
    unread_arguments,
    without_handlers,
)
from .varying import varying

PUBLIC_STEPS, HIDDEN_STEPS = 400_000, 800_000  # for edits, without and with hidden cases
EXTRA_SECONDS, EXTRA_SECONDS_IF_HUNG = 20, 5  # on top of the exercise's own time limit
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
_UNKNOWN_ERROR = "That line cannot cope with this input. What does its error say that it needs?"
_NOT_FINITE = {  # by the words in NumPy's message, which is the only source
    "overflow": ", where a number grows too large for a float",
    "divide by zero": ", from a division by 0 or the logarithm of 0",
    "invalid": ", from a step that has no value, such as 0 / 0 or the logarithm of a negative",
}
# These only describe a failure, so a check's own advice still has something to add.
_DESCRIPTIONS: set[ReasonId] = {"not_finite", "near_miss", "condition", "too_few", "too_many"}
_DESCRIPTIONS |= {"one_part", "range", "argument"}
# A match with a known mistake that leaves doubt, so a general cause is still looked for.
_DOUBTFUL_MATCHES: set[ReasonId] = {"symptom", "likeness"}
# Observations that are worth telling beside such a match, or in its place.
_FIRM_FACTS: set[ReasonId] = {"calls", "not_finite", "hidden"}


def suite_for_explaining(trial: Trial) -> Suite:
    """Return the trial's suite with a longer time limit, since steps limit the search for causes.

    An answer that has hung gets less, because a loop in a module or around `except:` escapes the
    limit on steps.
    """
    extra = EXTRA_SECONDS_IF_HUNG if trial.time_outs else EXTRA_SECONDS
    return replace(trial.suite, seconds=trial.suite.seconds + extra)


def can_be_explained(failure: Failure | None) -> bool:
    """Return whether the failure has no cause yet, and no known mistake that is beyond doubt."""
    if failure is None or failure.cause:
        return False
    return not failure.mistake or bool(
        failure.reasons and failure.reasons[-1].id in _DOUBTFUL_MATCHES
    )


def explain_failure(
    failure: Failure,
    trial: Trial,
    functions: Sequence[str],
    bench: Workbench,
    *,
    has_model_answer: bool = False,
) -> Failure:
    """Return the failure with its reasons, and the lines on which a small edit would mend it.

    `functions` holds the source of the answer, if it has one, and then of its own helpers.
    `has_model_answer` says that the bench holds a model answer, so that no text from it may be
    repeated.
    """
    failed = trial.first_failed
    if failed is None or not can_be_explained(failure):
        return failure
    functions = [source for source in functions if _can_be_edited(source)]
    attempt = trial.shown or trial.first_failed_attempt(failed)
    observed = list(
        islice(_observe(trial, attempt, functions, bench, has_model_answer), MAX_REASONS)
    )
    mending, repairs = _find_what_mends(trial, attempt, functions, bench, observed)
    if failure.mistake:
        return _add_to_doubtful_match(failure, observed, mending, repairs)
    # A check's advice is about a wrong number, or about an inf or a nan that arithmetic has made.
    arithmetic_failed = any(reason.id == "not_finite" for reason in observed)
    advice_applies = arithmetic_failed or not _gives_unexpected_inf_or_nan(attempt)
    reasons = [*observed, mending] if mending else observed
    if not reasons:
        return failure if advice_applies else replace(failure, advice="")
    paragraphs = []
    for reason in reasons:
        paragraphs.append(reason.in_full)
        if not mending:  # a question is only a guess
            paragraphs.append(reason.question)
    if advice_applies and not mending and all(reason.id in _DESCRIPTIONS for reason in observed):
        paragraphs.append(fitting_advice(trial.suite.checks[failed], attempt))
    explains_all_checks = mending is not None and mending.scope == "every case"
    return replace(
        _with_reasons(failure, reasons, repairs),
        advice="\n".join(filter(None, paragraphs)),
        cause=reasons[0].id,
        others=() if explains_all_checks else failure.others,
    )


def _find_what_mends(
    trial: Trial,
    attempt: Attempt,
    functions: Sequence[str],
    bench: Workbench,
    observed: list[Reason],
) -> tuple[Reason | None, Repairs]:
    """Look for an edit, or a change to the arguments, that makes the answer pass.

    Return the reason that tells of it, and the edits behind that reason, if it rests on any.
    """
    # An answer that keeps something between calls would keep it between edits too. And an edit that
    # gets round a second column of ones would blame a sound line.
    editable = [] if any(reason.id in ("state", "ones") for reason in observed) else functions
    steps = HIDDEN_STEPS if trial.ran_hidden else PUBLIC_STEPS
    repairs = find_repairs(trial, editable, bench, steps, [reason.line for reason in observed])
    is_one_slip = len(repairs.lines) == 1 and repairs.lines[0].mends_all
    if not (is_one_slip or trial.stopped) and (reason := argument_reason(trial, editable, bench)):
        return reason, Repairs([])
    if repairs.lines:
        return _line_reason(repairs, attempt, functions), repairs
    return None, repairs


def _add_to_doubtful_match(
    failure: Failure, observed: list[Reason], mending: Reason | None, repairs: Repairs
) -> Failure:
    """Add firm facts to a failure that names a known mistake on weak evidence.

    A "symptom" keeps its hint, and the facts follow it. A "likeness" is replaced by them.
    """
    facts = [reason for reason in observed if reason.id in _FIRM_FACTS]
    if mending:
        facts.append(mending)
    if not facts:
        return failure
    words = [reason.in_full for reason in facts]
    if failure.reasons[0].id == "likeness":
        advice = "\n".join(words)
        failure = replace(failure, advice=advice, mistake="", hint="", cause=facts[0].id)
        return _with_reasons(replace(failure, others=()), facts, repairs)
    failure = replace(failure, advice="\n".join([failure.advice, *words]).strip())
    return _with_reasons(failure, [*failure.reasons, *facts], repairs)


def _with_reasons(failure: Failure, reasons: list[Reason], repairs: Repairs) -> Failure:
    """Return the failure with these reasons, the last line that they name, and the mending edit."""
    line = next((reason.line for reason in reversed(reasons) if reason.line), "")
    needed = repairs.lines if repairs.needs_both else repairs.lines[:1]
    # Of two repairs, the one that was found second holds both changes, so its diff is the longer.
    edit = max((repair.diff for repair in needed), key=len, default="")
    return replace(failure, reasons=tuple(reasons), line=line, edit=edit)


def _can_be_edited(source: str) -> bool:
    """Return whether the source is a `def` that parses, and is short enough to search."""
    try:
        return len(source) <= MAX_SOURCE and isinstance(ast.parse(source).body[0], ast.FunctionDef)
    except (*UNPARSABLE, IndexError):
        return False


def _observe(
    trial: Trial,
    attempt: Attempt,
    functions: Sequence[str],
    bench: Workbench,
    has_model_answer: bool,
) -> Iterator[Reason]:
    """Yield what can be observed of the unedited answer, the most helpful first.

    `attempt` is the example that the student is shown. Some observations run the answer again, so
    each is made only when it is asked for.
    """
    failed = trial.first_failed or 0
    # Some loops escape the limit on steps, so an answer that has hung is not run again.
    can_watch = not has_model_answer and not trial.time_outs
    if isinstance(stop := attempt.outputs[-1], Stopped):
        stuck = next(stuck_loops(functions), None)
        if stuck and stop.cause != "crash":
            yield stuck
        elif stop.cause == "time" and trial.has_returned and has_while(functions):
            yield Reason("slow", _WHILE)
    elif crash := attempt.crash:
        meaning = meaning_of(replace(crash, details="") if has_model_answer else crash)
        if (line := line_of(crash, functions)) or meaning:
            yield Reason("crash", meaning or _UNKNOWN_ERROR, line=line)
        yield from _second_column_of_ones(trial, attempt, functions)
        if can_watch and (reason := shape_reason(attempt, functions, bench)):
            yield reason
        if reason := condition_in(trial, failed):
            yield reason
    elif attempt.changed:
        yield Reason("changed", _CHANGED.format(attempt.changed[0]), subject=attempt.changed[0])
    elif Other("None") in attempt.outputs:
        yield Reason("no_return", "It returns None. Does every path through it end in a `return`?")
    elif Other("...") in attempt.outputs and is_unfinished(functions):
        yield Reason("unfinished", "It still returns `...`. Put your result in place of the dots.")
    else:
        yield from _second_column_of_ones(trial, attempt, functions)
        if can_watch:
            yield from _caught_error(trial, attempt, functions, bench)
        yield from _observe_wrong_values(trial, attempt, functions, bench, can_watch)


def _observe_wrong_values(
    trial: Trial, attempt: Attempt, functions: Sequence[str], bench: Workbench, can_watch: bool
) -> Iterator[Reason]:
    """Yield observations on an answer that returns a result, but a wrong one.

    `can_watch` allows running it again with its shapes and calls logged.
    """
    failed, right = trial.first_failed or 0, expected_result(attempt.case)
    unread = list(islice(unread_arguments(trial.suite, functions), 1))
    if _gives_unexpected_inf_or_nan(attempt):
        yield from _first_not_finite(attempt, functions, bench)
        yield from unread
        return
    if trial.is_constant:
        yield from (Reason("constant", _CONSTANT, "every case"), *unread)
        return
    yield from unread
    if right and not trial.time_outs and _varies_between_calls(attempt, bench):
        yield Reason("state", _STATE)
        return
    shape = shape_reason(attempt, functions, bench) if can_watch and functions else None
    relation = relation_in(trial, failed)
    if shape:
        yield shape
    if relation:
        yield relation
    has_a_cause = shape or (relation and relation.id not in _DESCRIPTIONS)
    if can_watch and not has_a_cause and (calls := calls_reason(trial, attempt, bench)):
        yield calls
    if not relation and (common := results_in_common(trial, failed) or condition_in(trial, failed)):
        yield common


def _gives_unexpected_inf_or_nan(attempt: Attempt) -> bool:
    """Return whether a result holds an inf or a nan, and the right one is not known to."""
    right = expected_result(attempt.case)
    return (right is None or is_finite(right)) and not all(map(is_finite, attempt.outputs))


def _varies_between_calls(attempt: Attempt, bench: Workbench) -> bool:
    """Return whether the result changes from call to call in a way that could fail this case."""
    case = attempt.case
    again = attempt_each([case] * 2, bench)
    one, other = again[0].outputs[0], again[-1].outputs[0]
    if again[0].passed or form(one) != form(other):
        return True
    is_alike = repr(one) == repr(other) or agree(one, other, case.rtol, case.atol)
    return not is_alike and first_wrong_form(case, attempt.outputs) is None


def _second_column_of_ones(
    trial: Trial, attempt: Attempt, functions: Sequence[str]
) -> Iterator[Reason]:
    """Yield a line that adds a second column of ones, if the answer fails its very first check."""
    call = attempt.case.calls[0].arguments
    if call and not is_special(call) and trial.first_failed == 0:
        yield from islice(second_columns_of_ones(trial.suite, functions, argument_values(call)), 1)


def _caught_error(
    trial: Trial, attempt: Attempt, functions: Sequence[str], bench: Workbench
) -> Iterator[Reason]:
    """Yield the error that an `except` catches on this case, and not on one that passes."""
    if not (source := without_handlers(functions)):
        return
    passed = [a.case for a in trial.attempts[trial.first_failed or 0] if a.passed][:1]
    with varying(bench, Variation(source, MAX_STEPS_PER_CALL)):
        shown, *others = attempt_each([attempt.case, *passed], bench)
    crash = shown.crash
    if crash and crash.kind != TooManySteps.__name__ and all(other.passed for other in others):
        error = printable(crash.error.partition("\n")[0])
        yield Reason("hidden", "On this case an `except` of yours catches an error:", quoted=error)


def _first_not_finite(
    attempt: Attempt, functions: Sequence[str], bench: Workbench
) -> Iterator[Reason]:
    """Yield the line on which NumPy first makes an inf or a nan, by having it raise there."""
    with varying(bench, Variation(is_strict=True)):
        crash = attempt_each([attempt.case], bench)[0].crash
    if crash and _is_floating_point_error(crash) and (line := line_of(crash, functions)):
        how = next((words for key, words in _NOT_FINITE.items() if key in crash.error), "")
        words = f"The first inf or nan arises here{how}:"
        yield Reason("not_finite", words, line=line, quoted=f"`{line}`")


def _is_floating_point_error(crash: Crash) -> bool:
    """Return whether NumPy raised at an inf or a nan, by itself or within a model's formula."""
    if crash.kind in ("PatsyError", "FactorEvaluationError"):  # these quote the error behind them
        return "FloatingPointError" in crash.error
    return crash.kind == "FloatingPointError"


def _line_reason(repairs: Repairs, attempt: Attempt, functions: Sequence[str]) -> Reason:
    """Return the reason that names the lines to change. Its words never give the edit itself."""
    found = repairs.lines
    raising_line = line_of(attempt.crash, functions) if attempt.crash else ""
    lines = [_repairs_heading(repairs)]
    places: set[tuple[str, int | None, str]] = set()  # two repairs may be on one line
    last_question = None
    for repair in found:
        # The example has numbered the line of an error already, and within its cell.
        number = None if repair.line == raising_line else repair.number
        question = repair.question
        if question is EditHint.REMOVED_STEP and not repair.mends_all:
            question = EditHint.DOUBTFUL_STEP  # another check may need that step
        if (place := (repair.function, number, repair.line)) not in places:
            places.add(place)
            where = repair.function if number is None else f"{repair.function}, line {number}"
            lines += [printable(f"  {where}: `{repair.line}`"), question]
        elif question is not last_question:
            lines.append(question)
        last_question = question
    return Reason(
        "line",
        "\n".join(lines),
        "every case" if found[0].mends_all else "this check",
        line=found[0].line if len({repair.line for repair in found}) == 1 else "",
        mended=tuple(dict.fromkeys(repair.source for repair in found)),
    )


def _repairs_heading(repairs: Repairs) -> str:
    """Return the sentence above the named lines: how many changes are needed, and for what gain."""
    found = repairs.lines
    gain = "every case that was tried" if found[0].mends_all else "this check"
    if repairs.needs_both:
        return f"Two small changes together make it pass {gain}:"
    of_several_lines = (EditHint.REPEATED_CHANGE, EditHint.MOVED_TWO_LINES)
    how = "that starts at" if any(r.question in of_several_lines for r in found) else "to"
    where = "this line" if len(found) == 1 else "any one of these lines"
    return f"One small change {how} {where} makes it pass {gain}:"
