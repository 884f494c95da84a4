"""Run a notebook once, and try each answer's public cases at its check cells and at the end."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from ..kinds import Automatic, Options, Variable, identity_in
from ..libraries import Libraries
from ..program import Program
from ..saved_verdicts import SavedVerdict
from ..statements import Statement
from ..suite import Suite
from ..trial import Trial
from ..values import Value, plain
from ..verdict import Failure, conclude
from .processes import ChildSource
from .run import STATEMENT_SECONDS, FunctionRunner, Job, Run, Trouble

MAX_CHECK_CELLS = 10  # of one question
MAX_IDS = 5
MAX_TROUBLES_TRACED = 200

_NOT_STARTED = plain(...)


def job_for(
    source: ChildSource,
    program: Program,
    files: Mapping[str, bytes],
    questions: Mapping[str, Automatic],
    libraries: Libraries,
    time_factor: float,
) -> Job:
    """The time limits in `questions` are already multiplied by `time_factor`."""
    variables = [question for question in questions.values() if isinstance(question, Variable)]
    return Job(
        source,
        program,
        files,
        answers={*questions, *(question.identity for question in variables)},
        suites=[question for question in questions.values() if isinstance(question, Suite)],
        statement_seconds=max(
            [STATEMENT_SECONDS * time_factor, *(q.suite.seconds for q in variables)]
        ),
        modules=libraries.modules,
    )


class PublicRun:
    """No hidden case has reached the child when this is made, so all of it may be shown early."""

    def __init__(self, run: Run, questions: Mapping[str, Automatic], folder: Path) -> None:
        """`folder` holds the assignment's `data`. The run is left at its end, for more calls."""
        self.run, self.questions, self.folder = run, questions, folder
        self.checked_at: defaultdict[str, list[int]] = defaultdict(list)  # positions in the run
        self.values: defaultdict[str, list[Value]] = defaultdict(list)  # the last is at the end
        self.final_trials: dict[str, Trial] = {}
        self.public_trials: dict[str, Trial] = {}  # the same, kept from the hidden cases
        self._function_failures: defaultdict[str, list[Failure | None]] = defaultdict(list)
        self._hung: set[str] = set()
        self._form_failures: dict[tuple[str, int, str], Failure | None] = {}
        self._ids_at: defaultdict[str, list[str]] = defaultdict(list)  # beside each of `values`
        self._ids_set: list[str] = []
        self.variables = [name for name in questions if isinstance(questions[name], Variable)]
        self._identity_variable = next(
            (q.identity for q in questions.values() if isinstance(q, Variable) and q.identity), ""
        )
        unchecked = self._in_place_of_check_cells()
        for statement, checked in run.take_steps():
            if self._identity_variable in statement.binds:
                self._ids_set.append(self._read_identity())
            for name in dict.fromkeys([*checked, *unchecked[statement]]):
                if name in questions and not isinstance(questions[name], Options):
                    self._look_at_check_cell(name)
        self.not_tried_again = {name for name in questions if self._stands_as_checked(name)}
        for name in questions:
            if name in self.not_tried_again:
                self.values[name].append(self.values[name][-1])
            else:
                self._look(name)

    def _stands_as_checked(self, name: str) -> bool:
        """It passed its last check cell, and nothing that it needs has been set since. Its public
        cases need not be tried again: the hidden ones still show what it does at the end."""
        trial, positions = self.final_trials.get(name), self.checked_at[name]
        if not (trial and all(trial.passed)) or len(positions) != len(self.values[name]):
            return False
        program, later = self.run.job.program, self.run.job.steps[positions[-1] :]
        needed = set(program.needs([name]).statements)
        return not any(s.statement in needed or s.statement.binds_unseen for s in later)

    def _in_place_of_check_cells(self) -> defaultdict[Statement, list[str]]:
        """An answer without a check cell is looked at right after its last definition."""
        program, found = self.run.job.program, defaultdict(list)
        steps = self.run.job.steps
        checks = " ".join(s.code.source for s in program.statements if "grader" in s.uses)
        for name in self.questions:
            bindings = program.bindings(name)
            if bindings and not any(f"{quote}{name}{quote}" in checks for quote in "'\""):
                found[([s for s in bindings if s.is_definition] or bindings)[-1]].append(name)
        if steps and len(self.questions) == 1:  # that would only repeat the look at the end
            found.pop(steps[-1].statement, None)
        return found

    def _look_at_check_cell(self, name: str) -> None:
        if len(self.values[name]) < MAX_CHECK_CELLS and name not in self._hung:
            self._look(name)
            if self.values[name][-1] != _NOT_STARTED and name not in self._hung:
                self.checked_at[name].append(self.run.position)

    def _look(self, name: str) -> None:
        question = self.questions[name]
        self.values[name].append(self.run.read(name))
        if not isinstance(question, Suite):
            self._ids_at[name].append(self._read_identity() if question.identity else "")
        else:
            trial = self.final_trials[name] = Trial(question, FunctionRunner(self.run, question))
            self.public_trials[name] = trial.so_far()
            if self.values[name][-1] != _NOT_STARTED:
                self._function_failures[name].append(conclude(trial).failure)
            if trial.time_outs and not trial.has_returned:
                self._hung.add(name)

    def _read_identity(self) -> str:
        return identity_in(self.run.read(self._identity_variable))

    @cached_property
    def identity(self) -> str:
        """Of the ids that the notebook held, the one that its answers were computed with.

        If their scores fit none, it is the one that stood when the first of them was checked.
        """
        held = chain(*self._ids_at.values(), self._ids_set)
        ids = [*dict.fromkeys(filter(None, held))][:MAX_IDS]

        def answers_that_fit(identity: str) -> tuple[int, int]:
            fits = [
                [not self._form_failure(name, value, identity) for value in self.values[name]]
                for name in self.variables
            ]
            return sum(map(any, fits)), sum(looks[-1] for looks in fits)

        return max(ids, key=answers_that_fit) if len(ids) > 1 else "".join(ids)

    def _form_failure(self, name: str, value: Value, identity: str) -> Failure | None:
        question, key = self.questions[name], (name, self.values[name].index(value), identity)
        assert not isinstance(question, Suite)
        if key not in self._form_failures:
            self._form_failures[key] = question.form_failure(name, value, identity, self.folder)
        return self._form_failures[key]

    def reading(self, name: str) -> Value:
        """The last value in the right form. If all counted, each check cell could try a guess."""
        values = self.values[name]
        fitting = [value for value in values if not self._form_failure(name, value, self.identity)]
        return (fitting or values)[-1]

    def is_started(self, name: str) -> bool:
        return any(value != _NOT_STARTED for value in self.values.get(name, ()))

    def failure(self, name: str) -> Failure | None:
        """None if a started answer passes its public cases, at the end or at a check cell."""
        failures = self._function_failures[name]
        if not isinstance(self.questions[name], Suite):
            looks = zip(self.values[name], self._ids_at[name], strict=True)
            failures = [self._form_failure(name, value, identity) for value, identity in looks]
        return failures[-1] if all(failures) else None

    def contradicted(self, name: str, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """A tick that the notebook shows for this very code, and that this run did not get."""
        question, program = self.questions[name], self.run.job.program
        ticks = [v for v in verdicts if v.question == name and v.passed and v.is_about(program)]
        if not ticks or not self.is_started(name) or self.failure(name):
            return next(iter(ticks), None)
        if not isinstance(question, Options):
            return None
        chosen = question.chosen(self.values[name][-1])
        # A later cell may rightly have changed the choice since its check.
        ticked = ticks[-1].code.get(name, "").strip()
        is_last = all(s.code.source.strip() == ticked for s in program.bindings(name)[-1:])
        return ticks[-1] if is_last and ticks[-1].chosen not in ([], chosen) else None

    def may_have_missed_the_lesson(self, verdicts: Sequence[SavedVerdict]) -> bool:
        """Whether an answer went wrong here in a way that the student seems not to have seen."""
        run, program = self.run, self.run.job.program
        unseen = {
            statement
            for statement in run.troubles.keys() & run.seconds_of.keys() - run.stopped
            if statement.code.place not in program.showing_errors
        }

        def is_lost_to_an_unseen_error(name: str) -> bool:
            needed = program.needs([name]).statements if unseen else ()
            # What it needs reached a limit, which more of the lesson would only reach again.
            if unseen.isdisjoint(needed) or run.stopped.intersection(needed):
                return False
            return bool(self.failure(name) if self.is_started(name) else program.bindings(name))

        return any(
            self.contradicted(name, verdicts) or is_lost_to_an_unseen_error(name)
            for name in self.questions
        )

    def troubles_of(self, name: str) -> list[Trouble]:
        """What went wrong in the statements that this answer may depend on, the likeliest first."""
        program, troubles = self.run.job.program, self.run.troubles
        needed = set(program.needs([name]).statements)
        others = [s for s in troubles if troubles[s].is_graders and s not in needed]
        is_missing = not self.is_started(name) and not program.bindings(name)
        return [troubles[s] for s in troubles if s in needed] + [
            troubles[statement]
            for statement in others[:MAX_TROUBLES_TRACED]
            if not is_missing and program.may_affect(statement, name)
        ]


def run_in_public(
    job: Job,
    questions: Mapping[str, Automatic],
    folder: Path,
    verdicts: Sequence[SavedVerdict],
) -> PublicRun:
    """Close its `run` afterwards.

    Skipping the lesson's cells is a shortcut. If it may have cost something, they are run too.
    """
    with ExitStack() as on_error:
        public = PublicRun(on_error.enter_context(Run(job)), questions, folder)
        has_skipped = len({step.cell for step in job.steps}) < len(job.program.cells)
        if has_skipped and public.may_have_missed_the_lesson(verdicts):
            public.run.close()
            whole = on_error.enter_context(Run(replace(job, whole_lesson=True)))
            public = PublicRun(whole, questions, folder)
        on_error.pop_all()
    return public
