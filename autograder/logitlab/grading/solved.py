"""Run a solved lesson, to learn the answers that it gives."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from logitlab.assignment import paths
from logitlab.kit.environment.libraries import Libraries
from logitlab.kit.kinds.base import IDENTITY_VARIABLE
from logitlab.kit.plain_data.values import MAX_ENTRIES_OF_A_VARIABLE, Value
from logitlab.kit.running.processes import ChildSource
from logitlab.kit.running.run import STATEMENT_SECONDS, Job, Run
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code, split
from logitlab.kit.variables.scoring import join_variables
from logitlab.support.errors import UserError

TIME_FACTOR = 20  # the lesson and the reference get this many times the usual limits


def lesson_job(
    source: ChildSource, cells: Iterable[Code], folder: Path, libraries: Libraries
) -> Job:
    """Return the job of running all these cells, beside the data of the assignment's folder."""
    data, seconds = paths.given_files(folder), STATEMENT_SECONDS * TIME_FACTOR
    return Job(source, Program(cells), data, (), (), seconds, libraries.modules, whole_lesson=True)


def with_identity(cells: Iterable[Code], expression: str) -> list[Code]:
    """Return the cells, with the student's id set to that expression wherever they set it."""
    changed = []
    for cell in cells:
        if not any(IDENTITY_VARIABLE in statement.binds for statement in split(cell)):
            changed.append(cell)
            continue
        for statement in split(cell):
            changed.append(statement.code)
            if IDENTITY_VARIABLE in statement.binds:
                changed.append(Code(cell.place, f"{IDENTITY_VARIABLE} = {expression}"))
    return changed


class SolvedLesson:
    """Runs a solved lesson's cells. Asked for later cells, it goes on from where it stands."""

    def __init__(self, source: ChildSource, folder: Path, libraries: Libraries) -> None:
        self.source, self.folder, self.libraries = source, folder, libraries
        self._run: Run | None = None

    def values(
        self, cells: Sequence[Code], count: int, names: Sequence[str], student_id: str
    ) -> Value:
        """Return what the first `count` cells set under these names, for a student with this id.

        Raises `UserError` if the lesson fails.
        """
        whole = with_identity(cells, repr(student_id))
        start = with_identity(cells[:count], repr(student_id))
        job = lesson_job(self.source, whole, self.folder, self.libraries)
        position = len(Program(start).statements)
        run = self._run
        if not (run and run.position <= position and _code_of(run.job) == _code_of(job)):
            self.close()
            run = self._run = Run(job)
        run.go_to(position)
        require_no_trouble(run)
        return join_variables({name: run.read(name, MAX_ENTRIES_OF_A_VARIABLE) for name in names})

    def close(self) -> None:
        """End its child, so that the source can start another."""
        if self._run:
            self._run.close()


def _code_of(job: Job) -> list[Code]:
    return [step.statement.code for step in job.steps]


def require_no_trouble(run: Run) -> None:
    """Raise `UserError`, for the author, at a lesson's first trouble that is not on purpose."""
    for statement, trouble in run.troubles.items():
        if statement.code.place in run.job.program.cells_showing_errors:  # on purpose
            continue
        advice = ""
        if trouble.is_graders:
            advice = "\n    If it needs a library, add that to requirements.txt, beside lesson.py."
        raise UserError(f"the solved lesson.py fails at {trouble.message}{advice}")
