"""Say what the cases that an answer fails have in common: a kind of result, or a kind of input."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..plain_data.arguments import argument_values
from ..plain_data.values import Names, Numbers, Table, Value
from ..suites.comparing import evaluate, first_wrong_form
from ..suites.suite import Output, Unordered
from ..suites.trial import Attempt, Trial
from .expected import expects_a_known_value
from .reasons import Reason, ReasonId, Scope
from .relations import MIN_CASES, sizes_of


class _WayToBeWrong(NamedTuple):
    subject: str
    id: ReasonId
    test: Callable[[Any, Any], bool]  # of the student's value and the right one
    words: str  # they end a sentence that starts "Where it fails,"


_WAYS_BY_TYPE: dict[type, list[_WayToBeWrong]] = {
    Numbers: [
        _WayToBeWrong(
            "array for a number",
            "shape",
            lambda yours, right: bool(yours.shape and not right.shape),
            "yours is an array, but one number is wanted. Is a step missing at the end?",
        ),
        _WayToBeWrong(
            "number for an array",
            "shape",
            lambda yours, right: bool(right.shape and not yours.shape),
            "yours is one number, but an array is wanted. What joins the entries up?",
        ),
        _WayToBeWrong(
            "square",
            "shape",
            lambda yours, right: len(right.shape) == 1 and yours.shape == right.shape * 2,
            "yours is a square table, but one row of numbers is wanted.",
        ),
        _WayToBeWrong(
            "one more",
            "length",
            lambda yours, right: _has_one_more_row(yours, right),
            "the number of entries or rows is one too many.",
        ),
        _WayToBeWrong(
            "one fewer",
            "length",
            lambda yours, right: _has_one_more_row(right, yours),
            "the number of entries or rows is one too few.",
        ),
        _WayToBeWrong(
            "same entries",
            "order",
            lambda yours, right: (
                _sorted_entries(yours) == _sorted_entries(right) and yours.shape == right.shape
            ),
            "yours has the right numbers in another order.",
        ),
    ],
    Names: [
        _WayToBeWrong(
            "same entries",
            "order",
            lambda yours, right: sorted(yours.names) == sorted(right.names),
            "yours has the right names in another order.",
        ),
        _WayToBeWrong(
            "fewer names",
            "too_few",
            lambda yours, right: set(yours.names) < set(right.names),
            "yours has no wrong name, but some are missing.",
        ),
        _WayToBeWrong(
            "more names",
            "too_many",
            lambda yours, right: set(yours.names) > set(right.names),
            "yours lacks none of the right names, but has others too.",
        ),
    ],
    Table: [
        _WayToBeWrong(
            "fewer names",
            "too_few",
            lambda yours, right: set(yours.columns) < set(right.columns),
            "your table lacks a column that it should have.",
        ),
        _WayToBeWrong(
            "more names",
            "too_many",
            lambda yours, right: set(yours.columns) > set(right.columns),
            "your table has a column that it should not have.",
        ),
        _WayToBeWrong(
            "other rows",
            "length",
            lambda yours, right: len(yours.index) != len(right.index),
            "your table has another number of rows than it should.",
        ),
    ],
}


def _has_one_more_row(one: Numbers, other: Numbers) -> bool:
    return bool(other.shape) and one.shape == (other.shape[0] + 1, *other.shape[1:])


def _sorted_entries(value: Numbers) -> list[float]:
    """Return the entries to six digits, in rising order."""
    return sorted(float(f"{entry:.6g}") for entry in value.values)


def results_in_common(trial: Trial, failed: int) -> Reason | None:
    """Return a way in which all the wrong results of that check, or of all checks, are wrong."""
    in_check = [_compared_values(a) for a in trial.attempts[failed] if not a.passed]
    in_all_checks = [_compared_values(a) for a in trial.every_attempt if not a.passed]
    kind = type(in_check[0][0])
    if kind is Names and len(in_check) == 1:  # one list of names may be so by chance
        return None

    def holds_for_all(way: _WayToBeWrong, pairs: list[tuple[Value | None, Value | None]]) -> bool:
        return all(
            type(yours) is kind and type(right) is kind and way.test(yours, right)
            for yours, right in pairs
        )

    for way in _WAYS_BY_TYPE.get(kind, []):
        if not holds_for_all(way, in_check):
            continue
        if holds_for_all(way, in_all_checks):
            return Reason(way.id, f"Where it fails, {way.words}", "every case", subject=way.subject)
        words = f"Where it fails this check, {way.words}"
        return Reason(way.id, words, "this check", subject=way.subject)
    return None


def _compared_values(attempt: Attempt) -> tuple[Value | None, Value | None]:
    """Return the student's result and the right one, or two Nones unless the case compares them."""
    case, outputs, _ = attempt
    if not (isinstance(case.left, Output | Unordered) and expects_a_known_value(case)):
        return None, None
    yours = evaluate(case.left, outputs) if first_wrong_form(case, outputs) is None else outputs[0]
    return yours, evaluate(case.right, outputs)


