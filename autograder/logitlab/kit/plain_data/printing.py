"""Arguments as code to paste, and values as figures to read."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from .arguments import Expression, Labelled, SpecialCall, decode_as_written
from .values import Items, Names, Numbers, Record, Table, Text, Value, form

MAX_PASTED = 150  # entries of one argument
MAX_SHOWN = 12  # entries of one value
MAX_LINE = 600  # characters
MAX_NAMES = 50  # of a list of names, or of a table's columns


def printable(text: str) -> str:
    """Return the text as one line of bounded length, without any control codes of a terminal."""
    line = "".join(c if c.isprintable() else " " for c in text[:MAX_LINE])
    return line + ("..." if len(text) > MAX_LINE else "")


def show_call(name: str, parameters: Sequence[str], arguments: bytes) -> str:
    """Return a call as code to paste, such as "logit(p=0.5)". For a variable, return its name."""
    if not arguments:
        return name
    values = decode_as_written(arguments)
    special = values if isinstance(values, SpecialCall) else SpecialCall(values)
    pairs = [*zip(parameters, special.arguments, strict=False), *special.keywords.items()]
    call = f"{name}({', '.join(f'{parameter}={as_code(value)}' for parameter, value in pairs)})"
    if special.wanted:
        return f"type({call}).__name__"
    return f"list({call}.index)" if special.view == "labels" else call


def requested_view(call: SpecialCall, result: Any) -> Any:
    """Return what a special call asks to know of its result, such as its type or its labels."""
    if call.watched:  # a right answer changes none of them
        return []
    if call.wanted:  # a subclass passes for its parent, as a named tuple does for a tuple
        names = [kind.__name__ for kind in type(result).__mro__]
        return next((name for name in names if name in call.wanted), names[0])
    if call.view == "code":
        return Text(as_code(result, is_sorted=True), is_code=True)
    if call.view and hasattr(result, "to_dict"):
        if call.view == "labels":
            return list(result.index)
        if not result.index.is_unique:  # a dict would keep only one row of each label
            return result
        return result.to_dict("index") if result.ndim == 2 else result.to_dict()
    return result


def as_code(value: Any, is_sorted: bool = False) -> str:
    """Return Python code that makes the value, or a placeholder if it is too large to paste.

    `is_sorted` puts a dict's items in order.
    """
    inner = partial(as_code, is_sorted=is_sorted)
    if isinstance(value, Expression | Labelled):
        return value.source
    if isinstance(value, np.generic):
        return f"np.{type(value).__name__}({as_code(value.item())})"
    if isinstance(value, float) and not math.isfinite(value):
        return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}[repr(value)]
    if isinstance(value, list):
        return "[" + ", ".join(map(inner, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(inner, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        items = [f"{inner(key)}: {inner(item)}" for key, item in value.items()]
        return "{" + ", ".join(sorted(items) if is_sorted else items) + "}"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(inner, value))) + "}"
    if not hasattr(value, "shape"):
        return repr(value)
    if value.size > MAX_PASTED:
        return f"<{type(value).__name__} of shape {value.shape}>"
    if isinstance(value, np.ndarray):
        dtype = "" if value.dtype in (float, int, bool) else f", dtype=np.{value.dtype}"
        return f"np.array({as_code(value.tolist())}{dtype})"
    labels = value.index.tolist()
    index = "" if labels == list(range(len(labels))) else f", index={labels}"
    if value.ndim == 1:
        return f"pd.Series({as_code(value.tolist())}{index})"
    columns = ", ".join(f"{name!r}: {as_code(column.tolist())}" for name, column in value.items())
    return f"pd.DataFrame({{{columns}}}{index})"


def show(value: Value, decimals: int = 6) -> str:
    """Return a value as a message shows it. A large one is cut short, or only described."""
    match value:
        case Numbers(shape, values, style):
            if len(values) > MAX_SHOWN or not values:
                return form(value)
            entries = np.reshape([show_entry(v, decimals, style) for v in values], shape)
            return str(entries.tolist()).replace("'", "")
        case Text(text, is_code):
            return text if is_code else repr(text)
        case Names(names):
            return repr(names[:MAX_NAMES])
        case Table(columns, index):
            return f"{len(index)} rows, with columns {columns[:MAX_NAMES]}"
        case Items(items):
            return "(" + ", ".join(show(item, decimals) for item in items[:MAX_SHOWN]) + ")"
        case Record(fields):
            shown = [
                f"{key!r}: {show(fields[key], decimals)}" for key in sorted(fields)[:MAX_SHOWN]
            ]
            return "{" + ", ".join(shown) + "}"
    return form(value).strip()


def show_entry(entry: float | str, decimals: int = 6, style: str = "float") -> str:
    """Return one number or string as a message shows it. `style` is that of `Numbers`."""
    if isinstance(entry, str):
        return repr(entry)
    if style == "bool":
        return str(bool(entry))
    if entry != 0 and not 1e-3 <= abs(entry) < 1e9:
        return f"{entry:.{decimals + 1}g}"
    digits = f"{entry + 0.0:.{decimals}f}".rstrip("0")  # adding zero turns -0.0 into 0.0
    if style == "int":
        return digits.rstrip(".")
    return f"{digits}0" if digits.endswith(".") else digits
