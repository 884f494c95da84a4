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
_PLACE = re.compile(r"\{([A-Za-z_]\w*)(?::([^{}]*))?\}")
_TAKES_BRACES = re.compile(r"(\\[A-Za-z]+\*?|[_^}])$")
_TAKES_A_NUMBER = re.compile(r"(\\[dt]?frac|\\sqrt|[\^}])$")


class _Place(NamedTuple):
    before: str
    name: str
    form: str
    in_formula: bool


def filled(template: str, values: Mapping[str, Any], *, is_given: bool = False) -> str:
    """Replaces each `{name}` or `{name:.2f}`. In a formula, TeX keeps the braces that it needs.

    What `is_given` is shown in full. Any other number is working, and is rounded.
    """
    places, end, left_to_tex = _parsed(template)
    for name in left_to_tex:
        if name in values:
            raise UserError(f"TeX takes the braces of {{{name}}}. For its value, double them.")
    parts = []
    for before, name, form, in_formula in places:
        if name not in values:
            raise UserError(f"{{{name}}} is none of the values here: {', '.join(values)}.")
        parts += [before, _shown(values[name], form, in_formula, is_given)]
    return "".join(parts) + end


@cache
def _parsed(template: str) -> tuple[list[_Place], str, list[str]]:
    """The places for values, the text after them, and names that TeX would show as letters."""
    if re.search(r"[\a\b\f\r\t\v]", template):
        raise UserError(
            f'Put an r before the quotes of a text with TeX, as in r"...": {template!r}'
        )
    places, left_to_tex, text = [], [], ""
    for number, piece in enumerate(FORMULA.split(cleandoc(template))):
        in_formula, done = number % 2 == 1, 0
        for place in _PLACE.finditer(piece):
            name, so_far = place[1], piece[: place.start()]
            if in_formula and place[2] is None and _TAKES_BRACES.search(so_far):
                if len(name) > 1 and _TAKES_A_NUMBER.search(so_far):
                    left_to_tex.append(name)
                continue
            before, text, done = text + so_far[done:], "", place.end()
            if in_formula and _TAKES_BRACES.search(so_far):  # e^{x:.2f} can only mean a value
                before, text = before + "{", "}"
            places.append(_Place(before, name, place[2] or "", in_formula))
        text += piece[done:]
    return places, text, left_to_tex


def _shown(value: Any, form: str, in_formula: bool, is_given: bool) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, _NUMBERS):
        raise UserError(f"A text can show a number or a string, but not {value!r}.")
    return _number(value, form, in_formula, is_given)


@lru_cache(maxsize=4096, typed=True)  # the stress test shows the same numbers again and again
def _number(value: Any, form: str, in_formula: bool, is_given: bool) -> str:
    if form not in ("", "+", "()"):
        text = format(value + 0, form)  # + 0 turns -0.0 into 0.0
    else:
        decimals = _decimals_of(float(value)) if is_given else WORKING_DECIMALS
        text = f"{round(float(value), decimals) + 0.0:{'+' if form == '+' else ''}.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
        text = f"({text})" if form == "()" and text.startswith("-") else text
    return text.replace("%", r"\%") if in_formula else text.replace("-", "−")


@lru_cache(maxsize=4096)
def _decimals_of(number: float) -> int:
    decimals = len(f"{number:.9f}".rstrip("0").partition(".")[2])
    if decimals > MAX_DECIMALS or not math.isfinite(number):
        raise UserError(f"The problem would show {number}. Round it where it is drawn.")
    return decimals


def table_text(rows: Iterable[Sequence[Any]]) -> tuple[tuple[str, ...], ...]:
    """The cells as text. The floats of one column get the same number of decimals."""
    rows = list(rows)
    if len(rows) < 2 or len(set(map(len, rows))) != 1:
        raise UserError("A table is a heading and at least one row, all of one length.")
    columns = []
    for column in zip(*rows, strict=True):
        decimals = max([0, *[_decimals_of(cell) for cell in column if isinstance(cell, float)]])
        columns.append([_cell(cell, decimals) for cell in column])
    return tuple(zip(*columns, strict=True))


@lru_cache(maxsize=4096, typed=True)
def _cell(cell: Any, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{round(cell, decimals) + 0.0:.{decimals}f}".replace("-", "−")
    text = _shown(cell, "", in_formula=False, is_given=True)
    if "|" in text or "\n" in text:
        raise UserError(rf"A table's cell takes no | or new line. In TeX, write \mid: {text!r}")
    return text


def plain_plot(plot: Plot) -> Plot:
    """The plot with plain, rounded floats, which are the same on every platform."""
    if not 0 < sum(trace.style != "guide" for trace in plot.traces) <= MAX_TRACES:
        raise UserError(f"A plot takes 1 to {MAX_TRACES} traces, besides guides.")
    traces = []
    for trace in plot.traces:
        if trace.style not in get_args(Style):
            raise UserError(f"A trace's style is one of {', '.join(get_args(Style))}.")
        x, y = _rounded(trace.x), _rounded(trace.y)
        if not x or len(x) != len(y):
            raise UserError("A trace takes as many x as y, and at least one.")
        traces.append(Trace(x, y, trace.label, trace.style))
    return replace(
        plot, traces=tuple(traces), x_ticks=_rounded(plot.x_ticks), y_ticks=_rounded(plot.y_ticks)
    )


def _rounded(numbers: Iterable[float]) -> tuple[float, ...]:
    scale = 10**MAX_DECIMALS  # much faster than asking `round` for decimals
    return tuple([round(number * scale) / scale for number in numbers])
