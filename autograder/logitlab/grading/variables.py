"""Judge an answer that is a value: a choice, or the result of a computation."""

import re
from pathlib import Path

from msgspec.structs import replace

from logitlab.authoring.exercises import MistakeSpec, Personal, options_in
from logitlab.authoring.loading import load_exercise
from logitlab.authoring.mistakes import with_mistakes
from logitlab.bank import Bank, Question
from logitlab.grading.answers import Moment
from logitlab.grading.results import CheckResult, ExerciseResult
from logitlab.grading.suites import SuiteJudge
from logitlab.kit.kinds import Options, Variable
from logitlab.kit.trial import Trial
from logitlab.kit.values import Value, plain
from logitlab.kit.verdict import Failure, conclude


class VariableJudge(SuiteJudge):
    """Its cases are worked out now, for they may depend on the student's id."""

    def __init__(self, bank: Bank, question: Question, kind: Variable, student_id: str) -> None:
        exercise = load_exercise(bank.folder, question.name)
        assert isinstance(exercise, Personal)
        self.exercise, self.kind, self.student_id = exercise, kind, student_id
        answer = exercise.answer_of(student_id)
        cases = {c.name: c.work_out(answer, {"student_id": student_id}) for c in exercise.checks}
        form, *scored = kind.suite.checks
        checks = [form, *(replace(check, hidden=cases[check.name]) for check in scored)]
        super().__init__(bank, question, replace(kind.suite, checks=checks))

    def result(self, public_failure: Failure | None) -> ExerciseResult:
        debrief = self.exercise.debrief(self.student_id) if self.exercise.debrief else ""
        return replace(super().result(public_failure), debrief=debrief)

    def _passed(self, trial: Trial) -> list[bool]:
        return trial.passed

    def _failure(self, trial: Trial, moment: Moment | None) -> Failure | None:
        if all(trial.passed) or not trial.passed[0]:  # the first check is about the form alone
            return conclude(trial).failure
        amiss = self._form_failure(trial.attempts[0][0].outputs[0])
        # A part can match a mistake by chance, so the whole must also be amiss in the same way.
        mistakes = [
            mistake
            for mistake in self.exercise.mistakes
            if not amiss or amiss == self._form_failure(plain(self._value(mistake)))
        ]
        name = self.suite.name
        trial.suite = with_mistakes(self.suite, mistakes, lambda spec: {name: self._value(spec)})
        # Here the expected value is the whole answer, which could be typed in and handed in again.
        failure = conclude(trial, shows_expected=False).failure
        assert failure
        if amiss and moment and not failure.mistake:
            return amiss
        return failure if moment else replace(failure, example=())

    def _value(self, mistake: MistakeSpec) -> object:
        return self.exercise.value_of(mistake.function, self.student_id)

    def _form_failure(self, answer: Value) -> Failure | None:
        return self.kind.form_failure(self.suite.name, answer, self.student_id, self.bank.folder)


def judge_choice(question: Question, key: Options, answer: Value) -> ExerciseResult:
    chosen = key.chosen(answer)
    failure = public_failure = key.form_failure(question.name, answer, "", Path())
    if chosen and chosen != key.key:
        wrong = [letter for letter in chosen if letter not in key.key]
        advice = "\n".join(
            f"{letter}: {text}" for letter in wrong if (text := key.explanations[letter])
        )
        left_out = [letter for letter in key.key if letter not in chosen]
        options = options_in(question.prompt)
        failure = Failure(
            "is not the right choice",
            tuple(f"yours     {letter}. {options.get(letter, '')}" for letter in chosen),
            advice if wrong else "What you chose is true, but so is something that you left out.",
            f"chose_{'_'.join(wrong)}" if wrong else f"left_out_{'_'.join(left_out)}",
        )
    return ExerciseResult(
        question.name,
        "failed" if failure else "passed",
        question.points,
        [CheckResult("is the right choice", question.points, not failure)],
        failure,
        public_failure,
        options=[option_in(question.prompt, letter) for letter in chosen] if failure else [],
    )


def option_in(prompt: str, letter: str) -> str:
    """One option of a choice, with its letter and its formulas, as the lesson has it."""
    item = re.search(rf"(?im)^- (\*\*{letter}\.\*\*.*(?:\n .*)*)", prompt)
    return " ".join(item[1].split()) if item else letter
