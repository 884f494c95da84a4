"""Put a draw's values into a drill's sentences, table and plot."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from inspect import cleandoc
from numbers import Real
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from logitlab.kit.drills.plain_text import FORMULA
from logitlab.kit.drills.plots import MAX_TRACES, Plot, Style, Trace
from logitlab.support.errors import UserError

MAX_DECIMALS = 6  # of a number that a problem gives
WORKING_DECIMALS = 4  # of a number in a solution or a mistake's sentence

_NUMBERS: tuple[type, ...] = (float, int, Real)  # the last is slow to test
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)(?::([^{}]*))?\}")  # {name} or {name:spec}
# TeX after which braces are TeX's own: a command, _, ^ or an earlier argument.
_TAKES_BRACES = re.compile(r"(\\[A-Za-z]+\*?|[_^}])$")
# TeX after which a name in braces was probably meant as a value, as in \frac{total}{2}.
_TAKES_A_NUMBER = re.compile(r"(\\[dt]?frac|\\sqrt|[\^}])$")


class _Placeholder(NamedTuple):
    before: str  # the text since the last placeholder
    name: str
    spec: str  # what follows the colon: one of Python's formats, or + or ()
    in_formula: bool


def fill_template(template: str, values: Mapping[str, Any], *, is_given: bool = False) -> str:
    """Return the template with a value in place of each `{name}` or `{name:.2f}`.

    In a formula, TeX keeps the braces that it needs. If the numbers are those that the problem
    gives (`is_given`), they are shown in full. Otherwise they are working, and are rounded.
    """
    placeholders, end, left_to_tex = _parse_template(template)
    for name in left_to_tex:
        if name in values:
            raise UserError(f"TeX takes the braces of {{{name}}}. For its value, double them.")
    parts = []
    for before, name, spec, in_formula in placeholders:
        if name not in values:
            raise UserError(f"{{{name}}} is none of the values here: {', '.join(values)}.")
        parts += [before, _format_value(values[name], spec, in_formula, is_given)]
    return "".join(parts) + end


@cache
def _parse_template(template: str) -> tuple[list[_Placeholder], str, list[str]]:
    """Return the placeholders, the text after the last one, and the doubtful names.

    A doubtful name looks like a placeholder, but TeX takes its braces and would show its letters.
    """
    if re.search(r"[\a\b\f\r\t\v]", template):  # what Python makes of \alpha, \beta or \frac
        raise UserError(
            f'Put an r before the quotes of a text with TeX, as in r"...": {template!r}'
        )
    placeholders, left_to_tex = [], []
    text = ""  # since the last placeholder
    for number, piece in enumerate(FORMULA.split(cleandoc(template))):
        in_formula = number % 2 == 1
        done = 0  # how much of the piece is dealt with
        for found in _PLACEHOLDER.finditer(piece):
            name, spec, so_far = found[1], found[2], piece[: found.start()]
            needs_braces = in_formula and _TAKES_BRACES.search(so_far)
            if needs_braces and spec is None:
                if len(name) > 1 and _TAKES_A_NUMBER.search(so_far):
                    left_to_tex.append(name)
                continue
            before = text + so_far[done:]
            text, done = "", found.end()
            if needs_braces:  # e^{x:.2f} can only mean a value, so put braces back around it
                before, text = before + "{", "}"
            placeholders.append(_Placeholder(before, name, spec or "", in_formula))
        text += piece[done:]
    return placeholders, text, left_to_tex


def _format_value(value: Any, spec: str, in_formula: bool, is_given: bool) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, _NUMBERS):
        raise UserError(f"A text can show a number or a string, but not {value!r}.")
    return _format_number(value, spec, in_formula, is_given)


@lru_cache(maxsize=4096, typed=True)  # the stress test shows the same numbers again and again
def _format_number(value: Any, spec: str, in_formula: bool, is_given: bool) -> str:
    """Return a number as text. The spec + always shows a sign, and () brackets a negative one."""
    if spec not in ("", "+", "()"):
        text = format(value + 0, spec)  # + 0 turns -0.0 into 0.0
    else:
        decimals = _decimals_of(float(value)) if is_given else WORKING_DECIMALS
        sign = "+" if spec == "+" else ""
        text = f"{round(float(value), decimals) + 0.0:{sign}.{decimals}f}"
        if decimals:
            text = text.rstrip("0").rstrip(".")
        if spec == "()" and text.startswith("-"):
            text = f"({text})"
    return text.replace("%", r"\%") if in_formula else text.replace("-", "−")


@lru_cache(maxsize=4096)
def _decimals_of(number: float) -> int:
    """Return how many decimals a given number has. Raise `UserError` if it has too many."""
    decimals = len(f"{number:.9f}".rstrip("0").partition(".")[2])
    if decimals > MAX_DECIMALS or not math.isfinite(number):
        raise UserError(f"The problem would show {number}. Round it where it is drawn.")
    return decimals


def table_text(rows: Iterable[Sequence[Any]]) -> tuple[tuple[str, ...], ...]:
    """Return a table's cells as text. The floats of one column get equally many decimals."""
    rows = list(rows)
    if len(rows) < 2 or len(set(map(len, rows))) != 1:
        raise UserError("A table is a heading and at least one row, all of one length.")
    columns = []
    for column in zip(*rows, strict=True):
        decimals = max([0, *[_decimals_of(cell) for cell in column if isinstance(cell, float)]])
        columns.append([_format_cell(cell, decimals) for cell in column])
    return tuple(zip(*columns, strict=True))


@lru_cache(maxsize=4096, typed=True)
def _format_cell(cell: Any, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{round(cell, decimals) + 0.0:.{decimals}f}".replace("-", "−")
    text = _format_value(cell, "", in_formula=False, is_given=True)
    if "|" in text or "\n" in text:
        raise UserError(rf"A table's cell takes no | or new line. In TeX, write \mid: {text!r}")
    return text


def plain_plot(plot: Plot) -> Plot:
    """Check a drill's plot, and return it with rounded floats, the same on every platform."""
    if not 0 < sum(trace.style != "guide" for trace in plot.traces) <= MAX_TRACES:
        raise UserError(f"A plot takes 1 to {MAX_TRACES} traces, besides guides.")
    traces = []
    for trace in plot.traces:
        if trace.style not in get_args(Style):
            raise UserError(f"A trace's style is one of {', '.join(get_args(Style))}.")
        x, y = _round_all(trace.x), _round_all(trace.y)
        if not x or len(x) != len(y):
            raise UserError("A trace takes as many x as y, and at least one.")
        traces.append(Trace(x, y, trace.label, trace.style))
    return replace(
        plot,
        traces=tuple(traces),
        x_ticks=_round_all(plot.x_ticks),
        y_ticks=_round_all(plot.y_ticks),
    )


def _round_all(numbers: Iterable[float]) -> tuple[float, ...]:
    scale = 10**MAX_DECIMALS  # much faster than asking `round` for decimals
    return tuple([round(number * scale) / scale for number in numbers])
