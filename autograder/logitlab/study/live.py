"""Judge the answers that live in this process, by the same judges as a saved file."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from logitlab.bank import Bank, Question
from logitlab.grading.results import ExerciseResult, misbehaving, unanswerable, waiting_notes
from logitlab.grading.suites import SuiteJudge
from logitlab.grading.variables import VariableJudge, judge_choice
from logitlab.kit.calling import LocalRunner, Namespace, define, is_started
from logitlab.kit.causes.explaining import explained, for_explaining
from logitlab.kit.kernel import names_used, own_sources
from logitlab.kit.kinds import Options, identity_in
from logitlab.kit.suite import Suite
from logitlab.kit.trial import ValueRunner
from logitlab.kit.values import Value, plain


class _Runner(LocalRunner):
    """Puts right prerequisites in place of the learner's, for as long as a batch runs."""

    def __init__(self, namespace: Namespace, suite: Suite, models: Namespace) -> None:
        super().__init__(namespace, suite.name, suite.seconds, suite.forbidden)
        self.namespace, self.models = namespace, models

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
        kind = self.bank.automatic()[question.name]
        if isinstance(kind, Suite):
            return self._judge_function(question, kind)
        answer = plain(self.namespace[question.name])
        if isinstance(kind, Options):
            return judge_choice(question, kind, answer)
        identity = identity_in(plain(self.namespace.get(kind.identity)))
        failure = kind.form_failure(question.name, answer, identity, self.bank.folder)
        if failure and not identity:
            return unanswerable(question.name, question.points, failure)
        judge = VariableJudge(self.bank, question, kind, identity)
        judge.look(partial(ValueRunner, answer))
        return judge.result(None)

    def _judge_function(self, question: Question, suite: Suite) -> ExerciseResult:
        used = names_used(question.name, self.namespace)
        earlier = self.bank.questions[: self.bank.questions.index(question)]
        prerequisites = [self.result(q) for q in earlier if q.name in used and q.model_code]
        judge = SuiteJudge(self.bank, question, suite)
        judge.own_code = own_sources(question.name, self.namespace, self.bank.points)
        judge.look(partial(_Runner, self.namespace, suite, {}))
        models = {}
        if wrong := misbehaving(prerequisites):
            models = {
                q.name: define(q.name, [c.source for c in q.model_code])
                for q in earlier
                if q.name in wrong
            }
            judge.look_again([partial(_Runner, self.namespace, suite, models)], wrong)
        result = replace(judge.result(None), notes=waiting_notes(prerequisites))
        if result.failure is None:
            return result
        models = models if judge.followed_through else {}
        bench = _Runner(self.namespace, for_explaining(judge.trial), models)
        return replace(
            result, failure=explained(result.failure, judge.trial, judge.own_code, bench)
        )
