"""Claims about a student's outputs, written before any student has run.

`f(x)` calls nobody's answer. It stands for the value that one will return, so a check can be worked
out once and replayed for the whole class.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from logitlab.authoring.sources import standalone_source
from logitlab.errors import UserError
from logitlab.kit import arguments
from logitlab.kit.comparing import holds
from logitlab.kit.suite import (
    Arithmetic,
    Call,
    Case,
    Known,
    Measured,
    Output,
    Part,
    Relation,
    Term,
    Unordered,
)
from logitlab.kit.values import (
    MAX_TEXT,
    Items,
    Names,
    Numbers,
    Other,
    Record,
    Text,
    Value,
    form,
    plain,
)


class OutOfDomain(ValueError):
    pass


def assume(condition: object) -> None:
    """Leaves out a drawn case, such as a near-tie on which two answers would be right."""
    if not condition:
        raise OutOfDomain("an assumption of the check does not hold")


class Quantity:
    """Something worked out from a student's outputs: `1 - f(z)`, or `f(x)[0]`."""

    __array_ufunc__ = None  # so that `array * quantity` comes here, not to NumPy

    def __init__(self, to_term: "Callable[[list[Returned]], Term]") -> None:
        self.to_term = to_term  # adds the calls that it needs to the list it is given

    def _arithmetic(self, symbol: Literal["+", "-", "*", "/"], *sides: object) -> "Quantity":
        return Quantity(lambda calls: Arithmetic(symbol, *(_term(side, calls) for side in sides)))

    def __add__(self, other: object) -> "Quantity":
        return self._arithmetic("+", self, other)

    def __radd__(self, other: object) -> "Quantity":
        return self._arithmetic("+", other, self)

    def __sub__(self, other: object) -> "Quantity":
        return self._arithmetic("-", self, other)

    def __rsub__(self, other: object) -> "Quantity":
        return self._arithmetic("-", other, self)

    def __mul__(self, other: object) -> "Quantity":
        return self._arithmetic("*", self, other)

    def __rmul__(self, other: object) -> "Quantity":
        return self._arithmetic("*", other, self)

    def __truediv__(self, other: object) -> "Quantity":
        return self._arithmetic("/", self, other)

    def __neg__(self) -> "Quantity":
        return self._arithmetic("*", -1, self)

    def __getitem__(self, key: int | str) -> "Quantity":
        return Quantity(lambda calls: Part(self.to_term(calls), key))

    __iter__ = None  # or unpacking one would index it for ever


class Returned(Quantity):
    """The output of one call. `expected` is what the reference returns."""

    def __init__(self, encoded_arguments: bytes, expected: Any) -> None:
        super().__init__(self._output)
        self.expected = expected
        if not _is_comparable(value := plain(expected)):
            raise UserError(
                f"The reference returns {repr(expected)[:60]}, which cannot be compared exactly. "
                f"Keep whole numbers under 2**53 and strings under {MAX_TEXT} characters, and "
                "return only numbers, strings, None, and collections or tables of them."
            )
        self.call = Call(encoded_arguments, form(value))

    def _output(self, calls: "list[Returned]") -> Term:
        if self not in calls:
            calls.append(self)
        return Output(calls.index(self))


def _is_comparable(value: Value) -> bool:
    match value:
        case Numbers(_, numbers, "int"):
            return max(map(abs, numbers), default=0) < 2**53
        case Text(text):
            return len(text) < MAX_TEXT
        case Names(names):
            return all(len(name) < MAX_TEXT for name in names)
        case Items(items):
            return all(map(_is_comparable, items))
        case Record(fields):
            return all(map(_is_comparable, fields.values()))
    return not isinstance(value, Other) or value == plain(None)


class Student:
    """Stands for the student's function."""

    def __init__(self, reference: Callable[..., object]) -> None:
        self._reference = reference

    def __call__(self, *values: object) -> Returned:
        encoded = arguments.encode(list(values))
        return Returned(encoded, self._reference(*arguments.decode(encoded)))


def _term(side: object, calls: list[Returned]) -> Term:
    return side.to_term(calls) if isinstance(side, Quantity) else Known(plain(side))


def unordered(names: Quantity) -> Quantity:
    """A list of names in sorted order, for when their order is free."""
    return Quantity(lambda calls: Unordered(names.to_term(calls)))


def measure(function: Callable[..., object]) -> Callable[..., Quantity]:
    """Lets a plain function of outputs stand in a claim. Its docstring names it to the student."""

    def measured(*sides: object) -> Quantity:
        label, name = inspect.getdoc(function) or "", function.__name__
        source = standalone_source(function, name)
        return Quantity(
            lambda calls: Measured(label, name, source, [_term(s, calls) for s in sides])
        )

    return measured


@dataclass(frozen=True)
class Claim:
    left: Quantity
    relation: Relation
    right: object
    rtol: ArrayLike = 0.0
    atol: ArrayLike = 0.0

    def to_case(self, inputs: bytes) -> Case:
        returned: list[Returned] = []
        left, right = _term(self.left, returned), _term(self.right, returned)
        if not returned:
            raise UserError("This claim never calls `f`, the student's function.")
        rtol, atol = (np.ravel(t).astype(float).tolist() for t in (self.rtol, self.atol))
        case = Case([r.call for r in returned], left, self.relation, right, rtol, atol, inputs)
        if not holds(case, [plain(r.expected) for r in returned]):
            outputs = ", ".join(repr(call.expected)[:200] for call in returned)
            raise UserError(f"The reference itself fails this check, where it returns {outputs}.")
        return case


def close(
    yours: Quantity, expected: object, *, rtol: ArrayLike = 1e-9, atol: ArrayLike = 0
) -> Claim:
    """Each entry is within `atol + rtol * |expected|`. Either may give one tolerance per entry."""
    return Claim(yours, "equal to", expected, rtol, atol)


def equal(yours: Quantity, expected: object) -> Claim:
    return Claim(yours, "equal to", expected)


def differs(yours: Quantity, other: object) -> Claim:
    return Claim(yours, "different from", other)


def at_most(yours: Quantity, bound: object, *, atol: float = 0) -> Claim:
    return Claim(yours, "at most", bound, atol=atol)


def at_least(yours: Quantity, bound: object, *, atol: float = 0) -> Claim:
    return Claim(yours, "at least", bound, atol=atol)


def has_type(yours: Returned, *types: type) -> Claim:
    """The result is an instance of one of these. To other claims, a list is as good as a tuple."""
    question = arguments.TypeOf(
        arguments.decode_as_written(yours.call.arguments), [kind.__name__ for kind in types]
    )
    name = Returned(arguments.encode(question), question.name_of(yours.expected))
    return equal(name, types[0].__name__) if len(types) == 1 else one_of(name, question.wanted)


def one_of(
    yours: Quantity, choices: Sequence[object], *, rtol: float = 0, atol: float = 0
) -> Claim:
    alternatives = Known(Items([plain(choice) for choice in choices]))
    return Claim(yours, "one of", Quantity(lambda _: alternatives), rtol, atol)
