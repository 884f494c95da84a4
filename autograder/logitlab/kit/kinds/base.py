"""What every kind of question has: the author's `Exercise`, and the `Kind` that a bank stores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from msgspec import Struct

from ..judging.judge import Judge
from ..judging.work import Work
from ..plain_data.values import Value
from ..source.statements import Code
from ..suites.headlines import headline
from ..suites.suite import Suite
from ..suites.verdict import Failure

IDENTITY_VARIABLE = "student_id"  # of a lesson that gives each student data of their own
SAMPLE_ID = "student-017"  # for an answer that differs by id, where any student will do


class Kind(Struct, frozen=True):
    """A question as a bank stores it. Give a subclass a `tag`, and never change that."""

    @property
    def called(self) -> Suite | None:
        """The cases that the answer is called with, if it is a function."""
        return None

    def terms(self) -> str:
        """What the handout says beside the points, such as a time limit."""
        return ""

    def solution_notes(self) -> list[str]:
        """What self-study shows below the model answer."""
        return []

    def slower(self, time_factor: float) -> Self:
        """The same with its time limits multiplied."""
        return self


class Automatic(Kind, frozen=True):
    """A kind that is judged without a person."""

    # Whether the lesson goes on to use the answer, and so a script must stop until it is written.
    is_built_on: ClassVar[bool] = True
    # Whether the public check only reads variables, and so runs none of the student's code.
    is_read_only: ClassVar[bool] = False
    # Whether there is more to the answer than a letter, for people to read or compare.
    has_code_to_show: ClassVar[bool] = True
    # Whether its judge runs the notebook for itself, so that even an untouched one must be judged.
    runs_alone: ClassVar[bool] = False
    # The libraries that judging it needs, beside the kit's own.
    requirements: ClassVar[tuple[str, ...]] = ()

    def public(self) -> Self:
        """What a handout may hold of it."""
        raise NotImplementedError

    def for_author(self) -> Self:
        """The same, but its failures keep nothing secret."""
        return self

    def judge(self, question: str, work: Work) -> Judge:
        """A new judge for one student's answer."""
        raise NotImplementedError

    def answer_names(self, question: str) -> Sequence[str]:
        """The functions or variables that hold the answer."""
        return [question]

    @property
    def identity_variable(self) -> str:
        """The one that picks the student's own data, or "" if all have the same answer."""
        return ""

    @property
    def statement_seconds(self) -> float:
        """The time that one statement of the notebook may need to compute the answer."""
        return 0

    @property
    def may_pass_unanswered(self) -> bool:
        """Whether a handout that passes it untouched may still be free of the answer."""
        return False

    def headline(self, failure: Failure, student_id: str) -> str:
        """What is said of a failed answer, after its name."""
        return headline(failure.claim)

    def why_right(self) -> list[str]:
        """What self-study adds to a tick."""
        return []


class BadQuestion(Exception):
    """An author's slip. Its message says how to mend it."""


class Asked(Protocol):
    """One question of the lesson that is being built."""

    @property
    def name(self) -> str: ...

    @property
    def prompt(self) -> str: ...

    @property
    def model_answer(self) -> str: ...

    @property
    def code(self) -> list[Code]:
        """The solved lesson's cells, as far as the end of this question."""

    def solved(self, names: Sequence[str], student_id: str) -> Value:
        """What those cells set. Several names give a `Record`."""

    def solved_with_other_luck(self, names: Sequence[str]) -> Value | None:
        """The same with other unseeded draws and other ties. None if it has neither."""

    def is_set_again(self, names: Sequence[str]) -> bool:
        """Whether the solved lesson ends with other values under these names."""

    def drawn(self, exercise: Any) -> Suite:
        """The cases of a `Function`."""


@dataclass(frozen=True)
class Variant:
    """A known mistake, or another right answer, to one question."""

    question: str
    id: str
    is_right: bool
    source: str  # defines the answer's names
    is_nearly_right: bool = False


class Exercise:
    """A question as its author writes it. A checks file sets `exercise` to one."""

    hints: Sequence[str]
    # Whether a change of the assignment's data can change the right answer.
    rests_on_data: ClassVar[bool] = False

    @property
    def worth(self) -> float:
        """Its points."""
        raise NotImplementedError

    @property
    def takes_answer_from_lesson(self) -> bool:
        """Whether the right answer is whatever the solved lesson gives."""
        return False

    def stored(self, asked: Asked) -> Kind:
        """The form that a bank holds."""
        raise NotImplementedError

    def model_code(self, asked: Asked, lesson: Sequence[Code], given: Sequence[str]) -> list[Code]:
        """Code that makes the model answer by itself, if that can stand in for a student's.

        `lesson` has all the solved cells, and `given` the statements that students get.
        """
        return []

    def variants(self, question: str, student_id: str) -> list[Variant]:
        """Its known mistakes and other right answers, as a student's code."""
        return []

    def lacks(self, kind: Any) -> list[str]:
        """What it would teach more with, besides a hint. `kind` is its stored form."""
        return []