def condition_in(trial: Trial, failed: int) -> Reason | None:
    """Return a reason if one argument's value or size tells the passed cases from the failed."""
    in_check, parameters = trial.attempts[failed], trial.suite.parameters
    if not any(attempt.passed for attempt in in_check):
        return None  # from one check to the next, too much changes at once
    scopes: list[tuple[Scope, str, list[Attempt]]] = [
        ("every case", "It", trial.every_attempt),
        ("this check", "In this check it", in_check),
    ]
    for scope, opening, attempts in scopes:
        for formula, words in _conditions(attempts, parameters):
            return Reason("condition", f"{opening} {words}.", scope, formula=formula)
    return None


def _conditions(attempts: list[Attempt], parameters: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each condition that holds on just the passed cases, as Python and in words."""
    attempts = [attempt for attempt in attempts if len(attempt.case.calls) == 1]
    passes = sum(attempt.passed for attempt in attempts)
    if min(passes, len(attempts) - passes) < MIN_CASES:
        return
    facts = [_facts_about_arguments(attempt, parameters) for attempt in attempts]
    for name in facts[0]:
        if all(name in fact for fact in facts):
            passing = {fact[name] for fact, a in zip(facts, attempts, strict=True) if a.passed}
            failing = {fact[name] for fact, a in zip(facts, attempts, strict=True) if not a.passed}
            if condition := _separating_condition(name, passing, failing):
                yield condition


def _facts_about_arguments(attempt: Attempt, parameters: Sequence[str]) -> dict[str, Any]:
    """Return the call's numbers, strings and sizes, each under the Python that gives it."""
    arguments = dict(
        zip(parameters, argument_values(attempt.case.calls[0].arguments), strict=False)
    )
    strings = {name: value for name, value in arguments.items() if isinstance(value, str)}
    return sizes_of(arguments) | strings


def _separating_condition(
    name: str, passing: set[Any], failing: set[Any]
) -> tuple[str, str] | None:
    """Return the Python and the words for a test that only the passing values of `name` meet."""
    if passing & failing:
        return None
    if len(failing) == 1:
        [only] = failing
        return f"{name} != {only!r}", f"fails exactly where {name} is {only!r}"
    if len(passing) == 1:
        [only] = passing
        return f"{name} == {only!r}", f"passes only where {name} is {only!r}"
    if any(isinstance(value, str) for value in passing | failing):
        return None
    if max(passing) < min(failing):
        words = f"passes up to {name} = {max(passing):g}, and fails from {min(failing):g} on"
        return f"{name} <= {max(passing)}", words
    if max(failing) < min(passing):
        words = f"fails up to {name} = {max(failing):g}, and passes from {min(passing):g} on"
        return f"{name} > {max(failing)}", words
    return None
