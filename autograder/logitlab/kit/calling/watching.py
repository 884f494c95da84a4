"""Watch an answer at work: the calls that it makes, and where its result gets its shape.

This runs beside the student's code. Apart from `replacing`, it serves only the search for a cause.
"""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

import numpy as np

from ..plain_data.values import Items, Names, Numbers, Value, plain

MAX_CALLS = 40  # a log that is longer than this is incomplete
SHAPE_HOOK = "__seen__"  # what the source calls on each of its expressions, when shapes are watched

Function = Callable[..., Any]


@contextmanager
def replacing(namespace: dict[str, Any], others: Mapping[str, Any]) -> Iterator[None]:
    """Put these values into the namespace within the block, and then restore it."""
    own = {name: namespace[name] for name in others if name in namespace}
    try:
        namespace.update(others)
        yield
    finally:
        for name in others:
            namespace.pop(name, None)
        namespace.update(own)


def functions_named(names: Sequence[str], namespace: Mapping[str, Any]) -> dict[str, Function]:
    """Return those of the names that stand for a function written in Python, with the functions."""
    return {n: namespace[n] for n in names if isinstance(namespace.get(n), FunctionType)}


def with_copied_arguments(function: Function) -> Function:
    """Return a wrapper of the function that cannot change its caller's arrays, tables and lists."""

    def copied(value: object) -> object:
        is_data = isinstance(value, list | dict | set) or hasattr(value, "shape")
        return copy.deepcopy(value) if is_data else value

    def call_with_copies(*values: object, **named: object) -> Any:
        keywords = {name: copied(value) for name, value in named.items()}
        return function(*map(copied, values), **keywords)

    return call_with_copies


class CallLog:
    """Notes the calls that an answer itself makes to some functions."""

    def __init__(self) -> None:
        self.calls: list[Value] = []
        self._depth = 0

    def wrap(self, name: str, function: Function) -> Function:
        """Return a wrapper that notes each call's arguments in brief, and then makes the call."""

        def stand_in(*values: object, **named: object) -> object:
            if not self._depth and len(self.calls) <= MAX_CALLS:
                with suppress(TypeError, ValueError):  # then the call itself raises
                    given = inspect.signature(function).bind(*values, **named).arguments
                    texts, totals = zip(*map(_in_brief, given.values()), strict=True)
                    labels = Names([name, *given])
                    self.calls.append(Items([labels, Names([*texts]), plain(totals)]))
            self._depth += 1
            try:
                return function(*values, **named)
            finally:
                self._depth -= 1

        return stand_in


def _in_brief(value: Any) -> tuple[str, float]:
    """Return an argument as a text and a number, which do not depend on the order of its rows."""
    if isinstance(value, str):
        return repr(value)[:40], 0.0
    if hasattr(value, "columns"):
        return f"a table of {len(value)} rows", 0.0
    with suppress(TypeError, ValueError):
        if all(isinstance(item, str) for item in value):
            return repr(sorted(map(str, value)))[:200], 0.0
    with suppress(TypeError, ValueError):
        array = np.asarray(value, dtype=float)
        if array.ndim:  # the absolute values tell apart arrays with one sum, such as centred ones
            return f"an array of shape {array.shape}", float(np.sum(array + np.abs(array) / 3))
        return "", float(array)
    return "something else", 0.0


def is_list_of_names(text: str) -> bool:
    """Return whether a text from `_in_brief` stands for a collection of strings.

    Released banks hold the model answer's arguments only as these texts, without their types.
    """
    return text.startswith("[")


class ShapeLog:
    """Follows each array back to the expression that first had its shape."""

    def __init__(self) -> None:
        self._latest: dict[int, object] = {}  # by expression
        # By `id`. It holds on to each value, so that no other takes its id.
        self._origins: dict[int, tuple[object, list[Value]]] = {}
        # The first arithmetic between shapes (n,) and (n, 1).
        self._first_broadcast: list[Value] = []

    def record(self, number: int, operands: Sequence[int], is_arithmetic: bool, value: Any) -> Any:
        """Note the value of the expression with that number, and return it unchanged.

        `operands` has the numbers of the expressions that it was made from.
        """
        self._latest[number] = value
        if not isinstance(value, np.ndarray) or id(value) in self._origins:
            return value
        arrays = [a for a in map(self._latest.get, operands) if isinstance(a, np.ndarray)]
        made = [plain(number), *(_shape(array) for array in [value, *arrays])]
        alike = (self._origins[id(array)][1] for array in arrays if array.shape == value.shape)
        self._origins[id(value)] = value, next(alike, made)
        size = len(value) if value.ndim == 2 else 0
        if is_arithmetic and size > 1 and {a.shape for a in arrays} == {(size,), (size, 1)}:
            self._first_broadcast = self._first_broadcast or made
        return value

    def report(self, result: object) -> Value:
        """Return the first arithmetic between shapes (n,) and (n, 1), and the result's origin.

        Each is the expression's number, its shape and those of its operands, or is empty.
        """
        origin = self._origins.get(id(result), (None, []))[1]
        return Items([Items(self._first_broadcast), Items(origin)])


def _shape(array: Any) -> Value:
    return Numbers((array.ndim,), [*map(float, array.shape)])
