"""A problem's plot as data, and as a small black-and-white SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Literal

from msgspec import Struct

Style = Literal["line", "points", "line and points", "bars", "guide"]

WIDTH, HEIGHT = 340, 190  # without the legend, which lies above
MAX_TRACES = 4  # besides guides: as many as can be told apart without colour
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 326, 10, 152  # the edges of the area inside the axes
_CHARACTER_WIDTH = 6.6  # roughly, in the plot's font
_LEGEND_ROW = 16
_BARS_SHARE = 0.8  # of the distance between two groups of bars, the part that a group fills
_INSET = 9  # between an axis and a marker that would otherwise lie on it
# The style of each trace, by its number.
_DASHES = ("none", "7 4", "2 3", "9 3 2 3")
_MARKERS = (  # a filled disc, an open square, a filled triangle and a cross
    ("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "#000"),
    ("m-3-3h6v6h-6z", "#fff"),
    ("m0-4l3.5 6.5h-7z", "#000"),
    ("m-3-3l6 6m0-6l-6 6", "none"),
)
_BAR_FILLS = ("#bbb", "#fff", "#555", "#000")


class Trace(Struct, frozen=True):
    """One line, set of points or set of bars. A guide is a thin line, such as a diagonal."""

    x: Sequence[float]
    y: Sequence[float]
    label: str = ""  # for the legend
    style: Style = "line"


class Plot(Struct, frozen=True):
    """A plot of a few traces. Labels are plain text, and each tick has a grid line.

    Where no ticks are given, round ones are chosen.
    """

    description: str  # what is plotted, for those who cannot see it. It must not give the answer
    x_label: str
    y_label: str
    traces: Sequence[Trace]
    x_ticks: Sequence[float] = ()
    y_ticks: Sequence[float] = ()


def svg(plot: Plot, width: int | None = None) -> str:
    """Return the plot as an <svg> element, which can stand in a page or be a file of its own.

    Without a `width` in pixels, it fills the room that it is given.
    """
    x_axis, y_axis = _axes(plot)
    parts = list(_grid_and_axes(plot, x_axis, y_axis))
    bars = [trace for trace in plot.traces if trace.style == "bars"]
    guides = [trace for trace in plot.traces if trace.style == "guide"]
    others = [trace for trace in plot.traces if trace.style != "guide"]
    # The legend's rows are stacked upwards from 0. From WIDTH, the first entry opens a new row.
    legend_x, legend_y = float(WIDTH), 0
    for number, trace in [*((0, guide) for guide in guides), *enumerate(others)]:
        points = [(x_axis.pixel(x), y_axis.pixel(y)) for x, y in zip(trace.x, trace.y, strict=True)]
        if trace.style == "bars":
            outline = _bar_outlines(trace, bars, points, x_axis, y_axis)
            parts.append(_path(outline, fill=_BAR_FILLS[number]))
        else:
            parts += _line_and_markers(trace.style, number, points, points)
        if trace.label:
            room = 40 + _CHARACTER_WIDTH * len(trace.label)  # a sample of the trace, and its label
            if legend_x + room > WIDTH:
                legend_x, legend_y = _LEFT, legend_y - _LEGEND_ROW
            parts += _legend_entry(trace, number, legend_x, legend_y + 10)
            legend_x += room
    height = HEIGHT - legend_y
    size = f' width="{width}"' if width else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {legend_y} {WIDTH} {height}"{size} '
        f'role="img" aria-label="{escape(plot.description)}" font-family="sans-serif" '
        f'font-size="12"><rect y="{legend_y}" width="{WIDTH}" height="{height}" fill="#fff"/>'
        f"{''.join(parts)}</svg>"
    )


class _Axis:
    """A scale that runs from the pixel `start` to the pixel `end`, over all ticks and values."""

    def __init__(self, ticks: Sequence[float], values: Sequence[float], start: int, end: int):
        self.ticks, self._start, self._end = ticks, start, end
        self._low, self._high = min(*ticks, *values), max(*ticks, *values)

    def make_room_for(self, markers: Sequence[float]) -> None:
        """Start the scale a little way in, if a marker would otherwise lie on the other axis."""
        if self._low in markers:
            self._start += _INSET if self._start < self._end else -_INSET

    def has_both_signs(self) -> bool:
        """Return whether zero lies inside the scale, and not at an end."""
        return self._low < 0 < self._high

    def pixel(self, value: float) -> float:
        """Return where this value lies in the drawing."""
        share = (value - self._low) / (self._high - self._low or 1)
        return round(self._start + share * (self._end - self._start), 1)

    def labels(self, *, is_vertical: bool) -> list[tuple[float, str]]:
        """Return each tick's pixel and label. Skip a label that would touch the one before."""
        texts = [f"{round(tick, 9) + 0.0:g}".replace("-", "−") for tick in self.ticks]
        widest = max(map(_label_width, texts))
        room = 12 if is_vertical else widest + 9  # the font's height, or a label and a gap
        labels: list[tuple[float, str]] = []
        for tick, text in zip(self.ticks, texts, strict=True):
            if not labels or abs(self.pixel(tick) - labels[-1][0]) >= room:
                labels.append((self.pixel(tick), text))
        return labels


