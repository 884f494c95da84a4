"""Refuse the library routines that would do an exercise for the student."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import reduce
from types import MethodType
from typing import Any

_banned_now: set[str] = set()


class NotAllowed(BaseException):
    """Raised in place of a banned routine."""

    def __init__(self, routine: str, is_indirect: bool) -> None:
        super().__init__(f"{routine} is not allowed in this exercise: it does the job for you.")
        self.is_indirect = is_indirect  # reached by a route that a notebook's check cannot see


@contextmanager
def banned(forbidden: Iterable[str], namespace: dict[str, Any]) -> Iterator[None]:
    """Make each "module:attribute" raise `NotAllowed` when it is called within the block.

    It is replaced in its module, and under each of the student's own names for it in `namespace`.
    """
    with ExitStack() as undo:
        undo.callback(_banned_now.clear)
        for routine in forbidden:
            _banned_now.add(routine)
            module, path = routine.split(":")
            if module not in sys.modules:
                continue
            *parents, attribute = path.split(".")
            owner = reduce(getattr, parents, sys.modules[module])
            original = getattr(owner, attribute)
            refusal = _Guard(routine, f"{module}.{path}", original, is_indirect=False)
            if attribute in vars(owner):
                undo.callback(setattr, owner, attribute, vars(owner)[attribute])
            else:
                undo.callback(delattr, owner, attribute)
            setattr(owner, attribute, refusal)
            for name, value in list(namespace.items()):
                if _is_or_is_method_of(value, original):
                    undo.callback(namespace.__setitem__, name, value)
                    namespace[name] = refusal
        yield


def _is_or_is_method_of(value: object, original: object) -> bool:
    """Return whether a student's value is the banned `original`, or one of its methods."""
    if type(value) is _Guard and type(original) is _Guard:
        return value._routine == original._routine
    if type(value) is MethodType:  # each look-up makes a new one, so identity will not do
        return value == original or value.__self__ is original
    return value is original


def install_guards(forbidden: Iterable[str]) -> None:
    """Wrap each routine for good, so that a later ban also reaches a copy kept in a `partial`."""
    for routine in forbidden:
        module, attribute = routine.split(":")
        if module in sys.modules and "." not in attribute:
            original = getattr(sys.modules[module], attribute)
            guarded = _Guard(routine, f"{module}.{attribute}", original, is_indirect=True)
            setattr(sys.modules[module], attribute, guarded)


class _Guard:
    """Behaves as the original, except while its routine is banned."""

    def __init__(self, routine: str, label: str, original: Any, is_indirect: bool) -> None:
        self._routine, self._label = routine, label
        self._original, self._is_indirect = original, is_indirect

    def __call__(self, *arguments: object, **options: object) -> Any:
        if self._routine in _banned_now:
            raise NotAllowed(self._label, self._is_indirect)
        return self._original(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name == "_original" or (name.startswith("__") and name != "__name__"):
            raise AttributeError(name)
        part = getattr(self._original, name)
        if not callable(part):
            return part
        return _Guard(self._routine, f"{self._label}.{name}", part, self._is_indirect)
