"""Run a notebook again: up to a check cell, or with model answers in place of wrong ones.

An exercise that lost points gets a new run, which can only raise its score. To save time, such a
run leaves out the slow statements that the answer has no part in.
"""

from collections.abc import Collection, Generator, Iterable

from logitlab.assignment.bank import Bank
from logitlab.kit.judging.judge import Judge
from logitlab.kit.running.public_run import PublicRun
from logitlab.kit.running.run import Run
from logitlab.kit.source.statements import Code, Statement

SLOW_SECONDS = 0.05  # a statement that took longer is left out of a later run, if it can be
MAX_SLOW_TRACED = 200  # slow statements of which that is asked

# Runs a model answer's source in a namespace of its own, and copies only the answer's names into
# the student's. It is formatted with that source and the list of those names.
_STAND_IN = "globals().update((lambda n: exec({!r}, n) or {{k: n[k] for k in {!r}}})({{}}))"


class LaterRuns:
    """The `SecondLooks` of a saved notebook. None of them can lower a score."""

    def __init__(self, public: PublicRun, bank: Bank) -> None:
        self.public, self.first, self.job = public, public.run, public.run.job
        self.questions = {q.name: q for q in [*bank.questions, *bank.left_out]}
        self._recomputed: dict[tuple[frozenset[str], frozenset[Statement]], PublicRun] = {}

    def at_check_cells(self, question: str, passed_there: bool) -> Generator[Run, None, None]:
        """Yield a new run as it stands at each of the question's check cells.

        `passed_there` says that the answer passed its public cases there, and may not at the end.
        Then even the slow statements that seem unrelated are run.
        """
        skippable = set() if passed_there else self._skippable_for([question])
        with Run(self.job, left_out=skippable | self.first.stopped) as run:
            for position in self.public.checked_at[question]:
                run.go_to(position)
                yield run

    def with_models(self, question: str, replaced: Collection[str]) -> Generator[Run, None, None]:
        """Yield a run with model answers for the `replaced`, at each check cell and at the end."""
        with self._run_with_models(replaced, self._skippable_for([question])) as run:
            for position in dict.fromkeys([*self.public.checked_at[question], len(self.job.steps)]):
                run.go_to(position)
                yield run

    def judge_with_models(self, question: str, replaced: Collection[str]) -> Judge | None:
        """Return a variable's judge, on a run with model answers in place of the `replaced`."""
        return self._recompute_variables(frozenset(replaced), frozenset()).judges.get(question)

    def judge_without(self, question: str, left_out: Collection[Statement]) -> Judge | None:
        """Return a variable's judge, on a run that leaves these statements out."""
        return self._recompute_variables(frozenset(), frozenset(left_out)).judges.get(question)

    def _recompute_variables(
        self, replaced: frozenset[str], left_out: frozenset[Statement]
    ) -> PublicRun:
        """Return a finished run with these changes, in which every variable has been read.

        Variables often come from one analysis, so it is run only once for all of them.
        """
        if (replaced, left_out) not in self._recomputed:
            kinds = {n: kind for n, kind in self.public.questions.items() if kind.is_read_only}
            # What hung with a wrong prerequisite gets another try with a right one.
            with self._run_with_models(replaced, self._skippable_for(kinds) | left_out) as run:
                self._recomputed[replaced, left_out] = PublicRun(run, kinds, self.public.folder)
        return self._recomputed[replaced, left_out]

    def scratch_affecting(self, question: str) -> list[Statement]:
        """Return the student's statements outside answers' cells that change what this uses."""
        program, needed = self.job.program, set(self.public.needed_by(question))
        found, set_above = [], set[str]()
        for cell in program.cells:
            is_answer = any(statement.binds.intersection(self.job.answers) for statement in cell)
            found += [
                statement
                for statement in cell
                if not is_answer and statement in needed and program.is_own(statement)
                if (statement.binds | statement.changes) & set_above
            ]
            set_above.update(name for statement in cell for name in statement.variables)
        return found

    def at_end_again(self, questions: list[str], replaced: Collection[str]) -> Run:
        """Return a new run, not yet begun, in which to look for the causes of these failures.

        Nothing that is tried in it can change a score.
        """
        return self._run_with_models(replaced, self._skippable_for(questions) | self.first.stopped)

    def _run_with_models(self, replaced: Collection[str], left_out: set[Statement]) -> Run:
        """Return a new run with model answers in place of the `replaced`.

        A model function stands in throughout, and a model value from its check cell on.
        """
        functions, values = {}, []
        for question in map(self.questions.__getitem__, replaced):
            sources = [code.source for code in question.model_code]
            if question.is_function:
                functions[question.name] = sources
            elif place := self._where_answered(question.name):
                names = list(self.public.judges[question.name].names)
                code = Code("a model answer", _STAND_IN.format("\n".join(sources), names))
                values.append((place, code))
        return Run(self.job, functions, left_out, values)

    def _where_answered(self, question: str) -> Statement | None:
        """Return the statement after which a model value goes in.

        That is the question's first `grader.check`, or else the last that sets its answer.
        """
        if checks := self.public.check_statements(question):
            return checks[0]
        bindings = self.public.bindings(question)
        return bindings[-1] if bindings else None

    def _skippable_for(self, questions: Iterable[str]) -> set[Statement]:
        """Return the slow statements that cannot affect these answers, and need not run again."""
        first, program = self.first, self.job.program
        names = [name for question in questions for name in self.public.judges[question].names]
        slow = [
            s for s, took in first.seconds_of.items() if took > SLOW_SECONDS or s in first.stopped
        ]
        return {
            statement
            for statement in slow[:MAX_SLOW_TRACED]
            if not any(program.may_affect(statement, name) for name in names)
        }
