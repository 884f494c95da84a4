"""Keep a student's warning filters and `np.seterr` for their code, and away from ours.

An answer may rely on them, as by catching an overflow as an error. In a child, only the student's
code runs. In their kernel, ours runs around it, within `our_warnings_hidden`.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

OUTDATED = (DeprecationWarning, FutureWarning)
_NOTEBOOK = re.compile("__main__")


@dataclass
class _Settings:
    filters: list[Any]
    numpy: Any  # as `np.geterr` gives them


# The student's settings, while ours are in force.
_set_aside: ContextVar[_Settings | None] = ContextVar("set_aside", default=None)


@contextmanager
def our_warnings_hidden() -> Iterator[None]:
    """Ignore all warnings in the block, except within `students_settings`."""
    if _set_aside.get():
        yield
        return
    students = _Settings(list(warnings.filters), np.geterr())
    token = _set_aside.set(students)
    try:
        np.seterr(all="ignore")
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        np.seterr(**students.numpy)
        _set_aside.reset(token)


@contextmanager
def students_settings() -> Iterator[None]:
    """Put the student's settings back for the block, if they have been set aside."""
    if (students := _set_aside.get()) is None:
        yield
        return
    token = _set_aside.set(None)
    try:
        with warnings.catch_warnings(), np.errstate(**students.numpy):
            _set_filters(students.filters)
            try:
                yield
            finally:
                students.numpy = np.geterr()  # an answer's own `np.seterr` lasts, as in a child
    finally:
        _set_aside.reset(token)


def let_outdated_through() -> None:
    """Show the notebook's `OUTDATED` warnings where a filter would ignore them, and only there.

    Call it at the start of a `catch_warnings` block.
    """
    filters: list[Any] = []
    for action, message, category, module, line in warnings.filters:
        if action == "ignore" and module is None:
            kinds: list[type] = [kind for kind in OUTDATED if issubclass(kind, category)]
            if isinstance(category, type) and issubclass(category, OUTDATED):  # not a tuple of them
                kinds = [category]
            for kind in kinds:
                filters.append(("default", message, kind, _NOTEBOOK, line))  # the first one counts
        filters.append((action, message, category, module, line))
    _set_filters(filters)


def _set_filters(filters: list[Any]) -> None:
    """Replace the filters in force, which are a copy within a `catch_warnings` block."""
    in_force: Any = warnings.filters
    in_force[:] = filters
