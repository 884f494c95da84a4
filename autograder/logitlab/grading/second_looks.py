"""Run a notebook again: up to a check cell, or with model answers in place of wrong ones."""

from collections.abc import Collection, Generator, Iterable

from logitlab.assignment.bank import Bank
from logitlab.kit.judging.judge import Judge
from logitlab.kit.running.public_run import PublicRun
from logitlab.kit.running.run import Run
from logitlab.kit.source.statements import Code, Statement

SLOW_SECONDS = 0.05
MAX_SLOW_TRACED = 200

# Sets the names as the model answer does, and no other name of the student's.
_STAND_IN = "globals().update((lambda n: exec({!r}, n) or {{k: n[k] for k in {!r}}})({{}}))"


class LaterRuns:
    """The `SecondLooks` of a saved notebook. None of them can lower a score."""

    def __init__(self, public: PublicRun, bank: Bank) -> None:
        self.public, self.first, self.job = public, public.run, public.run.job
        self.questions = {q.name: q for q in [*bank.questions, *bank.left_out]}
        self._recomputed: dict[tuple[frozenset[str], frozenset[Statement]], PublicRun] = {}

    def at_check_cells(self, question: str, passed_there: bool) -> Generator[Run, None, None]:
        """The run as it was at each of the question's check cells.

        If it passed its public cases there, and may not at the end, no slow statement is skipped.
        """
        experiments = set() if passed_there else self._experiments([question])
        with Run(self.job, left_out=experiments | self.first.stopped) as run:
            for position in self.public.checked_at[question]:
                run.go_to(position)
                yield run

    def with_models(self, question: str, replaced: Collection[str]) -> Generator[Run, None, None]:
        """At the check cells and at the end, with model answers in place of the `replaced`."""
        with self._run_with_models(replaced, self._experiments([question])) as run:
            for position in dict.fromkeys([*self.public.checked_at[question], len(self.job.steps)]):
                run.go_to(position)
                yield run

    def judge_with_models(self, question: str, replaced: Collection[str]) -> Judge | None:
        """The judge of a variable, on a run with model answers in place of the `replaced`."""
        return self._variables_again(frozenset(replaced), frozenset()).judges.get(question)

    def judge_without(self, question: str, left_out: Collection[Statement]) -> Judge | None:
        """The judge of a variable, on a run that leaves these statements out."""
        return self._variables_again(frozenset(), frozenset(left_out)).judges.get(question)

    def _variables_again(
        self, replaced: frozenset[str], left_out: frozenset[Statement]
    ) -> PublicRun:
        """Variables often come from one analysis, so it is run only once for all of them."""
        if (replaced, left_out) not in self._recomputed:
            kinds = {n: kind for n, kind in self.public.questions.items() if kind.is_read_only}
            # What hung with a wrong prerequisite gets another try with a right one.
            with self._run_with_models(replaced, self._experiments(kinds) | left_out) as run:
                self._recomputed[replaced, left_out] = PublicRun(run, kinds, self.public.folder)
        return self._recomputed[replaced, left_out]

    def scratch_behind(self, question: str) -> list[Statement]:
        """The student's statements, outside any answer's cell, that change what this one uses."""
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
        """A run of its own, in which nothing that is tried can change a score."""
        return self._run_with_models(replaced, self._experiments(questions) | self.first.stopped)

    def _run_with_models(self, replaced: Collection[str], left_out: set[Statement]) -> Run:
        """A model function stands in throughout, and a model value from its check cell on."""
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
        places = self.public.check_statements(question)[:1] or self.public.bindings(question)[-1:]
        return next(iter(places), None)

    def _experiments(self, questions: Iterable[str]) -> set[Statement]:
        """The slow statements that these answers have no part in, which need not be run again."""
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
