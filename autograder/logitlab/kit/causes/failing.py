"""Say what the cases that an answer fails have in common: a kind of result, or a kind of input."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..plain_data.arguments import is_special, values_in
from ..plain_data.values import Names, Numbers, Table, Value
from ..suites.comparing import evaluate, misfit
from ..suites.suite import Known, Output, Unordered
from ..suites.trial import Attempt, Trial
from .reasons import Reason, Scope
from .relations import MIN_CASES, sizes_of

Test = Callable[[Any, Any], bool]  # of yours and the right value

# By the kind of value: a subject, an id, a test, and the words for when each failure meets it.
_KINDS: dict[type, list[tuple[str, str, Test, str]]] = {
    Numbers: [
        (
            "array for a number",
            "shape",
            lambda yours, right: bool(yours.shape and not right.shape),
            "yours is an array, but one number is wanted. Is a step missing at the end?",
        ),
        (
            "number for an array",
            "shape",
            lambda yours, right: bool(right.shape and not yours.shape),
            "yours is one number, but an array is wanted. What joins the entries up?",
        ),
        (
            "square",
            "shape",
            lambda yours, right: len(right.shape) == 1 and yours.shape == right.shape * 2,
            "yours is a square table, but one row of numbers is wanted.",
        ),
        (
            "one more",
            "length",
            lambda yours, right: _is_longer(yours, right),
            "the number of entries or rows is one too many.",
        ),
        (
            "one fewer",
            "length",
            lambda yours, right: _is_longer(right, yours),
            "the number of entries or rows is one too few.",
        ),
        (
            "same entries",
            "order",
            lambda yours, right: _digits(yours) == _digits(right) and yours.shape == right.shape,
            "yours has the right numbers in another order.",
        ),
    ],
    Names: [
        (
            "same entries",
            "order",
            lambda yours, right: sorted(yours.names) == sorted(right.names),
            "yours has the right names in another order.",
        ),
        (
            "fewer names",
            "too_few",
            lambda yours, right: set(yours.names) < set(right.names),
            "yours has no wrong name, but some are missing.",
        ),
        (
            "more names",
            "too_many",
            lambda yours, right: set(yours.names) > set(right.names),
            "yours lacks none of the right names, but has others too.",
        ),
    ],
    Table: [
        (
            "fewer names",
            "too_few",
            lambda yours, right: set(yours.columns) < set(right.columns),
            "your table lacks a column that it should have.",
        ),
        (
            "more names",
            "too_many",
            lambda yours, right: set(yours.columns) > set(right.columns),
            "your table has a column that it should not have.",
        ),
        (
            "other rows",
            "length",
            lambda yours, right: len(yours.index) != len(right.index),
            "your table has another number of rows than it should.",
        ),
    ],
}


def _is_longer(one: Numbers, other: Numbers) -> bool:
    return bool(other.shape) and one.shape == (other.shape[0] + 1, *other.shape[1:])


def _digits(value: Numbers) -> list[float]:
    return sorted(float(f"{entry:.6g}") for entry in value.values)


def results_in_common(trial: Trial, failed: int) -> Reason | None:
    """Every wrong result of that check, or of all checks, is wrong in one way."""
    own = [_sides(attempt) for attempt in trial.attempts[failed] if not attempt.passed]
    every = [_sides(attempt) for attempt in trial.every_attempt if not attempt.passed]
    kind = type(own[0][0])
    for subject, id_, test, words in _KINDS.get(kind, []):

        def is_met(sides: tuple[Value | None, Value | None], test: Test = test) -> bool:
            return type(sides[0]) is type(sides[1]) is kind and test(*sides)

        if all(map(is_met, own)) and (len(own) > 1 or kind is not Names):
            if all(map(is_met, every)):
                return Reason(id_, f"Where it fails, {words}", "every case", subject=subject)
            return Reason(id_, f"Where it fails this check, {words}", "this check", subject=subject)
    return None


def _sides(attempt: Attempt) -> tuple[Value | None, Value | None]:
    """Yours and the right value, if the case simply compares the two."""
    case, outputs, _ = attempt
    is_plain = isinstance(case.left, Output | Unordered) and isinstance(case.right, Known)
    if not is_plain or case.relation != "equal to" or is_special(case.calls[0].arguments):
        return None, None
    yours = evaluate(case.left, outputs) if misfit(case, outputs) is None else outputs[0]
    return yours, evaluate(case.right, outputs)


def condition_in(trial: Trial, failed: int) -> Reason | None:
    """One argument's value or size tells the cases that pass from those that fail."""
    own, parameters = trial.attempts[failed], trial.suite.parameters
    if not any(attempt.passed for attempt in own):
        return None  # from one check to the next, too much changes at once
    scopes: list[tuple[Scope, str, list[Attempt]]] = [
        ("every case", "It", trial.every_attempt),
        ("this check", "In this check it", own),
    ]
    for scope, opening, attempts in scopes:
        for formula, words in _conditions(attempts, parameters):
            return Reason("condition", f"{opening} {words}.", scope, formula=formula)
    return None


def _conditions(attempts: list[Attempt], parameters: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each as Python that is true on just the cases that pass, and in words."""
    attempts = [attempt for attempt in attempts if len(attempt.case.calls) == 1]
    passes = sum(attempt.passed for attempt in attempts)
    if min(passes, len(attempts) - passes) < MIN_CASES:
        return
    facts: list[dict[str, Any]] = []
    for attempt in attempts:
        named = dict(zip(parameters, values_in(attempt.case.calls[0].arguments), strict=False))
        facts.append(sizes_of(named) | {n: v for n, v in named.items() if isinstance(v, str)})
    for name in (name for name in facts[0] if all(name in other for other in facts)):
        right = {fact[name] for fact, a in zip(facts, attempts, strict=True) if a.passed}
        wrong = {fact[name] for fact, a in zip(facts, attempts, strict=True) if not a.passed}
        if right & wrong:
            continue
        if len(wrong) == 1:
            yield f"{name} != {min(wrong)!r}", f"fails exactly where {name} is {min(wrong)!r}"
        elif len(right) == 1:
            yield f"{name} == {min(right)!r}", f"passes only where {name} is {min(right)!r}"
        elif not any(isinstance(value, str) for value in right | wrong):
            if max(right) < min(wrong):
                words = f"passes up to {name} = {max(right):g}, and fails from {min(wrong):g} on"
                yield f"{name} <= {max(right)}", words
            if max(wrong) < min(right):
                words = f"fails up to {name} = {max(wrong):g}, and passes from {min(right):g} on"
                yield f"{name} > {max(wrong)}", words
