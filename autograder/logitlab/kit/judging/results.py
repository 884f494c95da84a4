"""What judging found for one question, in the course's own points."""

from typing import Literal

from msgspec import Struct

from ..suites.verdict import Failure


class CheckResult(Struct, frozen=True):
    title: str
    points: float
    passed: bool
    share: float = 0.0  # of its points, if it is not passed but only the form is wrong

    @property
    def earned(self) -> float:
        return self.points * (self.passed or self.share)


class Dispute(Struct, frozen=True):
    """The notebook shows that the student had a better answer than the one that was graded."""

    in_notebook: str  # the versions of Python and the libraries there, where they differ
    in_grader: str
    code: str
    comparison: str = ""  # of a value or a choice: what it was there, and what it is here


class ExerciseResult(Struct, frozen=True):
    """Only `notes`, `public_failure` and "not started" may be shown early."""

    name: str
    state: Literal["passed", "failed", "not started", "grader fault", "other edition"]
    possible: float
    checks: list[CheckResult] = []
    failure: Failure | None = None
    public_failure: Failure | None = None
    notes: list[str] = []  # about the code that the answer depends on
    followed_through: list[str] = []  # wrong prerequisites, for which it lost nothing again
    behaviour: str = ""  # equal for answers that fail in the same way
    hit_time_limit: bool = False
    code: str = ""  # the student's own definition, with its helpers
    fault: str = ""  # the grader's traceback
    concern: str = ""  # for staff: a limit or a refusal of the grader's may have cost the points
    dispute: Dispute | None = None  # holds the grade back until the exercise is overridden
    debrief: str = ""  # what the author tells this student, whatever the score
    options: list[str] = []  # of a wrong choice: those that were chosen, in the lesson's Markdown

    @property
    def earned(self) -> float:
        return round(sum(check.earned for check in self.checks), 6)

    @property
    def fraction(self) -> float | None:
        """None if it could not be graded, which must never count as a zero."""
        if self.state in ("grader fault", "other edition"):
            return None
        return self.earned / self.possible if self.possible else 0.0


def unanswerable(name: str, possible: float, failure: Failure) -> ExerciseResult:
    """The result of an answer that no check could be tried on."""
    return ExerciseResult(name, "failed", possible, [], failure, failure)
