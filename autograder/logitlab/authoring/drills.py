"""`Drill`: a generator of problems with typed answers. See docs/drills.md."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from inspect import signature
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, TypeVar, get_args

from logitlab.assignment.paths import DRILLS, drills_in
from logitlab.authoring.drill_text import fill_template, plain_plot, table_text
from logitlab.authoring.loading import errors_located_in, import_exercise
from logitlab.kit.drills.plots import Plot
from logitlab.kit.drills.problem import (
    Box,
    ConclusionBox,
    Mistake,
    NumberBox,
    NumberKind,
    Problem,
    Side,
)
from logitlab.support.errors import UserError

MAX_REDRAWS = 500
MIN_TOLERANCE = 1e-6
STORED_DECIMALS = 10  # later digits of exp and log differ between systems, and so would a release

Values = Mapping[str, Any]  # what is drawn or worked out, by name
Rule = Callable[..., Any]  # its parameters name the values that it needs
Decorated = TypeVar("Decorated", bound=Rule)


@dataclass
class AskedNumber:
    """A number that a drill asks for, with its known mistakes."""

    label: str
    answer: Rule
    tolerance: float
    kind: NumberKind
    mistakes: list[Rule] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.kind not in get_args(NumberKind):
            raise UserError(f"`kind` is one of {', '.join(get_args(NumberKind))}.")
        if self.kind == "whole" and self.tolerance:
            raise UserError("A whole number must be exact, so it takes no `tolerance`.")
        if self.kind != "whole" and not MIN_TOLERANCE <= self.tolerance < math.inf:
            raise UserError('Give a `tolerance` such as 0.01, or `kind="whole"`.')

    def mistake(self, rule: Decorated) -> Decorated:
        """Decorate a known mistake: a function that returns the wrong number.

        It returns None where it does not apply. Its docstring is what a student reads.
        """
        self.mistakes.append(_require_docstring(rule))
        return rule

    def box(self, key: float, values: Values, is_explained: bool) -> NumberBox:
        """Return the box for one draw. Its mistakes get sentences only if it `is_explained`."""
        if not math.isfinite(key):
            raise UserError(f"The answer is {key} for {dict(values)}.")
        if self.kind == "whole" and abs(key - round(key)) > 1e-9:
            raise UserError(f"The answer {key} is not whole, for {dict(values)}.")
        if self.kind == "share" and not 0 <= key <= 1:
            raise UserError(f"The answer {key} is not a share from 0 to 1, for {dict(values)}.")
        mistakes = []
        for rule in self.mistakes:
            if (wrong := _call_with_values(rule, values)) is not None and math.isfinite(wrong):
                sentence = fill_template(rule.__doc__ or "", values) if is_explained else ""
                value = round(float(wrong), STORED_DECIMALS)
                mistakes.append(Mistake(rule.__name__, value, sentence))
        label = fill_template(self.label, values, is_given=True)
        key = round(float(key), STORED_DECIMALS)
        return NumberBox(label, self.kind, key, float(self.tolerance), tuple(mistakes))


@dataclass
class _AskedConclusion:
    """A choice among a few words that a drill asks for in its second box."""

    label: str
    answer: Rule
    options: tuple[str, ...]

    def box(self, key: str, values: Values, is_explained: bool) -> ConclusionBox:
        """Return the box for one draw. `is_explained` is only there to match `AskedNumber`."""
        if key not in self.options:
            raise UserError(f"The conclusion {key!r} is none of {', '.join(self.options)}.")
        return ConclusionBox(fill_template(self.label, values, is_given=True), self.options, key)


class Drill:
    """A generator of problems. Each of its functions names the values it needs as parameters.

    `draw` takes a random generator, and returns the values for `text`, or None to be called again.
    `answer` gives the key of the first box.
    """

    def __init__(
        self,
        text: str,
        draw: Callable[[Random], Values | None],
        *,
        answer: Rule,
        tolerance: float = 0,
        kind: NumberKind = "number",
        label: str = "Answer",
        solution: str = "",
        table: Callable[..., Iterable[Sequence[Any]]] | None = None,
        plot: Callable[..., Plot] | None = None,
        title: str = "",
        minutes: int = 2,
    ) -> None:
        self.text, self.draw, self.table, self.plot = text, draw, table, plot
        self.solution, self.title, self.minutes = solution, title, minutes
        self.first = AskedNumber(label, answer, tolerance, kind)
        self.second: AskedNumber | _AskedConclusion | None = None
        self.steps: list[Rule] = []
        self.name, self.file = "", Path(draw.__code__.co_filename)  # `load_drill` sets both

    def step(self, rule: Decorated) -> Decorated:
        """Decorate a step of the working.

        Later functions and texts get its value under its name. Its docstring is its line in the
        solution.
        """
        if rule.__name__ in ("answer", "second"):
            raise UserError(f"`{rule.__name__}` names a box's key. Give the step another name.")
        self.steps.append(_require_docstring(rule))
        return rule

    def mistake(self, rule: Decorated) -> Decorated:
        """Decorate a known mistake for the first box, as `AskedNumber.mistake` does."""
        return self.first.mistake(rule)

    def second_number(
        self, label: str, *, answer: Rule, tolerance: float = 0, kind: NumberKind = "number"
    ) -> AskedNumber:
        """Add a second box, for a number. What this returns has its own `mistake` decorator."""
        self._refuse_a_third_box()
        self.second = AskedNumber(label, answer, tolerance, kind)
        return self.second

    def conclusion(self, label: str, options: Sequence[str], *, answer: Rule) -> None:
        """Add a second box, for one of a few words. `answer` returns the right one."""
        self._refuse_a_third_box()
        if isinstance(options, str) or len(options) < 2 or _has_repeats(options):
            raise UserError('A conclusion takes a list of different words, such as ["yes", "no"].')
        self.second = _AskedConclusion(label, answer, tuple(options))

    def _refuse_a_third_box(self) -> None:
        if self.second:
            raise UserError("A drill has at most two boxes.")

    def problem(self, seed: int | str, side: Side) -> Problem:
        """Return a problem for practice or for a quiz. The same seed gives the same one."""
        rng = Random(f"{self.name} {side} {seed}")
        with errors_located_in(self.file):
            for _ in range(MAX_REDRAWS):
                _, problem = self.sample(rng, Counter())
                if problem.side == side:
                    return problem
            raise UserError(f"No draw is for {side}. Let the numbers in the problem vary more.")

    def sample(
        self, rng: Random, redrawn: Counter[str], *, is_explained: bool = True
    ) -> tuple[Values, Problem]:
        """Draw until the values make a fair problem, and return them with that problem.

        Each unfair draw is counted in `redrawn`, under its reason. Unless it `is_explained`, the
        solution and the mistakes' sentences are left out, for speed.
        """
        for _ in range(MAX_REDRAWS):
            if (drawn := self.draw(rng)) is None:
                continue
            values = self.compute_values(drawn)
            boxes: list[Box] = [self.first.box(values["answer"], values, is_explained)]
            if self.second:
                boxes.append(self.second.box(values["second"], values, is_explained))
            flaw = _find_collision(boxes) or self._find_close_call(values)
            if not flaw:
                return drawn, self._make_problem(drawn, values, boxes, is_explained)
            redrawn[flaw] += 1
        reason = redrawn.most_common(1)[0][0] if redrawn else "`draw` returns None"
        raise UserError(f"None of {MAX_REDRAWS} draws can be used: {reason}.")

    def compute_values(self, drawn: Values, decimals: int | None = None) -> dict[str, Any]:
        """Return the drawn values with each step's, and the keys under `answer` and `second`.

        With `decimals`, each computed float is rounded before it is used further, as on paper.
        """
        values, on_paper = dict(drawn), dict(drawn)
        rules = [(step.__name__, step) for step in self.steps]
        rules.append(("answer", self.first.answer))
        if self.second:
            rules.append(("second", self.second.answer))
        for name, rule in rules:
            if name in values:
                raise UserError(f"Two values are named `{name}`. Give one another name.")
            values[name] = on_paper[name] = _call_with_values(rule, on_paper)
            if decimals is not None and isinstance(values[name], float):
                on_paper[name] = round(values[name], decimals)
        return values

    def _find_close_call(self, values: Values) -> str:
        """Return a reason to redraw if an accepted number changes the conclusion, or else ""."""
        if isinstance(self.second, _AskedConclusion):
            for error in (-self.first.tolerance, self.first.tolerance):
                nearby = {**values, "answer": values["answer"] + error}
                if _call_with_values(self.second.answer, nearby) != values["second"]:
                    return "the conclusion changes within the number's tolerance"
        return ""

    def _make_problem(
        self, drawn: Values, values: Values, boxes: list[Box], is_explained: bool
    ) -> Problem:
        lines = [*(step.__doc__ for step in self.steps), self.solution] if is_explained else []
        return Problem(
            self.name,
            fill_template(self.text, drawn, is_given=True),
            tuple(boxes),
            tuple(fill_template(line, values) for line in lines if line),
            table_text(_call_with_values(self.table, drawn)) if self.table else (),
            plain_plot(_call_with_values(self.plot, drawn)) if self.plot else None,
        )


def load_drill(folder: Path, name: str) -> Drill:
    """Import drills/NAME.py of an assignment's folder, and return its `exercise`."""
    if name not in (names := drills_in(folder)):
        known = f"Choose from {', '.join(names)}." if names else "It has none."
        raise UserError(f"{folder.name} has no drill {name!r}. {known}")
    file = folder / DRILLS / f"{name}.py"
    if not isinstance(drill := import_exercise(file), Drill):
        raise UserError(f"{file} must set `exercise` to a Drill.")
    drill.name, drill.file = f"{folder.name.lower()}/{name}", file
    drill.title = drill.title or name.replace("_", " ").capitalize()
    return drill


