"""What grading found for one submission, in the course's own points and before any policy."""

from msgspec import Struct

from logitlab.grading.written import Answer
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kinds.quiz import Answered


class Result(Struct, frozen=True):
    """One submission's results: the automatic questions' scores, and the written answers."""

    assignment: str
    status: str = "graded"  # or that of an `Unreadable`
    reason: str = ""  # why it could not be read
    file_name: str = ""
    exercises: list[ExerciseResult] = []  # every question but the written ones
    written: dict[str, str | None] = {}  # "" if unanswered; None if its place cannot be found
    syntax_errors: list[str] = []
    identity: str = ""  # the id that picked the student's own data
    remarks: list[str] = []  # for staff, about the upload: other work in it, or a damaged file
    answers: dict[str, Answer] = {}  # the written ones in full. Results of 0.2.0 lack them
    problems: dict[str, Answered] = {}  # of a quiz: what the student's sheet had in each place

    @property
    def earned(self) -> float:
        """The points that the checks gave, in the course's own points."""
        return round(sum(exercise.earned for exercise in self.exercises), 6)
