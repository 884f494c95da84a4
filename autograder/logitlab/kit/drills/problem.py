"""One drawn problem, with its keys, its known mistakes and its worked solution."""

import math
import re
from hashlib import sha256
from typing import Literal

from msgspec import Struct, json

from .plots import Plot

NumberKind = Literal["number", "whole", "share"]  # a share runs from 0 to 1, or is a percentage
Side = Literal["practice", "quiz"]

_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Mistake(Struct, frozen=True):
    """The number that one misconception leads to."""

    name: str
    value: float
    sentence: str  # Markdown with TeX


class NumberBox(Struct, frozen=True, tag="number"):
    """A box for a number."""

    label: str
    kind: NumberKind
    key: float  # the right answer
    tolerance: float
    mistakes: tuple[Mistake, ...] = ()

    @property
    def decimals(self) -> int:
        """How many decimals are asked for. Rounding to them uses at most half the tolerance."""
        if self.kind == "whole":
            return 0
        return max(0, math.ceil(-math.log10(self.tolerance) - 1e-9))

    @property
    def instruction(self) -> str:
        """What to write in the box, and how precisely."""
        if self.kind == "whole":
            return "a whole number"
        wordings = {0: "to the nearest whole number", 1: "to 1 decimal"}
        precision = wordings.get(self.decimals, f"to {self.decimals} decimals")
        return f"from 0 to 1, {precision}" if self.kind == "share" else precision

    @property
    def shown_key(self) -> str:
        """The key as a student would write it."""
        return f"{round(self.key, self.decimals) + 0.0:.{self.decimals}f}"  # + 0.0: never "-0.00"

    def is_near(self, number: float, target: float) -> bool:
        """Return whether the two are within the tolerance, allowing for floating-point error."""
        return abs(number - target) <= self.tolerance + 1e-9


class ConclusionBox(Struct, frozen=True, tag="conclusion"):
    """A box for one of a few words. It earns only if the problem's number is right too."""

    label: str
    options: tuple[str, ...]
    key: str  # the right option

    @property
    def instruction(self) -> str:
        """What to write in the box."""
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"

    @property
    def shown_key(self) -> str:
        """The key as a student would write it."""
        return self.key


Box = NumberBox | ConclusionBox


class Problem(Struct, frozen=True):
    """One problem with its answers. Its text, cells, labels and solution are Markdown with TeX."""

    drill: str  # such as "hw7/years_of_age"
    text: str
    boxes: tuple[Box, ...]  # a number, and perhaps a second number or a conclusion
    solution: tuple[str, ...]  # the steps, in order
    table: tuple[tuple[str, ...], ...] = ()  # the first row is the heading
    plot: Plot | None = None

    @property
    def markdown(self) -> str:
        """The text, with the table below it."""
        if not self.table:
            return self.text
        heading, *rows = self.table
        rule = [":--", *["--:"] * (len(heading) - 1)]
        lines = (f"| {' | '.join(row)} |" for row in (heading, rule, *rows))
        return "\n".join([self.text, "", *lines])

    @property
    def digest(self) -> str:
        """A digest of all that a student sees. Two problems that share it count as the same."""
        visible = [self.text, self.table, self.plot, [box.label for box in self.boxes]]
        return sha256(json.encode(visible)).hexdigest()[:16]

    @property
    def side(self) -> Side:
        """Whether this problem is for practice or for quizzes. No problem serves both.

        The numbers on show decide, so neither a seed nor a rewording can move it to the other side.
        """
        words = " ".join([self.text, *(cell for row in self.table for cell in row)])
        points = [(trace.x, trace.y) for trace in self.plot.traces] if self.plot else []
        numbers = json.encode([sorted(_NUMBER.findall(words)), points])
        return "quiz" if sha256(numbers).digest()[0] % 2 else "practice"
