"""Judge the answers that live in this process, by the same judges as a saved file."""

from collections.abc import Collection, Sequence

from logitlab.bank import Bank, Question
from logitlab.grading.personal import identity_in
from logitlab.grading.questions import judge_question
from logitlab.grading.results import ExerciseResult
from logitlab.kit.calling import LocalRunner, define
from logitlab.kit.namespace import Namespace, is_started, names_used
from logitlab.kit.suite import Suite
from logitlab.kit.values import Value, plain


class _Runner(LocalRunner):
    """Puts right prerequisites in place of the learner's, for as long as a batch runs."""

    def __init__(self, namespace: Namespace, suite: Suite, models: Namespace) -> None:
        super().__init__(namespace, suite.name, suite.seconds, suite.forbidden)
        self.namespace, self.models = namespace, models
        self.problems: list[str] = []  # a kernel has shown its errors already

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
        if not is_started(question.name, self.namespace):
            return ExerciseResult(question.name, "not started", question.points)
        used = names_used(question.name, self.namespace)
        earlier = self.bank.questions[: self.bank.questions.index(question)]
        prerequisites = [self.result(q) for q in earlier if q.name in used and q.model_code]
        identity = identity_in(self.variable(self.bank.identity_variable))
        return judge_question(self.bank.assignment, question, self, prerequisites, identity)

    def variable(self, name: str) -> Value:
        return plain(self.namespace.get(name))

    def runner(self, suite: Suite, replaced: Collection[str] = ()) -> _Runner:
        models = {
            q.name: define(q.name, [code.source for code in q.model_code])
            for q in self.bank.questions
            if q.name in replaced
        }
        return _Runner(self.namespace, suite, models)