def _axes(plot: Plot) -> tuple[_Axis, _Axis]:
    """Return the x and the y axis, long enough for every point and for the whole of each bar."""
    xs = [x for trace in plot.traces for x in trace.x]
    ys = [y for trace in plot.traces for y in trace.y]
    bars = [trace for trace in plot.traces if trace.style == "bars"]
    bar_places, spacing = _bar_places(bars)
    x_ticks = plot.x_ticks or bar_places or _round_ticks(xs)
    if bars:
        xs += [bar_places[0] - spacing / 2, bar_places[-1] + spacing / 2]
        ys.append(0)
    x_axis = _Axis(x_ticks, xs, _LEFT, _RIGHT)
    y_axis = _Axis(plot.y_ticks or _round_ticks(ys), ys, _BOTTOM, _TOP)
    with_markers = [trace for trace in plot.traces if trace.style in ("points", "line and points")]
    x_axis.make_room_for([x for trace in with_markers for x in trace.x])
    y_axis.make_room_for([y for trace in with_markers for y in trace.y])
    return x_axis, y_axis


def _bar_places(bars: Sequence[Trace]) -> tuple[list[float], float]:
    """Return the x values at which bars stand, and the least distance between two of them."""
    places = sorted({x for trace in bars for x in trace.x})
    return places, min((b - a for a, b in pairwise(places)), default=1)


def _bar_outlines(
    trace: Trace,
    bars: list[Trace],
    tops: Sequence[tuple[float, float]],
    x_axis: _Axis,
    y_axis: _Axis,
) -> str:
    """Return the path of one trace's bars, shifted to stand beside those of the other `bars`."""
    _, spacing = _bar_places(bars)
    width = _BARS_SHARE * (x_axis.pixel(spacing) - x_axis.pixel(0)) / len(bars)
    shift, base = width * (bars.index(trace) - len(bars) / 2), y_axis.pixel(0)
    return "".join(f"M{x + shift:g} {base:g}V{y:g}h{width:g}V{base:g}z" for x, y in tops)


def _label_width(text: str) -> float:
    return _CHARACTER_WIDTH * len(text) - _CHARACTER_WIDTH / 2 * text.count(".")


def _round_ticks(values: Sequence[float]) -> list[float]:
    """Return at most about ten round numbers that enclose the values."""
    low, high = min(values), max(values)
    span = high - low or 1
    unit = 10.0 ** math.floor(math.log10(span / 10))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= 10.001)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [step * count for count in range(first, max(last, first + 1) + 1)]


def _grid_and_axes(plot: Plot, x_axis: _Axis, y_axis: _Axis) -> Iterator[str]:
    grid = [f"M{x_axis.pixel(tick):g} {_TOP}V{_BOTTOM}" for tick in x_axis.ticks]
    grid += [f"M{_LEFT} {y_axis.pixel(tick):g}H{_RIGHT}" for tick in y_axis.ticks]
    if y_axis.has_both_signs():  # broad and grey, so that a black line along it still shows
        yield _path(f"M{_LEFT} {y_axis.pixel(0):g}H{_RIGHT}", stroke="#aaa", width=3)
    yield _path("".join(grid), width=0.25)  # a printer may drop a thin line that is grey
    yield _path(f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}")
    yield from (_text(x, _BOTTOM + 16, label) for x, label in x_axis.labels(is_vertical=False))
    yield from (
        _text(_LEFT - 6, y + 4, label, "end") for y, label in y_axis.labels(is_vertical=True)
    )
    yield _text((_LEFT + _RIGHT) / 2, HEIGHT - 6, plot.x_label)
    yield f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 13, plot.y_label)}</g>'


def _line_and_markers(
    style: Style,
    number: int,
    line: Sequence[tuple[float, float]],
    points: Sequence[tuple[float, float]],
) -> Iterator[str]:
    """Yield the paths of a trace that is not of bars. `number` picks its dashes and marker."""
    commands = "M" + "L".join(f"{x:g} {y:g}" for x, y in line)
    if style == "guide":
        # White first, to hide a grid line that would fill the gaps.
        yield _path(commands, stroke="#fff", width=2)
        yield _path(commands, width=1.1, dashes="5 4")
    if style in ("line", "line and points"):
        yield _path(commands, width=1.6, dashes=_DASHES[number])
    if style in ("points", "line and points"):
        shape, fill = _MARKERS[number]
        yield _path("".join(f"M{x:g} {y:g}{shape}" for x, y in points), fill=fill)


def _legend_entry(trace: Trace, number: int, x: float, y: float) -> Iterator[str]:
    if trace.style == "bars":
        yield _path(f"M{x + 10:g} {y - 5}h16v10h-16z", fill=_BAR_FILLS[number])
    yield from _line_and_markers(trace.style, number, [(x, y), (x + 26, y)], [(x + 13, y)])
    yield _text(x + 30, y + 4, trace.label, "start")


def _path(
    commands: str, fill: str = "none", stroke: str = "#000", width: float = 1, dashes: str = "none"
) -> str:
    return (
        f'<path d="{commands}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" '
        f'stroke-dasharray="{dashes}"/>'
    )


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'
