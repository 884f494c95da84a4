"""Recognise code that fails here, but works with another version of Python or of a library.

Much of this reads the text of Python's and the libraries' errors, since they give no other sign.
"""

import linecache
import re
import sys
import traceback
from functools import cache
from types import ModuleType

from .version_names import NAMES

_MAX_LINE, _MAX_LINES = 200, 500  # of a broken cell that are searched
_MAX_MESSAGE = 500  # characters of an error's message that are searched
_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")
# What a library says of something that it once allowed.
_WITHDRAWN = re.compile(
    r"no longer (supported|allowed)|(was|been) removed|deprecated alias"
    r"|Invalid value .* for dtype"  # pandas 2 widened the column
)
# NumPy once took an array of one entry for a number. It says the same of a longer array.
_ARRAY_AS_NUMBER = "only 0-dimensional arrays can be converted"
# Python 3.12 lets an f-string's own quotes, or a backslash, stand between its braces.
_NESTED_QUOTES = re.compile(r"""(?i)\b(?:fr?|rf)(["'])(?:(?!\1).)*\{[^{}]*?(?:\1|\\)[^{}]*\}""")
# Python 3.12's `type X = ...`, `def f[T](...)` and `class C[T]:`.
_TYPE_SYNTAX = re.compile(r"\s*(type \w+(\[.*\])? *=|(def|class) \w+\[[\w:, *]+\] *[(:])")


def works_in_other_version(error: BaseException) -> bool:
    """Return whether a version that a student may have would not raise this error.

    A typo fails in every version, so it does not count.
    """
    argument = error.args[0] if error.args else ""
    message = argument[:_MAX_MESSAGE] if isinstance(argument, str) else ""
    if isinstance(error, AttributeError) and _is_attribute_of_other_version(error, message):
        return True
    if isinstance(error, TypeError) and _is_keyword_of_other_version(message):
        return True
    if isinstance(error, TypeError) and message.startswith(_ARRAY_AS_NUMBER):
        is_assignment = error.__traceback__ is None  # NumPy then raises another error from it
        return is_assignment or bool(re.search(r"\b(float|int)\(", _last_line(error)))
    if isinstance(error, KeyError):
        return _is_position_in_a_series(error)
    if message == "assignment destination is read-only" or "output array is read-only" in message:
        return "pandas" in sys.modules  # before its version 3, `.values` could be written to
    return bool(_WITHDRAWN.search(message))


def is_name_of_other_version(error: BaseException, namespace: dict[str, object]) -> bool:
    """Return whether the error is about a name or keyword that only other versions have."""
    if isinstance(error, NameError):
        # These two names are a sign of `from numpy import *`.
        has_all_of_numpy = "ndarray" in namespace and "einsum_path" in namespace
        return has_all_of_numpy and error.name in _names_of("numpy")
    if isinstance(error, TypeError):
        return _is_keyword_of_other_version(str(error)[:_MAX_MESSAGE])
    return isinstance(error, AttributeError) and works_in_other_version(error)


def has_newer_syntax(source: str) -> bool:
    """Return whether code that this Python cannot read has syntax that Python 3.12 added."""
    lines = [line[:_MAX_LINE] for line in source.split("\n")[:_MAX_LINES]]
    is_new = any(_NESTED_QUOTES.search(line) or _TYPE_SYNTAX.match(line) for line in lines)
    return is_new and sys.version_info < (3, 12)


@cache
def _names_of(owner: str) -> frozenset[str]:
    """Return the names that a module or a class has in only some versions."""
    return frozenset(NAMES.get(owner, "").split())


def _is_attribute_of_other_version(error: AttributeError, message: str) -> bool:
    """Return whether the missing attribute exists in another version of its module or class."""
    if isinstance(error.obj, ModuleType):
        return error.name in _names_of(error.obj.__name__)
    # A class with its own `__getattr__` may leave `error.obj` unset, and name it only in the text.
    match = re.match(r"'([\w.]+)' object has no attribute '(\w+)'", message)
    kinds = [kind.__name__ for kind in type(error.obj).__mro__]
    if error.obj is None and match:
        return match[2] in _names_of(match[1])
    return any(error.name in _names_of(kind) for kind in kinds)


def _is_keyword_of_other_version(message: str) -> bool:
    """Return whether the message refuses a keyword argument that another version takes."""
    if match := _KEYWORD.search(message):
        return any(f"{match[1]}:{match[2]}" in _names_of(owner) for owner in NAMES)
    return False


def _is_position_in_a_series(error: KeyError) -> bool:
    """Return whether the error comes from indexing a Series by position, as in `series[0]`.

    Before pandas 3 that worked, if the labels were not numbers.
    """
    if (pandas := sys.modules.get("pandas")) is None:
        return False
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "__getitem__":  # the first is the one that the code called
            series, key = frame.f_locals.get("self"), frame.f_locals.get("key", "")
            if not isinstance(series, pandas.Series) or not pandas.api.types.is_integer(key):
                return False
            has_numbers = pandas.api.types.is_numeric_dtype(series.index)
            return not has_numbers and -len(series) <= key < len(series)
    return False


def _last_line(error: BaseException) -> str:
    """Return the source of the line that raised the error, or "" if it is unknown."""
    places = list(traceback.walk_tb(error.__traceback__))
    return "".join(linecache.getline(frame.f_code.co_filename, at) for frame, at in places[-1:])
