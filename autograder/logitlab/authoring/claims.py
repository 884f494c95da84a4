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
from logitlab.kit.plain_data.printing import MAX_PASTED, requested_view
from logitlab.kit.plain_data.values import (
    MAX_ENTRIES_OF_A_VARIABLE,
    MAX_TEXT,
    Frame,
    Items,
    Names,
    Numbers,
    Other,
    Record,
    Table,
    Text,
    Value,
    form,
    plain,
    without_labels,
)
from logitlab.kit.suites.comparing import ROUGH_TOLERANCE, claim_holds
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
    """Leave out the drawn inputs unless `condition` is true.

    Use it, say, for a near-tie on which two answers would be right.
    """
    if not condition:
        raise ValueError("an assumption of the check does not hold")


class Quantity:
    """Something worked out from a student's outputs: `1 - f(z)`, or `f(x)[0]`."""

    __array_ufunc__ = None  # so that `array * quantity` comes here, not to NumPy

    def __init__(self, to_term: "Callable[[list[Returned]], Term]") -> None:
        # It returns the stored form, and appends each call that this needs to the list it is given.
        self.to_term = to_term

    def _arithmetic(self, symbol: Literal["+", "-", "*", "/"], *sides: object) -> "Quantity":
        return Quantity(
            lambda calls: Arithmetic(symbol, *(_to_term(side, calls) for side in sides))
        )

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
    """Stands for the output of one call, or for a variable. `expected` is the reference's."""

    def __init__(
        self, request: SpecialCall | None, expected: Any, parameters: Sequence[str] = ()
    ) -> None:
        """`request` is the call, or None for a variable. `parameters` are the function's."""
        super().__init__(self._to_output_term)
        self.request, self.expected, self.parameters = request, expected, parameters
        if request is None:
            self.value, encoded = _as_variable(expected), b""
        else:
            self.value = plain(requested_view(request, expected))
            is_special = request.wanted or request.keywords or request.view or request.watched
            encoded = arguments.encode(request if is_special else request.arguments)
        self.call = Call(encoded, form(self.value))  # as a case stores it

    def asking_for(self, wanted: Sequence[str] = (), view: Any = "") -> "Returned":
        """Return the same call, but asking for the result's type among `wanted`, or a `view`."""
        call = self.request
        if call is None:
            raise UserError("Only a function's result can be asked for its types or labels.")
        return Returned(SpecialCall(call.arguments, wanted, call.keywords, view), self.expected)

    def _to_output_term(self, calls: "list[Returned]") -> Term:
        """Add this call to `calls` if it is new, and return a term for its place there."""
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
    """Return whether it is a Series or table whose index tells its rows apart by name."""
    if not hasattr(result, "to_dict") or not result.index.is_unique:
        return False
    return any(result.index.names) or (result.ndim == 1 and result.index.dtype.kind != "i")


def is_comparable(value: Value) -> bool:
    """Return whether the plain value lost nothing, so that a wrong answer cannot pass for it.

    Long texts, keys and names of columns are cut short, whole numbers from 2**53 are rounded, and
    other objects are only described. A table's cells are not looked at.
    """
    match value:
        case Numbers(_, numbers, "int"):
            return max(map(abs, numbers), default=0) < 2**53
        case Text(text):
            return len(text) < MAX_TEXT
        case Names(names) | Table(names) | Frame(names):
            return all(len(name) < MAX_TEXT for name in names)
        case Items(items):
            return all(map(is_comparable, items))
        case Record(fields):
            return all(map(is_comparable, [Names(list(fields)), *fields.values()]))
    return not isinstance(value, Other) or value == plain(None)


class Student:
    """Stands for the student's function, as the `f` of a check. It calls only the reference."""

    def __init__(self, reference: Callable[..., object]) -> None:
        self._reference = reference

    def __call__(self, *values: object, **keywords: object) -> Returned:
        """Record a call with these arguments, and return a stand-in for its result."""
        encoded = arguments.encode([list(values), keywords])
        copies, named_copies = arguments.decode(encoded)  # which the reference may change
        expected = self._reference(*copies, **named_copies)
        values, keywords = arguments.decode_as_written(encoded)  # copies, safe from later changes
        view: Any = "by label" if _has_labels(expected) else ""
        parameters = list(inspect.signature(self._reference).parameters)
        return Returned(SpecialCall(values, (), keywords, view), expected, parameters)


def _to_term(side: object, calls: list[Returned]) -> Term:
    """Return the stored form of a quantity or a constant.

    A constant is made plain in the same way as the results in `calls`, so that the two can be
    compared: beside a labelled result, it keeps its labels.
    """
    if isinstance(side, Quantity):
        return side.to_term(calls)
    if any(call.request is None for call in calls):
        return Known(_as_variable(side))
    if any(call.request and call.request.view == "by label" for call in calls):
        side = requested_view(SpecialCall([], view="by label"), side)
    return Known(plain(side))


def _as_variable(value: object) -> Value:
    """Return the value as plain data, in the form in which checks see a student's variable."""
    return without_labels(plain(value, MAX_ENTRIES_OF_A_VARIABLE, with_labels=True))


