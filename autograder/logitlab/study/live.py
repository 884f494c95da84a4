"""Judge the answers that live in this process, by the same judges as a saved file."""

from collections.abc import Collection, Sequence
from typing import Any, Self, cast

from msgspec.structs import replace

from logitlab.bank import Bank, ChoiceKey, PersonalSuite, Question
from logitlab.grading.answers import Answers
from logitlab.grading.concepts import judge_choice
from logitlab.grading.personal import identity_in
from logitlab.grading.results import ExerciseResult
from logitlab.grading.suites import SuiteJudge
from logitlab.kit.calling import LocalRunner
from logitlab.kit.namespace import Namespace, is_started, names_used
from logitlab.kit.suite import Suite
from logitlab.kit.values import Value, plain
from logitlab.kit.verdict import Failure


class _Runner(LocalRunner):
    """Puts right prerequisites in place of the learner's, for as long as a batch runs."""

    def __init__(self, namespace: Namespace, suite: Suite, models: Namespace) -> None:
        super().__init__(namespace, suite.name, suite.seconds, suite.forbidden)
        self.namespace, self.models = namespace, models
        self.problems: list[str] = []  # a kernel has shown its errors already

    @property
    def session(self) -> Self:
        return self

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        own = {name: self.namespace[name] for name in self.models if name in self.namespace}
        try:
            self.namespace.update(self.models)
            return super().run(batch)
        finally:
            for name in self.models:
                self.namespace.pop(name, None)
            self.namespace.update(own)


class LiveAnswers:
    """A kernel as it is at one moment. Make a new one for each check."""

    def __init__(self, bank: Bank, namespace: Namespace) -> None:
        self.bank, self.namespace = bank, namespace
        self._results: dict[str, ExerciseResult] = {}

    def result(self, question: Question) -> ExerciseResult:
        if question.name not in self._results:
            self._results[question.name] = self._judge(question)
        return self._results[question.name]

    def _judge(self, question: Question) -> ExerciseResult:
        name, judged_by, identity = question.name, question.judged_by, ""
        if not is_started(name, self.namespace):
            return ExerciseResult(name, "not started", question.points)
        if isinstance(judged_by, ChoiceKey):
            return judge_choice(question, judged_by, plain(self.namespace[name]))
        if isinstance(judged_by, PersonalSuite):
            if not (identity := identity_in(plain(self.namespace.get(judged_by.identity)))):
                advice = f"Set {judged_by.identity} to any name, in quotes. It picks your data."
                failure = Failure("is about your own data", advice=advice)
                return ExerciseResult(name, "failed", question.points, failure=failure)
            judged_by = judged_by.suite
        assert isinstance(judged_by, Suite)
        used = names_used(name, self.namespace)
        earlier = self.bank.questions[: self.bank.questions.index(question)]
        prerequisites = [self.result(q) for q in earlier if q.name in used and q.model_code]
        wrong = [e.name for e in prerequisites if e.state != "passed" or e.followed_through]
        # Of `Answers`, the judge needs only `runner`.
        judge = SuiteJudge(self.bank.assignment, question, judged_by, cast(Answers, self), identity)
        waiting = [e.name for e in prerequisites if e.state == "not started"]
        notes = [f"It uses {other}, which is not started." for other in waiting]
        return replace(judge.judge(wrong), notes=notes)

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> _Runner:
        models = {q.name: _model(q) for q in self.bank.questions if q.name in replaced}
        return _Runner(self.namespace, suite, models)


def _model(question: Question) -> Any:
    namespace: Namespace = {}
    for statement in question.model_code:
        exec(statement.source, namespace)
    return namespace[question.name]
