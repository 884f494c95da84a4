"""Compare the calls that an answer makes to other functions with the model answer's calls.

Those are earlier exercises, and functions that it is given as arguments.
"""

import math
from collections.abc import Iterator, Sequence

from ..calling.caller import Variation, Workbench
from ..calling.watching import MAX_CALLS
from ..plain_data.printing import printable, show_call, show_entry
from ..plain_data.values import Items, Names, Numbers
from ..suites.suite import Case, Suite, Use
from ..suites.trial import Attempt, Trial
from .reasons import Reason

MAX_STEPS = 4_000_000


def uses_on(case: Case, suite: Suite, names: Sequence[str], bench: Workbench) -> list[Use] | None:
    """The answer's calls to those functions. None if there are too many, or it does not return."""
    watched = Variation("", MAX_STEPS, watch="calls", names=(*names,), parameters=suite.parameters)
    bench.variation = watched
    [log] = bench.run([case.calls[0].arguments])
    bench.variation = Variation()
    if not isinstance(log, Items) or len(log.items) > MAX_CALLS:
        return None
    uses = []
    for call in log.items:
        match call:
            case Items([Names([name, *parameters]), Names(texts), Numbers(_, totals)]) if len(
                {len(parameters), len(texts), len(totals)}
            ) == 1 and all(map(math.isfinite, totals)):
                uses.append(Use(name, parameters, texts, [float(f"{x:.7g}") for x in totals]))
            case _:
                return None
    return uses


def calls_reason(trial: Trial, shown: Attempt, bench: Workbench) -> Reason | None:
    """The first way in which its calls differ, on a case that it fails.

    `shown` is the example that the message has printed already.
    """
    own = trial.attempts[trial.first_failed or 0]
    attempt = next((a for a in own if a.case.uses and not a.passed), None)
    if attempt is None or not (found := _difference(attempt, trial.suite, bench)):
        return None
    kind, name, words = found
    # Other numbers may be another way to the same result, as they are if it passes with them.
    passed = next((a for a in trial.every_attempt if a.case.uses and a.passed), None)
    if kind == "numbers" and passed and _difference(passed, trial.suite, bench):
        return None
    call = show_call(trial.suite.name, trial.suite.parameters, attempt.case.calls[0].arguments)
    id_ = "same_calls" if kind == "alike" else "calls"
    if attempt.case.calls == shown.case.calls:
        return Reason(id_, printable(f"On this case {words}"), subject=name)
    return Reason(id_, f"{printable(f'On the case below {words}')}\n  {call}", subject=name)


def _difference(attempt: Attempt, suite: Suite, bench: Workbench) -> tuple[str, str, str] | None:
    """Its kind, the function that is called, and the words for it."""
    names = list(dict.fromkeys(use.function for use in attempt.case.uses))
    yours = uses_on(attempt.case, suite, names, bench) or []
    alike = None
    for name in names:
        model = [use for use in attempt.case.uses if use.function == name]
        own = [use for use in yours if use.function == name]
        # An answer need not call an earlier exercise at all, and may give it other parameters.
        if own and all(len(use.texts) == len(model[0].texts) for use in own):
            for kind, words in _differences(name, model, own):
                return kind, name, words
            if len(model) > 1 and len(names) == 1 and not attempt.passed:
                words = f"it gives `{name}` the same arguments as the model answer does. "
                alike = "alike", name, f"{words}What does it then do with the results?"
    return alike


def _differences(name: str, model: list[Use], own: list[Use]) -> Iterator[tuple[str, str]]:
    extra = [use for use in own if all(_differing(use, right) for right in model)]
    for right in (right for right in model if all(_differing(use, right) for use in own)):
        lists = [at for at, text in enumerate(right.texts) if text.startswith("[")]
        alike = [use for use in extra if not set(lists) & set(_differing(use, right))]
        if alike:
            use = min(alike, key=lambda use: len(_differing(use, right)))
            at = _differing(use, right)[0]
            kind = "numbers" if use.texts[at] == right.texts[at] else "text"
            yield kind, _mismatch(name, right.parameters[at], _shown(use, at), _shown(right, at))
        elif lists:
            given = _lists(right, right)
            yield "text", f"it never calls `{name}` with {given}. The model answer does."
        else:
            times = "once" if len(own) == 1 else f"{len(own)} times"
            yield (
                "text",
                f"it calls `{name}` only {times}, and the model answer {len(model)} times.",
            )
    for use in extra:
        if given := _lists(use, model[0]):
            yield "text", f"it calls `{name}` with {given}, which the model answer never needs."
        else:
            yield (
                "numbers",
                f"it calls `{name}` {len(own)} times, and the model answer {len(model)}.",
            )


def _differing(use: Use, right: Use) -> list[int]:
    """The positions of the arguments that differ."""
    return [
        at
        for at in range(len(right.texts))
        if use.texts[at] != right.texts[at]
        or not math.isclose(use.totals[at], right.totals[at], rel_tol=1e-4, abs_tol=1e-6)
    ]


def _shown(use: Use, at: int) -> str:
    return use.texts[at] or show_entry(use.totals[at], 4, "int")


def _lists(use: Use, right: Use) -> str:
    pairs = zip(right.parameters, use.texts, strict=True)
    return ", ".join(f"{name}={text}" for name, text in pairs if text.startswith("["))


def _mismatch(name: str, parameter: str, yours: str, right: str) -> str:
    if yours == right:
        return f"it gives `{name}` other values in `{parameter}` than the model answer does."
    return f"it gives `{name}` {yours} as `{parameter}`, where the model answer gives {right}."
