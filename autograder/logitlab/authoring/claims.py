"""Claims about a student's outputs, written before any student has run.

In a check, `f(x)` runs no student's code. It is a placeholder for the value that their function
will return, so a check can be worked out once, stored, and replayed for the whole class.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from logitlab.authoring.sources import standalone_source
from logitlab.kit.plain_data import arguments
from logitlab.kit.plain_data.arguments import SpecialCall
from logitlab.kit.plain_data.printing import viewed
from logitlab.kit.plain_data.values import (
    MAX_ENTRIES_OF_A_VARIABLE,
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
    without_labels,
)
from logitlab.kit.suites.comparing import ROUGH, holds
from logitlab.kit.suites.suite import (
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
from logitlab.support.errors import UserError


def assume(condition: object) -> None:
    """Leaves out a drawn case, such as a near-tie on which two answers would be right."""
    if not condition:
        raise ValueError("an assumption of the check does not hold")


class Quantity:
    """Something worked out from a student's outputs: `1 - f(z)`, or `f(x)[0]`."""

    __array_ufunc__ = None  # so that `array * quantity` comes here, not to NumPy

    def __init__(self, to_term: "Callable[[list[Returned]], Term]") -> None:
        self.to_term = to_term  # makes the stored form, and adds each call in it to the list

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

    def __rtruediv__(self, other: object) -> "Quantity":
        return self._arithmetic("/", other, self)

    def __neg__(self) -> "Quantity":
        return self._arithmetic("*", -1, self)

    def __getitem__(self, key: int | str) -> "Quantity":
        return Quantity(lambda calls: Part(self.to_term(calls), key))

    def __bool__(self) -> NoReturn:
        raise UserError("`f(x)` is not a value yet. For the reference's, use `f(x).expected`.")

    __iter__ = None  # or unpacking one would index it for ever


class Returned(Quantity):
    """The output of one call. `expected` is what the reference returns."""

    def __init__(
        self, call: SpecialCall | None, expected: Any, parameters: Sequence[str] = ()
    ) -> None:
        """Without a `call`, the answer is a variable. `parameters` are the function's."""
        super().__init__(self._output)
        self.request, self.expected, self.parameters = call, expected, parameters
        if call:
            self.value = plain(viewed(call, expected))
        else:
            self.value = _as_variable(expected)
        if call is None:
            encoded = b""
        elif call.wanted or call.keywords or call.view or call.watched:
            encoded = arguments.encode(call)
        else:
            encoded = arguments.encode(call.arguments)
        self.call = Call(encoded, form(self.value))

    def asking(self, wanted: Sequence[str] = (), view: Any = "") -> "Returned":
        """The same call, asking for the result's type among `wanted`, or for a `view` of it."""
        call = self.request
        if call is None:
            raise UserError("Only a function's result can be asked for its types or labels.")
        return Returned(SpecialCall(call.arguments, wanted, call.keywords, view), self.expected)

    def _output(self, calls: "list[Returned]") -> Term:
        if not is_comparable(self.value):
            raise UserError(
                f"The reference returns {repr(self.expected)[:60]}, which cannot be compared. Keep "
                f"strings under {MAX_TEXT} characters, and use `exactly` for whole numbers over "
                "2**53. Other results must be numbers, None, or collections or tables of them."
            )
        if self not in calls:
            calls.append(self)
        return Output(calls.index(self))


def _has_labels(result: Any) -> bool:
    """A Series or table whose index says what each row is about, as after a `groupby`."""
    if not hasattr(result, "to_dict"):
        return False
    return any(result.index.names) or (result.ndim == 1 and result.index.dtype.kind != "i")


def is_comparable(value: Value) -> bool:
    """Whether plain data holds all of it, so that a wrong answer cannot pass for it."""
    match value:
        case Numbers(_, numbers, "int"):
            return max(map(abs, numbers), default=0) < 2**53
        case Text(text):
            return len(text) < MAX_TEXT
        case Names(names):
            return all(len(name) < MAX_TEXT for name in names)
        case Items(items):
            return all(map(is_comparable, items))
        case Record(fields):
            return all(map(is_comparable, fields.values()))
    return not isinstance(value, Other) or value == plain(None)


class Student:
    """Stands for the student's function."""

    def __init__(self, reference: Callable[..., object]) -> None:
        self._reference = reference

    def __call__(self, *values: object, **keywords: object) -> Returned:
        encoded = arguments.encode([list(values), keywords])
        copies, named_copies = arguments.decode(encoded)  # which the reference may change
        expected = self._reference(*copies, **named_copies)
        values, keywords = arguments.decode_as_written(encoded)  # copies, safe from later changes
        view: Any = "by label" if _has_labels(expected) else ""
        parameters = list(inspect.signature(self._reference).parameters)
        return Returned(SpecialCall(values, (), keywords, view), expected, parameters)


def _term(side: object, calls: list[Returned]) -> Term:
    """The stored form of a quantity or a constant. Beside a labelled result, labels are kept."""
    if isinstance(side, Quantity):
        return side.to_term(calls)
    is_by_label = any(call.request and call.request.view == "by label" for call in calls)
    if any(call.request is None for call in calls):
        return Known(_as_variable(side))
    return Known(plain(viewed(SpecialCall([], view="by label"), side) if is_by_label else side))


