"""Refuse the library routines that would do an exercise for the student."""

import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from functools import reduce
from types import MethodType
from typing import Any


class NotAllowed(BaseException):
    """Raised in place of a banned routine."""


@contextmanager
def banned(forbidden: Iterable[str], namespace: dict[str, Any]) -> Iterator[None]:
    """Swaps each "module:attribute" for a refusal, there and under the student's names for it."""
    with ExitStack() as undo:
        for routine in forbidden:
            module, path = routine.split(":")
            if module not in sys.modules:
                continue
            *parents, attribute = path.split(".")
            owner = reduce(getattr, parents, sys.modules[module])
            original = getattr(owner, attribute)
            refusal = _Refusal(f"{module}.{path}")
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
    if type(value) is MethodType:  # each look-up makes a new one, so identity will not do
        return value == original or value.__self__ is original
    return value is original


@contextmanager
def banned_later(forbidden: Iterable[str]) -> Iterator[None]:
    """The routines work for now, but a reference taken now, as by `partial`, refuses afterwards."""
    window = ["open"]
    with ExitStack() as undo:
        undo.callback(window.clear)
        for routine in forbidden:
            module, attribute = routine.split(":")
            if module in sys.modules and "." not in attribute:
                original = getattr(sys.modules[module], attribute)
                undo.callback(setattr, sys.modules[module], attribute, original)
                setattr(sys.modules[module], attribute, _Refusal(routine, original, window))
        yield


class _Refusal:
    def __init__(self, routine: str, original: Any = None, window: Sized = ()) -> None:
        """While `window` is not empty, it behaves as the original."""
        self._routine, self._original, self._window = routine.replace(":", "."), original, window

    def __call__(self, *arguments: object, **options: object) -> Any:
        if self._window:
            return self._original(*arguments, **options)
        raise NotAllowed(
            f"{self._routine} is not allowed in this exercise: it does the job for you."
        )

    def __getattr__(self, name: str) -> "_Refusal":
        if name.startswith("__"):
            raise AttributeError(name)
        part = getattr(self._original, name) if self._window else None
        return _Refusal(f"{self._routine}.{name}", part, self._window)
