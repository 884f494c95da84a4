"""Look into a student's namespace: its variables, its functions and its IPython shell."""

import inspect
import textwrap
import warnings
from typing import Any

from ..calling.caller import Namespace, is_started
from ..plain_data.values import NOT_STARTED, Value, plain


def read_variable(namespace: Namespace, name: str, max_entries: int) -> Value:
    """Return a variable as plain data, with any table's labels, or `NOT_STARTED` if unset."""
    if not is_started(name, namespace):
        return NOT_STARTED
    with warnings.catch_warnings(action="ignore"):
        return plain(namespace[name], max_entries, with_labels=True)


def shell_of(namespace: Namespace) -> Any:
    """Return IPython's shell, or None in a plain script."""
    return namespace["get_ipython"]() if "get_ipython" in namespace else None


def source_of(name: str, namespace: Namespace) -> str:
    """Return the source of a function that was defined in this namespace, or else ""."""
    if not inspect.isfunction(function := namespace[name]):
        return ""
    try:
        function = inspect.unwrap(function)
        is_own = getattr(function, "__globals__", None) is namespace
        return textwrap.dedent(inspect.getsource(function)) if is_own else ""
    except (OSError, ValueError):  # it was not made from a cell or a file
        return ""