def _as_variable(value: object) -> Value:
    return without_labels(plain(value, MAX_ENTRIES_OF_A_VARIABLE, with_labels=True))


def unordered(names: Quantity) -> Quantity:
    """A list of names in sorted order, for when their order is free."""
    return Quantity(lambda calls: Unordered(names.to_term(calls)))


def measure(function: Callable[..., object]) -> Callable[..., Quantity]:
    """Lets a claim use a plain function of outputs. Its docstring names it to the student."""

    def measured(*sides: object) -> Quantity:
        label, name = inspect.getdoc(function) or "", function.__name__
        source = standalone_source(function, name)
        return Quantity(
            lambda calls: Measured(label, name, source, [_term(s, calls) for s in sides])
        )

    return measured


@dataclass(frozen=True)
class Claim:
    """What a check returns: `left` is in `relation` to `right`, within the tolerances."""

    left: Quantity
    relation: Relation
    right: object
    rtol: ArrayLike = 0.0
    atol: ArrayLike = 0.0

    def __bool__(self) -> NoReturn:
        """Otherwise `a and b` would silently drop `a`, and `assert a` would test nothing."""
        raise UserError(
            "A claim is not true or false until an answer is graded, so `and`, `or` and `assert` "
            "cannot take one. To demand several, return them in a list."
        )

    def to_case(self, inputs: bytes) -> Case:
        """The stored form. `inputs` are kept for shrinking, and are empty to rule it out."""
        returned: list[Returned] = []
        left, right = _term(self.left, returned), _term(self.right, returned)
        if not returned:
            raise UserError("This claim never calls `f`, the student's function.")
        rtol, atol = (np.ravel(t).astype(float).tolist() for t in (self.rtol, self.atol))
        case = Case([r.call for r in returned], left, self.relation, right, rtol, atol, inputs)
        if not holds(case, [call.value for call in returned]):
            outputs = ", ".join(repr(call.expected)[:200] for call in returned)
            raise UserError(f"The reference itself fails this check, where it returns {outputs}.")
        return case


def close(
    yours: Quantity, expected: object, *, rtol: ArrayLike = 1e-9, atol: ArrayLike = 0
) -> Claim:
    """Each entry is within `atol + rtol * |expected|`. Either may give one tolerance per entry."""
    return Claim(yours, "equal to", expected, rtol, atol)


def roughly(yours: Quantity, expected: object) -> Claim:
    """For a main check or a law, which a rounded result or a tiny safety margin should pass."""
    return close(yours, expected, rtol=ROUGH, atol=ROUGH)


def equal(yours: Quantity, expected: object) -> Claim:
    return Claim(yours, "equal to", expected)


def differs(yours: Quantity, other: object) -> Claim:
    return Claim(yours, "different from", other)


def at_most(yours: Quantity, bound: object) -> Claim:
    return Claim(yours, "at most", bound)


def at_least(yours: Quantity, bound: object) -> Claim:
    return Claim(yours, "at least", bound)


def has_type(yours: Returned, *types: type) -> Claim:
    """The result is an instance of one of these. To most claims, a list is as good as a tuple."""
    wanted = [kind.__name__ for kind in types]
    name = _whole(yours).asking(wanted)
    return equal(name, wanted[0]) if len(wanted) == 1 else one_of(name, wanted)


def exactly(yours: Returned, expected: object) -> Claim:
    """The same value with the same types throughout: (1, 2) is not [1, 2], and True is not 1."""
    return equal(_whole(yours).asking(view="code"), viewed(SpecialCall([], view="code"), expected))


def unchanged(yours: Returned, *names: str) -> Claim:
    """The call leaves the arguments with these names as they were. With no names, all of them."""
    call = _whole(yours).request
    if call is None:
        raise UserError("Only a function has arguments that it could change.")
    places: dict[str, int | str] = dict(
        zip(yours.parameters, range(len(call.arguments)), strict=False)
    )
    places |= {keyword: keyword for keyword in call.keywords}
    if not places or not set(names) <= set(places):
        raise UserError(f"`unchanged` takes names of this call's arguments: {list(places)}.")
    watched = {name: places[name] for name in names or places}
    asking = SpecialCall(call.arguments, keywords=call.keywords, watched=watched)
    return equal(Returned(asking, yours.expected), [])


def labels(yours: Returned) -> Quantity:
    """The index of a Series or a table, in its order."""
    return _whole(yours).asking(view="labels")


def _whole(yours: Quantity) -> Returned:
    if not isinstance(yours, Returned):
        raise UserError("This takes a whole result, `f(x)`. `exactly` checks the types inside it.")
    return yours


def one_of(yours: Quantity, choices: Sequence[object], *, atol: float = 0) -> Claim:
    alternatives = Known(Items([plain(choice) for choice in choices]))
    return Claim(yours, "one of", Quantity(lambda _: alternatives), atol=atol)
