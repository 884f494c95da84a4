"""What a judge is given: the student's `Work`, and for a grade the `Key` and `SecondLooks`.

These are protocols, so that the kit need not import the grader that implements most of them.
"""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from ..calling.caller import Namespace, Workbench
from ..plain_data.values import MAX_ENTRIES, Value
from ..source.program import Program
from ..suites.suite import Check, Suite
from ..suites.trial import Attempt, Runner

if TYPE_CHECKING:
    from ..kinds import Automatic
    from ..running.run import Job
    from .judge import Judge


class Place(Protocol):
    """Where answers can be read and called: a kernel, or a saved notebook's run at one point."""

    def read(self, name: str, max_entries: int = MAX_ENTRIES) -> Value:
        """Return a variable as plain data, with the labels of any table in it."""

    def runner(self, suite: Suite) -> Workbench:
        """Return a runner that calls the suite's function, with a fresh time limit."""


class Work(Protocol):
    """One student's answers: a `LiveWork` in a kernel, or a `PublicRun` of a saved notebook."""

    @property
    def folder(self) -> Path:
        """The folder that holds the assignment's `data`."""

    @property
    def program(self) -> Program:
        """The notebook's code, or the statements that a kernel has run and not replaced."""

    @property
    def place(self) -> Place:
        """Where the answers can be read and called."""

    @property
    def identity(self) -> str:
        """The id that picked the student's own data, or ""."""

    def uses(self, names: Iterable[str]) -> Collection[str]:
        """Return the global names that these names depend on, themselves included."""

    def own_functions(self, name: str) -> list[str]:
        """Return the source of a function, and then of the student's own helpers that it calls."""

    def has_run_past_check(self, question: str) -> bool:
        """Return whether the handout's code or another check has run since its first check cell."""

    def is_unchanged_since_check(self, question: str) -> bool:
        """Return whether nothing that the answer needs was set after its last check cell."""


@runtime_checkable
class KernelWork(Protocol):
    """The extra member of a kernel's `Work`. `isinstance` tells whether a `Work` is one."""

    namespace: Namespace


@runtime_checkable
class SavedWork(Protocol):
    """The extra members of a saved notebook's `Work`."""

    questions: Mapping[str, "Automatic"]
    shared: dict[object, Any]  # a cache, for what one judge works out and others reuse

    def job_for_whole_notebook(self, files: Mapping[str, bytes]) -> "Job":
        """Return a job that runs every cell with these extra files, for a judge's own run."""


class KnownValue(NamedTuple):
    """The value that a known mistake gives, with that mistake's id and hint."""

    id: str
    hint: str
    value: Value


class RightValue(NamedTuple):
    """All that is needed to judge one student's computed answer."""

    value: Value
    tolerance: float | None
    checks: list[Check]  # the author's own, with their cases. Without any, values are compared
    mistakes: Callable[[], list[KnownValue]]  # slow, so only worked out for a wrong answer
    with_mistakes: Callable[[Suite, Mapping[str, Value]], Suite]  # records how they fail `checks`
    debrief: str  # what the author tells this student, whatever the score


class Key(Protocol):
    """What only the course's side knows: points, prompts and right values. A handout has none."""

    is_shown_early: bool  # whether students read the public failures before the rest

    @property
    def graders_files(self) -> Mapping[str, bytes]:
        """The files that lie beside the notebook while otter's hidden tests run, by path."""

    def points(self, question: str) -> float:
        """Return the question's points, as they are before course.toml changes them."""

    def prompt(self, question: str) -> str:
        """Return the question's text, in Markdown."""

    def shrink_case(self, suite: Suite, check: int, attempt: Attempt, runner: Runner) -> Attempt:
        """Return a smaller case on which the function still fails the check at that index."""

    def right_value(self, question: str, student_id: str) -> RightValue:
        """Return the right answer to a value question, for the student with this id."""


class SecondLooks(Protocol):
    """Ways to run the student's code again, for an answer that has lost points.

    `replaced` names the earlier questions whose model answers stand in for the student's.
    """

    def at_check_cells(self, question: str, passed_there: bool) -> Generator[Place, None, None]:
        """Yield the notebook as it is at each of the question's check cells.

        `passed_there` says that the public cases passed at one, but may not at the end.
        """

    def with_models(self, question: str, replaced: Collection[str]) -> Generator[Place, None, None]:
        """Yield the notebook at those check cells and at its end, with the model answers."""

    def judge_with_models(self, question: str, replaced: Collection[str]) -> "Judge | None":
        """Return a variable's judge, after its looks at a run with the model answers."""


class Prerequisites(NamedTuple):
    """The earlier questions that an answer uses, and for which a model answer can stand in."""

    wrong: list[str]  # those that did not pass as the student wrote them
    right: list[str]
