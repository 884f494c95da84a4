"""What a judge is given: the student's work, and for a grade the key and second looks."""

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
    """A kernel, or a run of a saved notebook, as it stands now."""

    def read(self, name: str, max_entries: int = MAX_ENTRIES) -> Value:
        """A variable, with the labels of any table in it."""

    def runner(self, suite: Suite) -> Workbench:
        """Calls a function, with the exercise's whole time."""


class Work(Protocol):
    """One student's answers."""

    @property
    def folder(self) -> Path:
        """It holds the assignment's `data`."""

    @property
    def program(self) -> Program:
        """The notebook's cells, or the statements that are in force in a kernel."""

    @property
    def place(self) -> Place:
        """Where the answers can be read and called."""

    @property
    def identity(self) -> str:
        """The id that picked the student's own data, or ""."""

    def uses(self, names: Iterable[str]) -> Collection[str]:
        """The names that these depend on."""

    def own_functions(self, name: str) -> list[str]:
        """The source of a function, and then of the student's own helpers that it calls."""

    def has_moved_on(self, question: str) -> bool:
        """Whether the lesson's own cells, or another check cell, have come since its check."""

    def is_unchanged_since_check(self, question: str) -> bool:
        """Whether nothing that the answer needs was set after its last check cell."""


@runtime_checkable
class KernelWork(Protocol):
    """What the `Work` of a student's kernel has besides."""

    namespace: Namespace


@runtime_checkable
class SavedWork(Protocol):
    """What the `Work` of a saved notebook has besides."""

    questions: Mapping[str, "Automatic"]
    shared: dict[object, Any]  # what one judge works out for several

    def job_alone(self, files: Mapping[str, bytes]) -> "Job":
        """The job of running every cell as it stands, with these files too."""


class KnownValue(NamedTuple):
    """What a known mistake gives for a computed answer."""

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
    debrief: str


class Key(Protocol):
    """What only the course's side knows. A handout has none."""

    is_shown_early: bool  # whether students read the public failures before the rest

    @property
    def graders_files(self) -> Mapping[str, bytes]:
        """What lies beside the notebook while hidden tests run."""

    def points(self, question: str) -> float:
        """What it is worth before course.toml."""

    def prompt(self, question: str) -> str:
        """Its text, in Markdown."""

    def shrunk(self, suite: Suite, check: int, attempt: Attempt, runner: Runner) -> Attempt:
        """A smaller case on which the function still fails that check."""

    def right_value(self, question: str, student_id: str) -> RightValue:
        """A computed answer as it is for that student."""


class SecondLooks(Protocol):
    """Other ways to reach an answer that has lost points."""

    def at_check_cells(self, question: str, passed_there: bool) -> Generator[Place, None, None]:
        """The notebook as it was at each of the question's check cells."""

    def with_models(self, question: str, replaced: Collection[str]) -> Generator[Place, None, None]:
        """The check cells and the end, with model answers in place of the `replaced`."""

    def judge_with_models(self, question: str, replaced: Collection[str]) -> "Judge | None":
        """The question's judge on a run in which model answers stand in for the `replaced`."""


class Prerequisites(NamedTuple):
    """The earlier questions that an answer uses, and for which a model answer can stand in."""

    wrong: list[str]
    right: list[str]
