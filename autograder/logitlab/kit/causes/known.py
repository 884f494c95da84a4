"""Recognise a known mistake, and say how much of the evidence is for it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..plain_data.values import Items, Numbers, Raised, Record, Table, Value, is_finite
from ..suites.comparing import agree
from ..suites.suite import Measured, Mistake, Trace
from ..suites.trial import Attempt, Trial, observe
from .reasons import Reason

ROUNDING = 1e-9  # relative
MANY_CASES = 6  # on which a whole number or a name must be wrong in the same way, to prove much
FEW_CASES = 3  # below this, even a match on every case may be chance


class Match(NamedTuple):
    """A known mistake that behaves like an answer on one check."""

    mistake: Mistake
    trace: Trace
    differs_in: set[int]  # the other checks, on which the two part ways
    wrong: list[Attempt]  # the cases of that one check which both fail

    @property
    def has_digits(self) -> bool:
        """Whether they share a wrong value with decimals, which two faults do not by chance."""
        exact = (a for a in self.wrong if not isinstance(a.case.left, Measured))
        return any(math.isfinite(x) and x % 1 for a in exact for x in _entries(observe(a)))

    @property
    def is_telling(self) -> bool:
        """Whether this check alone is enough to name the mistake."""
        return self.has_digits or len(self.wrong) >= MANY_CASES

    @property
    def is_a_symptom(self) -> bool:
        """Whether they share only an error or a nan, to which many faults lead."""
        return all(a.crash or not is_finite(observe(a)) for a in self.wrong) and not self.has_digits


def match_in(trial: Trial, check: int) -> Match | None:
    """The one known mistake that first fails that check, and behaves like this answer there."""
    attempts = trial.attempts[check]
    is_hidden = trial.ran_hidden and len(attempts) >= len(trial.suite.checks[check].public)
    wrong = [attempt for attempt in attempts if not attempt.passed]
    matches = [
        Match(mistake, trace, set(_departures(trial, trace)), wrong)
        for mistake in trial.suite.mistakes
        if (trace := mistake.hidden if is_hidden else mistake.public)
        and trace.check == check
        and len(trace.observed) == len(attempts)
        and _follows(attempts, trace.observed, mistake.raises)
    ]
    if len(matches) > 1:  # the later checks may tell them apart
        matches = [match for match in matches if not match.differs_in]
    return matches[0] if len(matches) == 1 else None


def reason_for(match: Match, trial: Trial) -> Reason | None:
    """What may be said of a match, given all the checks. None if they speak against it.

    Its id is "mistake", or "symptom" or "likeness" if a better reason is still worth looking for.
    """
    is_variable, count = not trial.suite.parameters, _failures(trial)
    kind, hint, name = "mistake", match.mistake.hint, match.mistake.id
    if match.is_a_symptom and len(match.wrong) == len(trial.attempts[match.trace.check]):
        kind = "symptom" if match.trace.check == 0 else kind
    if match.differs_in or (match.trace.later is None and match.trace.also != []):
        if not (match.is_telling or is_variable or _differs_by_chance(match, trial)):
            return None
        opening = "In this check, its results match those of a known mistake."
        return Reason(kind, hint and f"{opening}\n{hint}", "this check", subject=name)
    opening = "Its results match those of a known mistake."
    is_direct = all(a.crash or a.changed or _is_measured(a) for a in match.wrong)
    if not (match.is_telling or is_variable or is_direct or match.is_a_symptom):
        kind = "likeness"
        if count < FEW_CASES:
            cases = "1 case" if count == 1 else f"{count} cases"
            opening = f"Its results match those of a known mistake, but it fails only {cases}, so "
            opening += "that may be chance."
    return Reason(kind, hint and f"{opening}\n{hint}", "every case", subject=name)


def _failures(trial: Trial) -> int:
    return sum(not attempt.passed for attempt in trial.every_attempt)


def _is_measured(attempt: Attempt) -> bool:
    return isinstance(attempt.case.left, Measured)


def _differs_by_chance(match: Match, trial: Trial) -> bool:
    """Random results differ in their values, so it is enough that both fail the same checks."""
    return all(
        number in (match.trace.also or ())
        and not trial.passed[number]
        and all(_is_measured(a) for a in trial.attempts[number] if not a.passed)
        for number in match.differs_in
    )


def _departures(trial: Trial, trace: Trace) -> Iterator[int]:
    """The other checks on which the answer does not behave like the mistake."""
    later = dict(zip(trace.also or (), trace.later or (), strict=False))
    for number, attempts in enumerate(trial.attempts):
        if number == trace.check or not attempts:
            continue
        if number in later:
            is_alike = _follows(attempts, later[number], raises="")
        elif trace.also is None:  # an older bank says less of the later checks, or nothing
            is_alike = number > trace.check or trial.passed[number]
        elif number in trace.also:
            is_alike = not trial.passed[number]
        else:
            is_alike = trial.passed[number]
        if not is_alike:
            yield number


def _follows(attempts: Sequence[Attempt], observed: Sequence[Value], raises: str) -> bool:
    """Whether the answer behaves like the mistake on every case.

    An older library may let an input through that a newer one refuses. So if the answer raises the
    mistake's error on one case, it may return a wrong result on another that the mistake raised on.
    """
    pairs = list(zip(attempts, observed, strict=False))
    has_raised = any(attempt.crash and isinstance(known, Raised) for attempt, known in pairs)
    return len(pairs) == len(attempts) and all(
        _behaves_like(attempt, known, raises)
        or (has_raised and isinstance(known, Raised) and not (attempt.passed or attempt.crash))
        for attempt, known in pairs
    )


def _behaves_like(attempt: Attempt, known: Value, raises: str) -> bool:
    observed = observe(attempt)
    if isinstance(known, Raised):
        return isinstance(observed, Raised) and re.search(raises, observed.error) is not None
    # Each of the two may be a whole tolerance away from the value that they share. And `known` was
    # worked out on another processor, so even under an exact claim its last digits mean nothing.
    rtol = [max(2 * tolerance, ROUNDING) for tolerance in attempt.case.rtol]
    atol = [2 * tolerance for tolerance in attempt.case.atol]
    return observed == known or agree(observed, known, rtol, atol)


def _entries(value: Value) -> list[float]:
    match value:
        case Numbers(values=values):
            return values
        case Table(cells=cells):
            return [cell for column in cells for cell in column if isinstance(cell, float)]
        case Items(items):
            return [entry for item in items for entry in _entries(item)]
        case Record(fields):
            return [entry for field in fields.values() for entry in _entries(field)]
    return []
