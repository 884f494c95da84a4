"""Recognise a known mistake, and say how much of the evidence is for it."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..plain_data.values import Items, Numbers, Raised, Record, Table, Value, is_finite
from ..suites.comparing import agree
from ..suites.suite import Measured, Mistake, Trace
from ..suites.trial import Attempt, Trial, observe
from .reasons import Reason, ReasonId

ROUNDING = 1e-9  # the least relative difference between two results that counts
MANY_CASES = 6  # on which a whole number or a name must be wrong in the same way, to prove much
FEW_CASES = 3  # below this, even a match on every case may be chance


class Match(NamedTuple):
    """A known mistake that behaves like an answer on one check."""

    mistake: Mistake
    trace: Trace
    differs_in: set[int]  # the other checks, on which the two behave differently
    wrong: list[Attempt]  # the cases of that one check which both fail

    @property
    def shares_decimals(self) -> bool:
        """Whether both give a wrong value with decimals, which two faults do not by chance."""
        results = (observe(attempt) for attempt in self.wrong if not _is_measured(attempt))
        return any(math.isfinite(x) and x % 1 for result in results for x in _numbers_in(result))

    @property
    def is_conclusive(self) -> bool:
        """Whether this check alone is enough to name the mistake."""
        return self.shares_decimals or len(self.wrong) >= MANY_CASES

    @property
    def shares_only_a_symptom(self) -> bool:
        """Whether they share only an error or a nan, to which many faults lead."""
        always_breaks_down = all(a.crash or not is_finite(observe(a)) for a in self.wrong)
        return always_breaks_down and not self.shares_decimals


def find_known_mistake(trial: Trial, check: int) -> Match | None:
    """Return the known mistake that first fails that check and behaves like the answer there.

    Return None if there is none, or if several cannot be told apart.
    """
    attempts = trial.attempts[check]
    has_hidden = trial.ran_hidden and len(attempts) >= len(trial.suite.checks[check].public)
    wrong = [attempt for attempt in attempts if not attempt.passed]
    matches = [
        Match(mistake, trace, set(_checks_that_differ(trial, trace)), wrong)
        for mistake in trial.suite.mistakes
        if (trace := mistake.hidden if has_hidden else mistake.public)
        and trace.check == check
        and len(trace.observed) == len(attempts)
        and _behaves_like_on_all(attempts, trace.observed, mistake.raises)
    ]
    if len(matches) > 1:  # the later checks may tell them apart
        matches = [match for match in matches if not match.differs_in]
    return matches[0] if len(matches) == 1 else None


def reason_for(match: Match, trial: Trial) -> Reason | None:
    """Return what may be said of a match, or None if the other checks speak against it.

    Its id is "mistake", or "symptom" or "likeness" if a better reason is still worth looking for.
    """
    hint, name = match.mistake.hint, match.mistake.id
    is_variable = not trial.suite.parameters
    fails_whole_first_check = match.trace.check == 0 and len(match.wrong) == len(trial.attempts[0])
    id_: ReasonId = "mistake"
    if match.shares_only_a_symptom and fails_whole_first_check:
        id_ = "symptom"
    # An older bank does not say what the mistake gives on the later checks that it may fail.
    later_checks_are_unknown = match.trace.later is None and match.trace.also != []
    if match.differs_in or later_checks_are_unknown:
        if not (match.is_conclusive or is_variable or _differs_only_by_chance(match, trial)):
            return None
        opening = "In this check, its results match those of a known mistake."
        return Reason(id_, f"{opening}\n{hint}" if hint else "", "this check", subject=name)
    opening = "Its results match those of a known mistake."
    compares_no_values = all(a.crash or a.changed or _is_measured(a) for a in match.wrong)
    if not (
        match.is_conclusive or is_variable or compares_no_values or match.shares_only_a_symptom
    ):
        id_ = "likeness"
        count = sum(not attempt.passed for attempt in trial.every_attempt)
        if count < FEW_CASES:
            cases = "1 case" if count == 1 else f"{count} cases"
            opening = f"Its results match those of a known mistake, but it fails only {cases}, so "
            opening += "that may be chance."
    return Reason(id_, f"{opening}\n{hint}" if hint else "", "every case", subject=name)


def _is_measured(attempt: Attempt) -> bool:
    """Return whether the case judges a measure of the result, such as the mean of random draws."""
    return isinstance(attempt.case.left, Measured)


def _differs_only_by_chance(match: Match, trial: Trial) -> bool:
    """Return whether the two differ only in measured values, on checks that both fail.

    Random results never have the same values, so failing the same checks is enough.
    """
    return all(
        number in (match.trace.also or ())
        and not trial.passed[number]
        and all(_is_measured(a) for a in trial.attempts[number] if not a.passed)
        for number in match.differs_in
    )


def _checks_that_differ(trial: Trial, trace: Trace) -> Iterator[int]:
    """Yield the numbers of the other checks on which the answer is unlike the mistake."""
    # What the mistake gives on each later check that it fails, if the bank says.
    later = dict(zip(trace.also or (), trace.later or (), strict=False))
    for number, attempts in enumerate(trial.attempts):
        if number == trace.check or not attempts:
            continue
        if number in later:
            is_alike = _behaves_like_on_all(attempts, later[number], raises="")
        elif trace.also is None:  # an older bank says less of the later checks, or nothing
            is_alike = number > trace.check or trial.passed[number]
        elif number in trace.also:
            is_alike = not trial.passed[number]
        else:
            is_alike = trial.passed[number]
        if not is_alike:
            yield number


def _behaves_like_on_all(
    attempts: Sequence[Attempt], observed: Sequence[Value], raises: str
) -> bool:
    """Return whether the answer behaves like the mistake on every case.

    An older library may let an input through that a newer one refuses. So if the answer raises the
    mistake's error on one case, it may return a wrong result on another that the mistake raised on.
    """
    pairs = list(zip(attempts, observed, strict=False))
    has_raised = any(attempt.crash and isinstance(known, Raised) for attempt, known in pairs)
    for attempt, known in pairs:
        returns_wrong_result = not (attempt.passed or attempt.crash)
        was_let_through = has_raised and isinstance(known, Raised) and returns_wrong_result
        if not (was_let_through or _behaves_like(attempt, known, raises)):
            return False
    return len(pairs) == len(attempts)


def _behaves_like(attempt: Attempt, known: Value, raises: str) -> bool:
    """Return whether the attempt gives the mistake's result, or an error that matches `raises`."""
    observed = observe(attempt)
    if isinstance(known, Raised):
        return isinstance(observed, Raised) and re.search(raises, observed.error) is not None
    # Each of the two may be a whole tolerance away from the value that they share. And `known` was
    # worked out on another processor, so even under an exact claim its last digits mean nothing.
    rtol = [max(2 * tolerance, ROUNDING) for tolerance in attempt.case.rtol]
    atol = [2 * tolerance for tolerance in attempt.case.atol]
    return observed == known or agree(observed, known, rtol, atol)


def _numbers_in(value: Value) -> list[float]:
    match value:
        case Numbers(values=values):
            return values
        case Table(cells=cells):
            return [cell for column in cells for cell in column if isinstance(cell, float)]
        case Items(items):
            return [entry for item in items for entry in _numbers_in(item)]
        case Record(fields):
            return [entry for field in fields.values() for entry in _numbers_in(field)]
    return []
