"""Judge the answers in a learner's running kernel with all cases, as a saved file is judged."""

from collections.abc import Collection, Generator

from msgspec.structs import replace

from logitlab.assignment.bank import Bank, Question
from logitlab.grading.key import BankKey
from logitlab.grading.second_looks import LaterRuns
from logitlab.kit.calling.caller import define
from logitlab.kit.causes.explaining import explain_failure, suite_for_explaining
from logitlab.kit.judging.judge import Judge, notes_on_unstarted, prerequisites
from logitlab.kit.judging.live import Kernel, LiveWork
from logitlab.kit.judging.notes import notes_on_empty_helpers
from logitlab.kit.judging.results import ExerciseResult, failed_without_checks
from logitlab.kit.judging.work import Prerequisites
from logitlab.kit.running.public_run import PublicRun, job_for
from logitlab.kit.running.run import Run
from logitlab.kit.running.spawned import Spawner
from logitlab.kit.source.program import Program


class LiveAnswers:
    """Grades a kernel's answers as they are now. It caches, so make a new one for each check.

    It is also the `SecondLooks` that it gives to each judge.
    """

    def __init__(self, bank: Bank, work: LiveWork) -> None:
        self.bank, self.work, self.key = bank, work, BankKey(bank, Spawner())
        self._results: dict[str, ExerciseResult] = {}

    def result(self, question: Question) -> ExerciseResult:
        """Return the question's points and the reason for any loss."""
        if question.name not in self._results:
            self._results[question.name] = self._judge(question)
        return self._results[question.name]

    def _judge(self, question: Question) -> ExerciseResult:
        """Take the judge through its steps, and add notes and any cause of a function's failure."""
        judge = self.work.judge_of(question.name)
        if not judge.is_started:
            return ExerciseResult(question.name, "not started", question.points)
        judge.try_hidden(self.key)
        earlier = self._prerequisites(question, judge)
        if (result := judge.result(self.key, self, earlier)) is None:
            assert judge.public_failure
            return failed_without_checks(question.name, question.points, judge.public_failure)
        notes = notes_on_empty_helpers(self.work.program, judge.names, self.work.asked_for)
        result = replace(result, notes=[*notes, *notes_on_unstarted(earlier, self._results)])
        if not (result.failure and (suite_judge := judge.suite_judge)):
            return result
        trial, sources = suite_judge.trial, suite_judge.own_code
        bench = self._kernel_with_models(suite_judge.followed_through).runner(
            suite_for_explaining(trial)
        )
        has_model_answer = bool(suite_judge.followed_through)
        failure = explain_failure(
            result.failure, trial, sources, bench, has_model_answer=has_model_answer
        )
        return replace(result, failure=failure)

    def _prerequisites(self, question: Question, judge: Judge) -> Prerequisites:
        """Grade the earlier answers that this one uses, and return them as right or wrong.

        For a function only earlier functions count, since only those can be swapped during a call.
        """
        used = set(self.work.uses(judge.names)).difference(judge.names)
        earlier = {}
        for other in self.bank.questions[: self.bank.questions.index(question)]:
            if other.model_code and (other.is_function or not question.is_function):
                names = self.work.questions[other.name].answer_names(other.name)
                if used.intersection(names):
                    earlier[other.name] = names, self.result(other)
        return prerequisites(used, earlier)

    def at_check_cells(self, question: str, passed_there: bool) -> Generator[Kernel, None, None]:
        """Yield nothing, since the kernel is at the check cell already."""
        yield from ()

    def with_models(
        self, question: str, replaced: Collection[str]
    ) -> Generator[Kernel, None, None]:
        """Yield the kernel, with model answers in place of the `replaced` during each call."""
        yield self._kernel_with_models(replaced)

    def judge_with_models(self, question: str, replaced: Collection[str]) -> Judge | None:
        """Return a value's judge, after computing the value again with model answers in place.

        That is done in a new process, which runs only the seeds, options and code that it needs.
        """
        bank, kinds, program = self.bank, self.work.questions, self.work.program
        names = [*kinds[question].answer_names(question), kinds[question].identity_variable]
        settings = [statement for statement in program.statements if statement.is_setting]
        names += [name for statement in settings for name in statement.uses]
        needed = {*settings, *program.needs(names).statements}
        again = Program((s.code for s in program.statements if s in needed), program.handout)
        job = job_for(Spawner(), again, bank.data_files, kinds, bank.libraries, 1)
        with Run(job) as run:
            first = PublicRun(run, kinds, bank.folder)
        return LaterRuns(first, bank).judge_with_models(question, replaced)

    def _kernel_with_models(self, replaced: Collection[str]) -> Kernel:
        """Return the kernel, with the model functions of these questions swapped in for calls."""
        models = {
            name: define(name, [code.source for code in self.bank.question(name).model_code])
            for name in replaced
        }
        return Kernel(self.work.namespace, models)
