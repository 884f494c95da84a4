"""Run a notebook once, and try each answer's public check at its check cells and at the end."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..environment.libraries import Libraries
from ..judging.variables import identity_in
from ..kernel.saved_verdicts import SavedVerdict
from ..kinds import Automatic
from ..source.program import Program
from ..source.statements import Statement
from .processes import ChildSource
from .run import STATEMENT_SECONDS, Job, Run, Trouble

MAX_CHECK_CELLS = 10  # of one question
MAX_IDS = 5  # different student ids in one notebook that are tried


def job_for(
    source: ChildSource,
    program: Program,
    files: Mapping[str, bytes],
    questions: Mapping[str, Automatic],
    libraries: Libraries,
    time_factor: float,
) -> Job:
    """Return the job of running a notebook for these questions.

    `time_factor` multiplies the usual limit of a statement. The limits in `questions` must be
    multiplied already.
    """
    kinds = questions.values()
    names = {name for question, kind in questions.items() for name in kind.answer_names(question)}
    return Job(
        source,
        program,
        files,
        answers=names | {kind.identity_variable for kind in kinds},
        suites=[kind.function_suite for kind in kinds if kind.function_suite],
        statement_seconds=max(
            [STATEMENT_SECONDS * time_factor, *(kind.statement_seconds for kind in kinds)]
        ),
        modules=libraries.modules,
    )


class PublicRun:
    """The `Work` of a saved notebook.

    No hidden case has reached the child when this is made, so all of it may be shown early.
    """

    def __init__(self, run: Run, questions: Mapping[str, Automatic], folder: Path) -> None:
        """Run the notebook with its public checks, and leave the run at its end for more calls.

        `folder` holds the assignment's `data`.
        """
        self.run = self.place = run
        self.questions, self.folder, self.program = questions, folder, run.job.program
        self.shared: dict[object, Any] = {}
        self.judges = {name: kind.judge(name, self) for name, kind in questions.items()}
        self.checked_at: defaultdict[str, list[int]] = defaultdict(list)  # positions in the run
        self._ids_at_looks: list[str] = []
        self._ids_set: list[str] = []
        identity_variables = (kind.identity_variable for kind in questions.values())
        self._identity_variable = next(filter(None, identity_variables), "")
        self._run_and_look()

    def _run_and_look(self) -> None:
        """Take every step, and have each judge look at its check cells and at the end."""
        run, questions = self.run, self.questions
        unchecked, looks = self._looks_without_check_cells(), Counter[str]()
        is_needed = not all(kind.has_own_run for kind in questions.values())
        for statement, checked in run.take_steps() if is_needed else ():
            if self._identity_variable in statement.binds:
                self._ids_set.append(self._read_identity())
            for name in dict.fromkeys([*checked, *unchecked[statement]]):
                looks[name] += 1
                if name in questions and looks[name] <= MAX_CHECK_CELLS:
                    self._note_identity(name)
                    if self.judges[name].look_at_check_cell():
                        self.checked_at[name].append(run.position)
        for name, judge in self.judges.items():
            self._note_identity(name)
            judge.look_at_end()

    def _looks_without_check_cells(self) -> defaultdict[Statement, list[str]]:
        """Return the questions that have no check cell, by the statement after which to look.

        That is the answer's last `def`, or else the last statement that sets it.
        """
        steps, found = self.run.job.steps, defaultdict(list)
        for name in self.questions:
            bindings = self.bindings(name)
            if bindings and not self.check_statements(name):
                definitions = [statement for statement in bindings if statement.is_definition]
                found[(definitions or bindings)[-1]].append(name)
        if steps and len(self.questions) == 1:  # that would only repeat the look at the end
            found.pop(steps[-1].statement, None)
        return found

    def check_statements(self, question: str) -> list[Statement]:
        """Return the statements that ask the grader for the question by its name."""
        quoted = f"'{question}'", f'"{question}"'
        asking = (statement for statement in self.program.statements if "grader" in statement.uses)
        return [s for s in asking if any(name in s.code.source for name in quoted)]

    def _note_identity(self, question: str) -> None:
        """Remember the student's id as it is now, if the question depends on it."""
        if self.questions[question].identity_variable:
            self._ids_at_looks.append(self._read_identity())

    def _read_identity(self) -> str:
        return identity_in(self.run.read(self._identity_variable))

    @cached_property
    def identity(self) -> str:
        """Of the ids that the notebook held, the one that its answers were computed with.

        If their scores fit none, it is the one that stood when the first of them was checked.
        """
        ids = [*dict.fromkeys(filter(None, self._ids_at_looks + self._ids_set))][:MAX_IDS]

        def answers_that_fit(identity: str) -> tuple[int, int]:
            fits = [judge.fits_identity(identity) for judge in self.judges.values()]
            return sum(at_any_look for at_any_look, _ in fits), sum(at_end for _, at_end in fits)

        if len(ids) > 1:
            return max(ids, key=answers_that_fit)
        return ids[0] if ids else ""

    def bindings(self, question: str) -> list[Statement]:
        """Return the statements that set the answer, in the notebook's order."""
        names = self.judges[question].names
        setting = {statement for name in names for statement in self.program.bindings(name)}
        return [statement for statement in self.needed_by(question) if statement in setting]

    def needed_by(self, question: str) -> tuple[Statement, ...]:
        """Return the statements that set the answer and all that it uses."""
        return self.program.needs(self.judges[question].names).statements

    def uses(self, names: Iterable[str]) -> Collection[str]:
        """Return the names that these depend on, themselves included."""
        return self.program.needs(names).names

    def own_functions(self, name: str) -> list[str]:
        """Return the source of a function, and then of the student's own helpers that it calls."""
        return self.program.own_functions(name, self.questions)

    def has_run_past_check(self, question: str) -> bool:
        """Return whether the lesson's code or another question's check ran after its first."""
        if not (positions := self.checked_at[question]):
            return False
        since = self.run.job.steps[positions[0] : self.run.position]
        others = (at for name, own in self.checked_at.items() if name != question for at in own)
        if any(at > positions[0] for at in others):
            return True
        return not all(self.program.is_own(step.statement) for step in since)

    def is_unchanged_since_check(self, question: str) -> bool:
        """Return whether nothing that the answer needs was set after its last check cell."""
        if not (positions := self.checked_at[question]):
            return False
        needed, later = set(self.needed_by(question)), self.run.job.steps[positions[-1] :]
        return not any(s.statement in needed or s.statement.binds_unknown_names for s in later)

    def may_need_whole_lesson(self, verdicts: Sequence[SavedVerdict]) -> bool:
        """Return whether an answer went wrong in a way that the student seems not to have seen.

        One of the lesson's cells that was skipped may then be the reason.
        """
        run, program = self.run, self.program
        # The statements that raised an error here, in cells whose saved output shows none.
        unseen = {
            statement
            for statement in run.troubles.keys() & run.seconds_of.keys() - run.stopped
            if statement.code.place not in program.cells_showing_errors
        }

        def is_lost_to_an_unseen_error(name: str) -> bool:
            needed, judge = self.needed_by(name) if unseen else (), self.judges[name]
            # What it needs reached a limit, which more of the lesson would only reach again.
            if unseen.isdisjoint(needed) or run.stopped.intersection(needed):
                return False
            return bool(judge.public_failure if judge.is_started else self.bindings(name))

        return any(
            judge.contradicted_pass(verdicts) or is_lost_to_an_unseen_error(name)
            for name, judge in self.judges.items()
            if not self.questions[name].has_own_run
        )

    def troubles_of(self, question: str) -> list[Trouble]:
        """Return the troubles of the statements that this answer may need, the likeliest first."""
        judge = self.judges[question]
        if (own := judge.own_troubles()) is not None:
            return own
        is_missing = not judge.is_started and not self.bindings(question)
        return self.run.troubles_affecting(judge.names, only_needed=is_missing)

    def job_for_whole_notebook(self, files: Mapping[str, bytes]) -> Job:
        """Close the run, and return the job of running every cell, with these files too."""
        job = self.run.job
        self.run.close()  # one child lives at a time. This run starts again if it is called
        return replace(job, files={**job.files, **files}, answers=(), suites=(), whole_lesson=True)


def run_in_public(
    job: Job,
    questions: Mapping[str, Automatic],
    folder: Path,
    verdicts: Sequence[SavedVerdict],
) -> PublicRun:
    """Run the notebook with the public checks. The caller must close the result's `run`.

    Skipping the lesson's cells is a shortcut. If it may have cost something, they are run too.
    """
    with ExitStack() as on_error:
        public = PublicRun(on_error.enter_context(Run(job)), questions, folder)
        if job.skipped and public.may_need_whole_lesson(verdicts):
            public.run.close()
            whole = on_error.enter_context(Run(replace(job, whole_lesson=True)))
            public = PublicRun(whole, questions, folder)
        on_error.pop_all()
    return public
