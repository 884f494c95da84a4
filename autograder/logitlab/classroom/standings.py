"""Each student's grade, from their raw result, the marks for written answers and the policy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from logitlab.bank import Bank
from logitlab.classroom.folder import Record
from logitlab.grading.results import ExerciseResult, Result
from logitlab.policy import Grade, Rules
from logitlab.sheets import Marking, MarkSheet
from logitlab.submission import Student

_NO_ANSWER = "[no answer]"
_NOT_FOUND = "[the place for this answer was deleted: look for it in the submission]"


@dataclass(frozen=True)
class Standing:
    student: Student
    result: Result
    markings: dict[str, Marking]  # by written question
    grade: Grade
    concerns: list[str]  # what a human should look at

    @property
    def status(self) -> str:
        has_fault = any(exercise.state == "grader fault" for exercise in self.result.exercises)
        return "grader fault" if has_fault else self.result.status

    @property
    def withheld_because(self) -> str:
        """Why the total may not go into a gradebook yet, or "" if it may."""
        if self.result.status != "graded" and "total" not in self.grade.overridden:
            return f"The upload is {self.result.status}. Replace it, or override the total."
        if self.disputed:
            names = ", ".join(exercise.name for exercise in self.disputed)
            return f"{names} passed in the notebook but not here. Settle it with an override."
        return self.grade.why_incomplete

    @property
    def disputed(self) -> list[ExerciseResult]:
        """The exercises that passed in the notebook, fail here, and have no override yet."""
        return [e for e in _unsettled(self.result, self.grade) if e.dispute]


def _unsettled(result: Result, grade: Grade) -> list[ExerciseResult]:
    """The exercises that are worth points, and whose score the instructor has not set."""
    return [
        exercise
        for exercise in result.exercises
        if grade.max_points.get(exercise.name)
        and not {exercise.name, "total"} & {*grade.overridden}
    ]


def answers_to_mark(result: Result) -> dict[str, str]:
    """A blank answer is marked like any other, since it may have been typed somewhere else."""
    if result.status != "graded":
        return {}
    return {
        name: _NOT_FOUND if answer is None else answer or _NO_ANSWER
        for name, answer in result.written.items()
    }


def standings(
    bank: Bank, records: Sequence[Record], marks: MarkSheet, rules: Rules, conditions: str
) -> list[Standing]:
    written = [q.name for q in bank.questions if not q.is_automatic]
    users_of: defaultdict[str, list[str]] = defaultdict(list)
    for record in records:
        users_of[record.result.identity].append(record.student.key)

    found = []
    for record in records:
        student, result = record.student, record.result
        markings = {
            name: marks.marking(name, student.key, answer)
            for name, answer in answers_to_mark(result).items()
            if name in written
        }
        scores = {exercise.name: exercise.fraction for exercise in result.exercises}
        scores |= {name: marking.fraction for name, marking in markings.items()}
        grade = rules.grade(student, scores, bank.points)
        concerns = [*_concerns(result, grade, markings), *grade.remarks]
        if result.identity and len(sharers := users_of[result.identity]) > 1:
            others = ", ".join(key for key in sharers[:6] if key != student.key)
            concerns.append(f"The id {result.identity!r} was also used by {others}.")
        if record.conditions != conditions:
            which = "the file that replaced this upload" if record.replaced else "this upload"
            concerns.append(f"Graded on earlier cases or limits. Give {which} to `grade` again.")
        found.append(Standing(student, result, markings, grade, concerns))
    return found


def _concerns(result: Result, grade: Grade, markings: dict[str, Marking]) -> Iterator[str]:
    if result.status != "graded":
        yield f"{result.status.capitalize()}: {result.reason}"
    elif all(exercise.state == "not started" for exercise in result.exercises):
        yield "Nothing is started. Was the notebook saved before it was handed in?"
    yield from result.remarks
    for exercise in _unsettled(result, grade):
        if exercise.fault:
            yield f"The grader failed on {exercise.name}: {exercise.fault.splitlines()[-1]}"
        elif exercise.concern:
            yield exercise.concern
        elif exercise.hit_time_limit:
            yield f"{exercise.name} reached the time limit. Is it endless, or only slow?"
    for name, marking in markings.items():
        if marking.changed:
            yield f"The answer to {name} has changed since it was marked."
        elif marking.fraction is None and result.written[name] is None:
            yield f"The place for the answer to {name} was deleted. Look for it in the submission."
