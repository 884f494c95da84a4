"""Whether a student's outputs make a case's claim true."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import cycle
from typing import Any

import numpy as np

from ..calling.caller import define
from ..plain_data.values import (
    MAX_ENTRIES_OF_A_VARIABLE,
    Items,
    Names,
    Numbers,
    Record,
    Table,
    Text,
    Value,
    as_python,
    form,
    is_same_text,
    plain,
)
from .suite import Arithmetic, Case, Known, Measured, Output, Part, Term, Unordered

_OPERATORS: dict[str, Callable[..., object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": np.divide,
}

_plain = partial(plain, max_entries=MAX_ENTRIES_OF_A_VARIABLE)  # a term may be part of a variable

ROUGH_TOLERANCE = 1e-3  # for a check that is about the formula, and not about its digits


def claim_holds(case: Case, outputs: Sequence[Value]) -> bool:
    """Return whether the outputs of a case's calls make its claim true."""
    is_one_output = type(case.left) is Output and len(outputs) == 1
    if is_one_output and type(case.right) is Known and case.relation == "equal to":
        # By far the commonest. Values that agree have the same form.
        return agree(outputs[0], case.right.value, case.rtol, case.atol)
    if first_wrong_form(case, outputs) is not None:
        return False
    left, right = evaluate(case.left, outputs), evaluate(case.right, outputs)
    if case.relation == "equal to":
        return agree(left, right, case.rtol, case.atol)
    if case.relation == "different from":
        return not agree(left, right, case.rtol, case.atol)
    if case.relation == "one of":
        assert isinstance(right, Items)
        return any(agree(left, choice, case.rtol, case.atol) for choice in right.items)
    low, high = (left, right) if case.relation == "at most" else (right, left)
    return bool(np.all(as_python(low) <= as_python(high) + np.asarray(case.atol)))


def first_wrong_form(case: Case, outputs: Sequence[Value]) -> int | None:
    """Return the number of the first call that gave no value, or a wrong type or shape, or None."""
    for number, output in enumerate(outputs):
        if form(output) != case.calls[number].form:
            return number
    return None


def evaluate(term: Term, outputs: Sequence[Value]) -> Value:
    """Return the value of one side of a claim, given the outputs of the case's calls."""
    match term:
        case Output():
            return outputs[term.call]
        case Known():
            return term.value
        case Arithmetic(symbol, left, right):
            with np.errstate(all="ignore"):
                operands = as_python(evaluate(left, outputs)), as_python(evaluate(right, outputs))
                return _plain(_OPERATORS[symbol](*operands))
        case Part(whole, key):
            return _plain(as_python(evaluate(whole, outputs))[key])
        case Unordered(names):
            return Names(sorted(as_python(evaluate(names, outputs))))
        case Measured(_, function, source, terms):
            values = [as_python(evaluate(part, outputs)) for part in terms]
            with np.errstate(all="ignore"):
                return _plain(_measuring_function(function, source)(*values))


@cache
def _measuring_function(name: str, source: str) -> Callable[..., object]:
    """Return the function of a `Measured` term, which is compiled only once."""
    function: Callable[..., object] = define(name, [source])
    return function


def agree(yours: Value, expected: Value, rtol: Sequence[float], atol: Sequence[float]) -> bool:
    """Return whether two values are equal within tolerance. No shape is ever broadcast."""
    match yours, expected:
        case Numbers(), Numbers():
            return yours.shape == expected.shape and (
                first_difference(yours.values, expected.values, rtol, atol) is None
            )
        case Table(), Table():
            if yours.columns != expected.columns or len(yours.index) != len(expected.index):
                return False
            return all(
                first_difference(*columns, rtol, atol) is None
                for columns in zip(yours.cells, expected.cells, strict=True)
            )
        case Items(mine), Items(theirs):
            return len(mine) == len(theirs) and all(
                agree(*pair, rtol, atol) for pair in zip(mine, theirs, strict=True)
            )
        case Record(), Record():
            return yours.fields.keys() == expected.fields.keys() and all(
                agree(field, expected.fields[key], rtol, atol)
                for key, field in yours.fields.items()
            )
    return yours == expected and (isinstance(yours, Names | Text) or yours == plain(None))


def first_difference(
    yours: Sequence[Any], expected: Sequence[Any], rtol: Sequence[float], atol: Sequence[float]
) -> int | None:
    """Return the position where two rows of entries first differ beyond tolerance, or None.

    NaN matches only NaN, and infinity only itself.
    """
    if yours == expected:
        return None
    for at, (a, b, relative, absolute) in enumerate(zip(yours, expected, cycle(rtol), cycle(atol))):
        if a == b:
            continue
        if isinstance(a, str) or isinstance(b, str):
            if is_same_text(a, b):
                continue
            return at
        close = abs(a - b) <= absolute + relative * abs(b) < math.inf
        if not close and not (math.isnan(a) and math.isnan(b)):
            return at
    return None
