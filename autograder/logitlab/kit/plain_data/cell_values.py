"""Dates, intervals and the like in a variable, spelt one way whichever type holds them."""

import datetime
import math
from numbers import Real
from typing import Any

import numpy as np

DATE = "date "  # starts a date's text, so that it differs from a string that only looks like one


def as_cell(value: Any) -> float | str | None:
    """Return a date or an interval as text, a duration in seconds, and None for any other value."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]").item()
        if value is None:
            return math.nan
    if isinstance(value, datetime.date | datetime.timedelta) and value != value:  # pandas's NaT
        return math.nan
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.datetime):
        return DATE + value.isoformat(" ", "seconds").replace(" 00:00:00", "")
    if isinstance(value, datetime.date):
        return DATE + value.isoformat()
    if type(value).__name__ == "Interval":
        start = "[" if value.closed_left else "("
        end = "]" if value.closed_right else ")"
        return f"{start}{as_label(value.left)}, {as_label(value.right)}{end}"
    return None


def as_label(value: Any, digits: int = 12) -> str:
    """Return a key, a column's name or a row's label as text, in which 1 and 1.0 are the same."""
    if (cell := as_cell(value)) is not None:
        value = cell
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        # Adding zero turns -0.0 into 0.0.
        return f"{number + 0:.0f}" if number % 1 == 0 else f"{number:.{digits}g}"
    if isinstance(value, tuple):
        return ", ".join(as_label(part, digits) for part in value)
    return str(value)


def collection_as_text(value: Any) -> str | None:
    """Return a list, set or array as text, with its numbers to four digits. None for others."""
    if not isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return None
    if isinstance(value, np.ndarray) and value.ndim == 0:  # which has no entries to list
        return None
    entries = [as_label(entry, digits=4) for entry in value]
    if isinstance(value, set | frozenset):
        entries.sort()
    return f"[{', '.join(entries)}]"
