"""What can be learnt of an answer by looking at it in the student's kernel."""

import dis
import inspect
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

Namespace = dict[str, Any]


def is_started(name: str, namespace: Namespace) -> bool:
    """False for no answer, for `...`, and for a function that does nothing."""
    answer = namespace.get(name, ...)
    if isinstance(answer, FunctionType):
        return len(answer.__code__.co_code) > 16 or _steps(answer) != _steps(lambda: None)
    return answer is not ...


def _steps(function: Callable[..., object]) -> list[tuple[str, object]]:
    return [(s.opname, s.argval) for s in dis.get_instructions(function) if s.opname != "NOP"]


def own_function(name: str, namespace: Namespace) -> FunctionType | None:
    """The function of that name, if the student defined it and did not import it."""
    function = namespace.get(name)
    function = inspect.unwrap(function) if callable(function) else None
    is_own = isinstance(function, FunctionType) and function.__globals__ is namespace
    return function if is_own else None


def names_used(name: str, namespace: Namespace) -> set[str]:
    """The globals that a function reads, itself or through the student's other functions."""
    used: set[str] = set()
    pending = [name]
    while pending:
        if function := own_function(pending.pop(), namespace):
            new = set(_operands(function.__code__, "LOAD_GLOBAL")) - used
            used |= new
            pending += new
    return used - {name}


def _operands(code: CodeType, operation: str) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname == operation:
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _operands(step.argval, operation)
