"""Judge the answers that live in this process, by the same judges as a saved file."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, ChoiceKey, Question
from logitlab.grading.concepts import judge_choice
from logitlab.grading.personal import PersonalJudge
from logitlab.grading.results import ExerciseResult, misbehaving, unanswerable, waiting_notes
from logitlab.grading.suites import SuiteJudge
from logitlab.kit.calling import LocalRunner, define
from logitlab.kit.namespace import Namespace, is_started, names_used
from logitlab.kit.own_data import form_failure, identity_in
from logitlab.kit.public import OwnData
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
        asked = question.as_asked()
        if isinstance(asked, Suite):
            return self._judge_function(question, asked)
        answer = plain(self.namespace[question.name])
        if isinstance(asked, OwnData):
            return self._judge_own_data(question, asked, answer)
        assert isinstance(question.judged_by, ChoiceKey)
        return judge_choice(question, question.judged_by, answer)

    def _judge_function(self, question: Question, suite: Suite) -> ExerciseResult:
        used = names_used(question.name, self.namespace)
        earlier = self.bank.questions[: self.bank.questions.index(question)]
        prerequisites = [self.result(q) for q in earlier if q.name in used and q.model_code]
        judge = SuiteJudge(self.bank.assignment, question, suite)
        judge.look(partial(_Runner, self.namespace, suite, {}))
        if wrong := misbehaving(prerequisites):
            models = {
                q.name: define(q.name, [c.source for c in q.model_code])
                for q in earlier
                if q.name in wrong
            }
            judge.look_again([partial(_Runner, self.namespace, suite, models)], wrong)
        return replace(judge.result(None), notes=waiting_notes(prerequisites))

    def _judge_own_data(self, question: Question, asked: OwnData, answer: Value) -> ExerciseResult:
        assignment, identity = (
            self.bank.assignment,
            identity_in(plain(self.namespace.get(asked.identity))),
        )
        handout = paths.HANDOUTS / assignment
        if not identity and (failure := form_failure(asked, answer, identity, handout)):
            return unanswerable(question.name, question.points, failure)
        judge = PersonalJudge(assignment, question, asked, identity, handout)
        judge.look(partial(ValueRunner, answer))
        return judge.result(None)
