"""Judge an answer about one student's own data, whose hidden cases are worked out from their id."""

from pathlib import Path

from msgspec.structs import replace

from logitlab.authoring.exercises import Personal, load_exercise
from logitlab.authoring.traces import with_mistakes
from logitlab.bank import Question
from logitlab.grading.answers import Moment
from logitlab.grading.suites import SuiteJudge
from logitlab.kit.own_data import form_failure
from logitlab.kit.public import OwnData
from logitlab.kit.trial import Trial
from logitlab.kit.values import plain
from logitlab.kit.verdict import Failure, conclude


class PersonalJudge(SuiteJudge):
    def __init__(
        self, assignment: str, question: Question, public: OwnData, student_id: str, handout: Path
    ) -> None:
        exercise = load_exercise(assignment, question.name)
        assert isinstance(exercise, Personal)
        self.exercise, self.public, self.student_id = exercise, public, student_id
        self.handout = handout
        answer = exercise.answer_of(student_id)
        cases = {c.name: c.work_out(answer, {"student_id": student_id}) for c in exercise.checks}
        form, *scored = public.suite.checks
        checks = [form, *(replace(check, hidden=cases[check.name]) for check in scored)]
        super().__init__(assignment, question, replace(public.suite, checks=checks))

    def _passed(self, trial: Trial) -> list[bool]:
        return trial.passed

    def _failure(self, trial: Trial, moment: Moment | None) -> Failure | None:
        if all(trial.passed) or not trial.passed[0]:  # the first check is about the form alone
            return conclude(trial).failure
        [answer] = trial.attempts[0][0].outputs
        amiss = form_failure(self.public, answer, self.student_id, self.handout)
        # Terms alone can match a mistake by chance, so it must also be amiss in the same way.
        mistakes = [
            mistake
            for mistake in self.exercise.mistakes
            if not amiss
            or amiss
            == form_failure(
                self.public, plain(mistake.function(self.student_id)), self.student_id, self.handout
            )
        ]
        trial.suite = with_mistakes(
            self.suite, mistakes, lambda spec: {self.suite.name: spec.function(self.student_id)}
        )
        failure = conclude(trial).failure
        assert failure
        if amiss and moment and not failure.mistake:
            return amiss
        # Here the expected value is the whole answer, which could be typed in and handed in again.
        kept = tuple(line for line in failure.example if not line.startswith("expected "))
        return replace(failure, example=kept if moment else ())
