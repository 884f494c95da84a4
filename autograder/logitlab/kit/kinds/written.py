"""A written question, which a person marks."""

from collections.abc import Sequence
from dataclasses import dataclass

from .base import BadQuestion, Exercise, Kind, LessonView, SolutionNote


class Rubric(Kind, tag=True, frozen=True):
    """A written question as a bank stores it: what the marker looks for."""

    criteria: list[tuple[float, str]]  # points, and what earns them

    def lines(self, worth: float) -> list[str]:
        """Return a line "[points] criterion" for each, with the points scaled to sum to `worth`."""
        scale = worth / sum(points for points, _ in self.criteria)
        return [f"[{round(points * scale, 2):g}] {text}" for points, text in self.criteria]

    def solution_notes(self) -> list[SolutionNote]:
        """Return the numbered criteria, by which a learner marks their own answer."""
        lines = self.lines(sum(points for points, _ in self.criteria))
        items = [f"  {number}. {line}" for number, line in enumerate(lines, start=1)]
        heading = "Mark your own answer. It earns the points in brackets if it:"
        return [SolutionNote(line) for line in (heading, *items)]


@dataclass(frozen=True, kw_only=True)
class Written(Exercise):
    """A question that a person marks. `rubric` holds (points, criterion) pairs."""

    rubric: list[tuple[float, str]]
    hints: Sequence[str] = ()

    @property
    def worth(self) -> float:
        """The sum of the rubric's points."""
        return sum(points for points, _ in self.rubric)

    def stored(self, asked: LessonView) -> Rubric:
        """Return the `Rubric`, after checking that it has points."""
        criteria = [(float(points), str(criterion)) for points, criterion in self.rubric]
        if self.worth <= 0:
            raise BadQuestion("A rubric needs at least one (points, criterion) pair with points.")
        return Rubric(criteria)