def unordered(names: Quantity) -> Quantity:
    """Return a list of names in sorted order, for a claim in which their order is free."""
    return Quantity(lambda calls: Unordered(names.to_term(calls)))


def measure(function: Callable[..., object]) -> Callable[..., Quantity]:
    """Decorate a plain function of outputs, so that a claim can use it.

    Its docstring names it to the student. Its source is stored, and run on the student's outputs.
    """

    def measured(*sides: object) -> Quantity:
        label, name = inspect.getdoc(function) or "", function.__name__
        source = standalone_source(function, name)
        return Quantity(
            lambda calls: Measured(label, name, source, [_to_term(s, calls) for s in sides])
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
        """Return the claim's stored form. Raise `UserError` if the reference itself fails it.

        `inputs` are the check's encoded inputs, for shrinking. Empty ones rule that out.
        """
        returned: list[Returned] = []
        left, right = _to_term(self.left, returned), _to_term(self.right, returned)
        if not returned:
            raise UserError("This claim never calls `f`, the student's function.")
        rtol, atol = (np.ravel(t).astype(float).tolist() for t in (self.rtol, self.atol))
        case = Case([r.call for r in returned], left, self.relation, right, rtol, atol, inputs)
        if not claim_holds(case, [call.value for call in returned]):
            outputs = ", ".join(repr(call.expected)[:200] for call in returned)
            raise UserError(f"The reference itself fails this check, where it returns {outputs}.")
        return case


def close(
    yours: Quantity, expected: object, *, rtol: ArrayLike = 1e-9, atol: ArrayLike = 0
) -> Claim:
    """Claim that each entry is within `atol + rtol * |expected|` of the expected one.

    Either tolerance may be one number, or one for each entry.
    """
    return Claim(yours, "equal to", expected, rtol, atol)


def roughly(yours: Quantity, expected: object) -> Claim:
    """Claim that the two are close, loosely enough for a rounded result or a tiny safety margin.

    Use it for a main check or a law.
    """
    return close(yours, expected, rtol=ROUGH_TOLERANCE, atol=ROUGH_TOLERANCE)


def equal(yours: Quantity, expected: object) -> Claim:
    """Claim that `yours` equals `expected`, with no tolerance."""
    return Claim(yours, "equal to", expected)


def differs(yours: Quantity, other: object) -> Claim:
    """Claim that `yours` is not equal to `other`."""
    return Claim(yours, "different from", other)


def at_most(yours: Quantity, bound: object) -> Claim:
    """Claim that `yours` is no greater than `bound`."""
    return Claim(yours, "at most", bound)


def at_least(yours: Quantity, bound: object) -> Claim:
    """Claim that `yours` is no less than `bound`."""
    return Claim(yours, "at least", bound)


def has_type(yours: Returned, *types: type) -> Claim:
    """Claim that the result is an instance of one of these types.

    To most other claims, a list is as good as a tuple.
    """
    wanted = [kind.__name__ for kind in types]
    name = _require_whole_result(yours).asking_for(wanted)
    return equal(name, wanted[0]) if len(wanted) == 1 else one_of(name, wanted)


def exactly(yours: Returned, expected: object) -> Claim:
    """Claim the same value and types throughout: (1, 2) is not [1, 2], and True is not 1."""
    if _holds_large_array(expected):  # whose code would give only its shape
        raise UserError(
            f"An array or a table of over {MAX_PASTED} entries cannot be compared by `exactly`. "
            "Use `equal` and `has_type`."
        )
    return equal(
        _require_whole_result(yours).asking_for(view="code"),
        requested_view(SpecialCall([], view="code"), expected),
    )


def _holds_large_array(value: object) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(map(_holds_large_array, value))
    return hasattr(value, "shape") and getattr(value, "size", 0) > MAX_PASTED


def unchanged(yours: Returned, *names: str) -> Claim:
    """Claim that the call leaves the named arguments as they were, or with no names, all."""
    call = _require_whole_result(yours).request
    if call is None:
        raise UserError("Only a function has arguments that it could change.")
    positional = yours.parameters[: len(call.arguments)]
    # Each argument's position or keyword, by its name.
    places: dict[str, int | str] = {name: at for at, name in enumerate(positional)}
    places |= {keyword: keyword for keyword in call.keywords}
    if not places or not set(names) <= set(places):
        raise UserError(f"`unchanged` takes names of this call's arguments: {list(places)}.")
    watched = {name: places[name] for name in names or places}
    which_changed = SpecialCall(call.arguments, keywords=call.keywords, watched=watched)
    return equal(Returned(which_changed, yours.expected), [])


def labels(yours: Returned) -> Quantity:
    """Return the index of a result that is a Series or a table, in its order."""
    return _require_whole_result(yours).asking_for(view="labels")


def _require_whole_result(yours: Quantity) -> Returned:
    if not isinstance(yours, Returned):
        raise UserError("This takes a whole result, `f(x)`. `exactly` checks the types inside it.")
    return yours


def one_of(yours: Quantity, choices: Sequence[object], *, atol: float = 0) -> Claim:
    """Claim that `yours` equals one of the choices, to within `atol`."""
    alternatives = Known(Items([plain(choice) for choice in choices]))
    return Claim(yours, "one of", Quantity(lambda _: alternatives), atol=atol)