def load_drills(folder: Path) -> list[Drill]:
    """Return all of an assignment's drills, in the order of their names."""
    return [load_drill(folder, name) for name in drills_in(folder)]


def _find_collision(boxes: Iterable[Box]) -> str:
    """Return a reason to redraw if one typed number could match two of a box's values, or "".

    Those values are its key and its mistakes.
    """
    for box in boxes:
        if isinstance(box, NumberBox):
            named = [("the key", box.key), *((m.name, m.value) for m in box.mistakes)]
            for (one, a), (other, b) in combinations(named, 2):
                if abs(a - b) <= 2 * box.tolerance + 1e-8:
                    return f"the mistake {other} collides with {one}"
    return ""


def _has_repeats(words: Sequence[str]) -> bool:
    return len(set(map(str.casefold, words))) < len(words)


def _require_docstring(rule: Rule) -> Rule:
    if not rule.__doc__:
        raise UserError(f"{rule.__name__} needs a docstring, which the student will read.")
    return rule


def _call_with_values(rule: Rule, values: Values) -> Any:
    """Call a drill's function with the values that its parameters name."""
    try:
        arguments = list(map(values.__getitem__, _parameters(rule)))
    except KeyError as error:
        known = ", ".join(values)
        raise UserError(f"{rule.__name__} takes {error}, but the values are {known}.") from None
    return rule(*arguments)


@cache
def _parameters(rule: Rule) -> tuple[str, ...]:
    return tuple(signature(rule).parameters)
