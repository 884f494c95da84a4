"""What grading found for one submission, in the course's own points and before any policy."""

from typing import Literal

from msgspec import Struct

from logitlab.grading.written import Answer
from logitlab.kit.verdict import Failure


class CheckResult(Struct, frozen=True):
    title: str
    points: float
    passed: bool
    share: float = 0.0  # of its points, if it is not passed but only the form is wrong

    @property
    def earned(self) -> float:
        return self.points * (self.passed or self.share)


class Dispute(Struct, frozen=True):
    """The saved notebook shows a tick for this very code, but the public cases fail here."""

    in_notebook: str  # the versions of Python and the libraries there
    in_grader: str
    code: str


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
    return ExerciseResult(name, "failed", possible, [], failure, failure)


def misbehaving(prerequisites: list[ExerciseResult]) -> list[str]:
    """The names of those that are wrong as written, even if they passed by follow-through."""
    return [e.name for e in prerequisites if e.state != "passed" or e.followed_through]


def waiting_notes(prerequisites: list[ExerciseResult]) -> list[str]:
    return [
        f"It uses {e.name}, which is not started."
        for e in prerequisites
        if e.state == "not started"
    ]


class Result(Struct, frozen=True):
    assignment: str
    status: str = "graded"  # or that of an `Unreadable`
    reason: str = ""
    file_name: str = ""
    exercises: list[ExerciseResult] = []  # every question but the written ones
    written: dict[str, str | None] = {}  # "" if unanswered; None if its place cannot be found
    syntax_errors: list[str] = []
    identity: str = ""  # the id that picked the student's own data
    remarks: list[str] = []  # for staff, about the upload: other work in it, or a damaged file
    answers: dict[str, Answer] = {}  # the written ones in full. Results of 0.2.0 lack them

    @property
    def earned(self) -> float:
        """By the checks, in the course's own points."""
        return round(sum(exercise.earned for exercise in self.exercises), 6)
