"""How far a learner has come, and what to do next."""

from dataclasses import dataclass
from pathlib import Path

from logitlab.grading.results import Result
from logitlab.kit.drills.record import Record
from logitlab.kit.judging.results import ExerciseResult
from logitlab.study.checking import Checker
from logitlab.study.workspace import State, Workspace, assignments


@dataclass(frozen=True)
class LessonState:
    """One lesson of a workspace, with the result of grading its file."""

    assignment: str
    file: Path  # the one that was read, or that is missing
    result: Result | None  # None if it is missing
    saved_at: int = 0  # the file's time, in nanoseconds
    # If the lesson exists both as a notebook and as a script, the one that does not count.
    other_form: "LessonState | None" = None

    @property
    def exercises(self) -> list[ExerciseResult]:
        """The results of its automatically judged questions, or [] if the file is missing."""
        return self.result.exercises if self.result else []

    @property
    def judged(self) -> list[ExerciseResult]:
        """Those results, without the questions that are of another edition."""
        return [exercise for exercise in self.exercises if exercise.state != "other edition"]

    @property
    def has_work(self) -> bool:
        """Whether the learner has answered anything, or may have in a file that is unreadable."""
        return self.result is not None and (
            self.result.status not in ("graded", "empty")
            or any(exercise.state != "not started" for exercise in self.judged)
            or any(self.result.written.values())
        )

    @property
    def is_passed(self) -> bool:
        """Whether the file exists and every judged question passes. Written ones do not count."""
        return self.result is not None and all(e.state == "passed" for e in self.judged)

    @property
    def next_exercise(self) -> ExerciseResult | None:
        """The first question that failed or, if none did, the first that has not passed."""
        left = [exercise for exercise in self.judged if exercise.state != "passed"]
        return min(left, key=lambda exercise: exercise.state != "failed", default=None)

    @property
    def unwritten(self) -> list[str]:
        """The names of the written questions that are still blank."""
        written = self.result.written if self.result else {}
        return [name for name, answer in written.items() if answer == ""]


@dataclass(frozen=True)
class Progress:
    """A learner's standing in the whole course."""

    lessons: list[LessonState]  # in the course's order
    current: LessonState  # the one that is shown in detail
    state: State
    drills: Record

    @property
    def upcoming(self) -> LessonState | None:
        """The first lesson not passed, looking from the current one on and then from the start."""
        onwards = self.lessons[self.lessons.index(self.current) :]
        return next((each for each in (*onwards, *self.lessons) if not each.is_passed), None)

    @property
    def next_question(self) -> str | None:
        """The question to work on next, as "LESSON/QUESTION", or None if none is waiting."""
        if self.current.is_passed and self.current.unwritten:
            return f"{self.current.assignment}/{self.current.unwritten[0]}"
        if (lesson := self.upcoming) and (exercise := lesson.next_exercise):
            return f"{lesson.assignment}/{exercise.name}"
        return None


def read_progress(workspace: Workspace, checker: Checker, focus: str | None = None) -> Progress:
    """Grade every lesson, and return the learner's progress.

    The current lesson is `focus`, or else the one that was worked on last.
    """
    # These are read before any grading, since they refuse a workspace of another format.
    state, drills = workspace.read_state(), workspace.read_drills()
    lessons = [read_lesson_state(workspace, checker, assignment) for assignment in assignments()]
    worked_on = [lesson for lesson in lessons if lesson.has_work]
    latest = max(worked_on, key=lambda lesson: lesson.saved_at, default=lessons[0])
    current = next((each for each in lessons if each.assignment == focus), latest)
    return Progress(lessons, current, state, drills)


def read_lesson_state(workspace: Workspace, checker: Checker, assignment: str) -> LessonState:
    """Grade one lesson. Of a notebook and a script, one with work counts, and then the newer."""
    files = workspace.lesson_files(assignment)
    forms = [
        LessonState(
            assignment,
            file,
            checker.check_lesson(assignment, file, workspace.results),
            saved_at(file),
        )
        for file in files
        if file.is_file()
    ]
    if not forms:
        return LessonState(assignment, files[0], None)
    # An editor that saves an untouched notebook must not hide the work in the script.
    *others, read = sorted(forms, key=lambda form: (form.has_work, form.saved_at))
    return LessonState(assignment, read.file, read.result, read.saved_at, next(iter(others), None))


def saved_at(file: Path) -> int:
    """Return when the file was last changed, in nanoseconds, or 0 if it is missing."""
    try:
        return file.stat().st_mtime_ns
    except OSError:  # an editor may move it aside for a moment
        return 0
