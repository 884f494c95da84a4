"""Judge one answer by its suite: public cases, hidden cases, then follow-through credit."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Protocol

from msgspec.structs import replace

from logitlab.authoring.exercises import Function, load_exercise
from logitlab.bank import PersonalSuite, Question, checks_digest
from logitlab.grading import personal
from logitlab.grading.results import CheckResult, ExerciseResult
from logitlab.grading.shrinking import shrink
from logitlab.kit.printing import show
from logitlab.kit.suite import Suite
from logitlab.kit.trial import Attempt, Runner, Trial, observe
from logitlab.kit.values import Raised, Value
from logitlab.kit.verdict import Verdict, conclude

MAX_SHRINKING_CALLS = 60
CASES_IN_A_BEHAVIOUR = 40
_SAME_FOR_ALL = "Apart from the examples, it returns the same value whatever it is given."


class AnswerRunner(Runner, Protocol):
    @property
    def problems(self) -> list[str]:
        """What went wrong in the statements that the answer depends on."""


class AnswerSource(Protocol):
    """A submission in the sandbox, or a learner's own kernel."""

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> AnswerRunner:
        """`replaced` functions give way to the model answers."""

    def variable(self, name: str) -> Value: ...


class SuiteJudge:
    def __init__(
        self,
        assignment: str,
        question: Question,
        suite: Suite,
        answers: AnswerSource,
        student_id: str,
    ) -> None:
        self.assignment, self.question, self.answers = assignment, question, answers
        self.is_personal = isinstance(question.judged_by, PersonalSuite)
        self.student_id = student_id
        self.suite = (
            personal.with_own_cases(assignment, suite, student_id) if self.is_personal else suite
        )

    def judge(self, wrong_prerequisites: Sequence[str]) -> ExerciseResult:
        runner = self.answers.runner(self.suite)
        trial = Trial(self.suite, runner)
        public, notes = conclude(trial), runner.problems
        verdict, behaviour = self._finish(trial, explain=True), _behaviour(trial)
        followed_through: list[str] = []
        if verdict.failure and wrong_prerequisites:
            again = Trial(self.suite, self.answers.runner(self.suite, wrong_prerequisites))
            second = self._finish(again, explain=False)
            if self._points(second) > self._points(verdict):
                verdict, behaviour, followed_through = second, "", list(wrong_prerequisites)
        checks = [
            CheckResult(check.title, check.points, passed, in_public if check.public else None)
            for check, passed, in_public in zip(
                self.suite.checks, verdict.passed, public.passed, strict=True
            )
        ]
        return ExerciseResult(
            self.question.name,
            "failed" if verdict.failure else "passed",
            self.question.points,
            checks,
            verdict.failure,
            public.failure,
            notes,
            followed_through,
            behaviour,
            hit_time_limit=trial.time_outs > 0 and not followed_through,
        )

    def _finish(self, trial: Trial, *, explain: bool) -> Verdict:
        """Without `explain` no value or text of the student's comes out, only verdicts: that
        child has held a model answer."""
        trial.run_hidden()
        if self.is_personal and not all(trial.passed):
            trial.suite = personal.with_own_mistakes(self.assignment, self.suite, self.student_id)
        verdict = conclude(trial, self._shrink if explain else None)
        failure = verdict.failure
        if failure is None:
            return verdict
        if self.is_personal and trial.passed[0]:  # the first check is about the form alone
            failure = personal.without_the_answer(failure)
        if not explain:
            failure = replace(failure, example=failure.example[:1])  # the call, from the bank
        if not self.is_personal and trial.is_constant:  # a constant obeys many laws by accident
            advice = failure.advice if failure.mistake else _SAME_FOR_ALL
            return Verdict([False] * len(verdict.passed), replace(failure, advice=advice))
        return Verdict(verdict.passed, failure)

    def _points(self, verdict: Verdict) -> float:
        return sum(c.points for c, ok in zip(self.suite.checks, verdict.passed, strict=True) if ok)

    def _shrink(self, check: int, attempt: Attempt) -> Attempt:
        name = self.question.name
        # A stored bank may be older than the checks, which could then work out other cases.
        is_current = self.question.checks_digest == checks_digest(self.assignment, name)
        if not attempt.case.inputs or not is_current:
            return attempt
        exercise = load_exercise(self.assignment, name)
        assert isinstance(exercise, Function)
        # No more calls than the check itself made, in a new child, so the time limit is no issue.
        calls = min(MAX_SHRINKING_CALLS, len(self.suite.checks[check].hidden))
        runner = self.answers.runner(self.suite)
        return shrink(exercise, exercise.checks[check], attempt, runner, calls)


def _behaviour(trial: Trial) -> str:
    if (failed := trial.first_failed) is None:
        return ""
    observed = [observe(attempt) for attempt in trial.attempts[failed][:CASES_IN_A_BEHAVIOUR]]
    words = [value.error if isinstance(value, Raised) else show(value, 4) for value in observed]
    return hashlib.sha256(ascii([failed, words]).encode()).hexdigest()[:12]
