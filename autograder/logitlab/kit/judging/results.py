"""What judging found for one question, in points as they are before course.toml changes them."""

from typing import Literal

from msgspec import Struct

from ..suites.verdict import Failure


class CheckResult(Struct, frozen=True):
    """The outcome of one of a question's checks."""

    title: str
    points: float
    passed: bool
    share: float = 0.0  # of its points, earned without passing, as for a wrong form

    @property
    def earned(self) -> float:
        """All its points if it passed, and otherwise its share of them."""
        return self.points if self.passed else self.points * self.share


class Dispute(Struct, frozen=True):
    """The notebook shows that the student had a better answer than the one that was graded."""

    in_notebook: str  # the versions of Python and the libraries there, where they differ
    in_grader: str  # the grader's versions of those
    code: str  # the answer's source
    comparison: str = ""  # of a value or a choice: what it was there, and what it is here


class ExerciseResult(Struct, frozen=True):
    """The result of one student's answer to one question.

    Before grades go out, a student may see only `notes`, `public_failure`, and whether the state is
    "not started".
    """

    name: str
    state: Literal["passed", "failed", "not started", "grader fault", "other edition"]
    possible: float  # the points of a right answer
    checks: list[CheckResult] = []  # what they earn adds up to the score
    failure: Failure | None = None  # why it lost points
    public_failure: Failure | None = None  # why it fails the public check
    notes: list[str] = []  # about the code that the answer depends on
    followed_through: list[str] = []  # wrong prerequisites that model answers stood in for
    behaviour: str = ""  # equal for answers that fail in the same way
    hit_time_limit: bool = False
    code: str = ""  # the student's own definition, with its helpers
    fault: str = ""  # the grader's traceback
    concern: str = ""  # for staff: a limit or a refusal of the grader's may have cost the points
    dispute: Dispute | None = None  # holds the grade back until the exercise is overridden
    debrief: str = ""  # what the author tells this student, whatever the score
    options: list[str] = []  # of a wrong choice: those that were chosen, in the lesson's Markdown
    # The syntax errors that its notes or failure tell of, by their positions among the notebook's.
    syntax_errors_told: list[int] = []

    @property
    def earned(self) -> float:
        """The points that its checks earn together."""
        return round(sum(check.earned for check in self.checks), 6)

    @property
    def fraction(self) -> float | None:
        """The share of the points earned. None if it could not be graded, which is not a zero."""
        if self.state in ("grader fault", "other edition"):
            return None
        return self.earned / self.possible if self.possible else 0.0


def failed_without_checks(name: str, possible: float, failure: Failure) -> ExerciseResult:
    """Return a failed result with no points, for an answer that no check could be tried on."""
    return ExerciseResult(name, "failed", possible, [], failure, failure)
