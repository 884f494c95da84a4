"""Compare the calls that an answer makes to other functions with the model answer's calls.

The functions that are watched are earlier exercises, and any that it is given as arguments.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..calling.caller import Variation, Workbench
from ..calling.watching import MAX_CALLS, is_list_of_names
from ..plain_data.printing import printable, show_call, show_entry
from ..plain_data.values import Items, Names, Numbers, Value
from ..suites.suite import Case, Suite, Use
from ..suites.trial import Attempt, Trial
from .reasons import Reason, ReasonId
from .varying import varying

MAX_STEPS = 4_000_000


class _Finding(NamedTuple):
    """How the answer's calls to one function compare with the model answer's."""

    # A "doubtful" difference, such as other values in an array, may be another way to the same
    # result. A "clear" one, such as other names or another shape, is always worth telling.
    difference: Literal["clear", "doubtful", "none"]
    function: str
    words: str  # they end a sentence that starts "On this case"


def record_calls(
    case: Case, suite: Suite, names: Sequence[str], bench: Workbench
) -> list[Use] | None:
    """Run the answer on the case, and return the calls that it makes to the named functions.

    Return None if it does not return, or its calls are too many or hold an inf or a nan.
    """
    watched = Variation("", MAX_STEPS, watch="calls", names=(*names,), parameters=suite.parameters)
    with varying(bench, watched):
        [log] = bench.run([case.calls[0].arguments])
    if not isinstance(log, Items) or len(log.items) > MAX_CALLS:
        return None
    uses = []
    for entry in log.items:
        if (use := _read_log_entry(entry)) is None:
            return None
        uses.append(use)
    return uses


def _read_log_entry(entry: Value) -> Use | None:
    """Return the call that `CallLog` noted, or None if the entry is malformed or not finite."""
    match entry:
        case Items([Names([name, *parameters]), Names(texts), Numbers(_, totals)]):
            if len(parameters) == len(texts) == len(totals) and all(map(math.isfinite, totals)):
                return Use(name, parameters, texts, [float(f"{total:.7g}") for total in totals])
    return None


def calls_reason(trial: Trial, shown: Attempt, bench: Workbench) -> Reason | None:
    """Return how the answer's calls compare with the model answer's, on a case that it fails.

    `shown` is the example that the message has printed already.
    """
    attempts = trial.attempts[trial.first_failed or 0]
    failed = next((a for a in attempts if a.case.uses and not a.passed), None)
    if failed is None or not (finding := _compare_calls(failed, trial.suite, bench)):
        return None
    if finding.difference == "doubtful":
        # If its calls also differ where it passes, it only takes another way to the result.
        passed = next((a for a in trial.every_attempt if a.case.uses and a.passed), None)
        if passed and _compare_calls(passed, trial.suite, bench):
            return None
    if failed.case.calls == shown.case.calls:
        words, call = printable(f"On this case {finding.words}"), ""
    else:
        call = show_call(trial.suite.name, trial.suite.parameters, failed.case.calls[0].arguments)
        words = printable(f"On the case below {finding.words}")
    id_: ReasonId = "same_calls" if finding.difference == "none" else "calls"
    return Reason(id_, words, subject=finding.function, quoted=call)


def _compare_calls(attempt: Attempt, suite: Suite, bench: Workbench) -> _Finding | None:
    """Return the first difference on this case, or that it fails in spite of the right calls."""
    names = list(dict.fromkeys(use.function for use in attempt.case.uses))
    all_yours = record_calls(attempt.case, suite, names, bench) or []
    for name in names:
        model = [use for use in attempt.case.uses if use.function == name]
        yours = [use for use in all_yours if use.function == name]
        # An answer need not call an earlier exercise at all, and may give it other parameters.
        if not yours or any(len(use.texts) != len(model[0].texts) for use in yours):
            continue
        if finding := next(_differences(name, model, yours), None):
            return finding
        if len(model) > 1 and len(names) == 1 and not attempt.passed:
            words = f"it gives `{name}` the same arguments as the model answer does."
            return _Finding("none", name, f"{words} What does it then do with the results?")
    return None


def _differences(name: str, model: list[Use], yours: list[Use]) -> Iterator[_Finding]:
    """Yield a finding for each call that only the model answer makes, then for the student's."""
    missing = [right for right in model if all(_differing_positions(u, right) for u in yours)]
    extra = [use for use in yours if all(_differing_positions(use, right) for right in model)]
    for right in missing:
        lists = {at for at, text in enumerate(right.texts) if is_list_of_names(text)}
        similar = [use for use in extra if lists.isdisjoint(_differing_positions(use, right))]
        if similar:
            closest = min(similar, key=lambda use: len(_differing_positions(use, right)))
            yield _wrong_argument(closest, right)
        elif lists:
            given = _show_lists(right, right.parameters)
            words = f"it never calls `{name}` with {given}. The model answer does."
            yield _Finding("clear", name, words)
        else:
            times = "once" if len(yours) == 1 else f"{len(yours)} times"
            words = f"it calls `{name}` only {times}, and the model answer {len(model)} times."
            yield _Finding("clear", name, words)
    for use in extra:
        if given := _show_lists(use, model[0].parameters):
            words = f"it calls `{name}` with {given}, which the model answer never needs."
            yield _Finding("clear", name, words)
        else:
            words = f"it calls `{name}` {len(yours)} times, and the model answer {len(model)}."
            yield _Finding("doubtful", name, words)


def _differing_positions(use: Use, right: Use) -> list[int]:
    """Return the positions of the arguments in which the two calls differ."""
    return [
        at
        for at in range(len(right.texts))
        if use.texts[at] != right.texts[at]
        or not math.isclose(use.totals[at], right.totals[at], rel_tol=1e-4, abs_tol=1e-6)
    ]


def _wrong_argument(use: Use, right: Use) -> _Finding:
    """Describe the first argument in which a call differs from the model answer's."""
    at = _differing_positions(use, right)[0]
    name, parameter = right.function, right.parameters[at]
    given, wanted = _show_argument(use, at), _show_argument(right, at)
    if given == wanted:
        words = f"it gives `{name}` other values in `{parameter}` than the model answer does."
    else:
        words = (
            f"it gives `{name}` {given} as `{parameter}`, where the model answer gives {wanted}."
        )
    return _Finding("doubtful" if use.texts[at] == right.texts[at] else "clear", name, words)


def _show_argument(use: Use, at: int) -> str:
    return use.texts[at] or show_entry(use.totals[at], 4, "int")


def _show_lists(use: Use, parameters: list[str]) -> str:
    """Return the call's arguments that are lists of names, such as "terms=['age']"."""
    pairs = zip(parameters, use.texts, strict=True)
    return ", ".join(f"{name}={text}" for name, text in pairs if is_list_of_names(text))
