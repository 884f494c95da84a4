"""The base classes of a kind of question: the author's `Exercise`, and the stored `Kind`.

`__init__.py` says how they fit together. A subclass must write each method that raises
`NotImplementedError` here. All the others have defaults.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from msgspec import Struct

from ..judging.judge import Judge
from ..judging.work import Work
from ..plain_data.values import Value
from ..source.statements import Code
from ..suites.headlines import headline
from ..suites.suite import Suite
from ..suites.verdict import Failure

IDENTITY_VARIABLE = "student_id"  # holds the id, in a lesson that gives each student their own data
SAMPLE_ID = "student-017"  # used where an answer differs by id, and any id will do


class SolutionNote(NamedTuple):
    """A line that self-study shows below a model answer."""

    text: str
    is_right: bool | None = None  # if it is about an option of a choice


class Kind(Struct, frozen=True):
    """A question as a bank stores it: plain data, with none of the author's objects.

    Declare a subclass as `class Name(Kind, tag="Name", frozen=True)`. Banks hold the tag and the
    names of the fields, so never change them, and give any new field a default.
    """

    @property
    def function_suite(self) -> Suite | None:
        """The suite of cases that the answer is called with, or None if it is not a function."""
        return None

    def terms(self) -> str:
        """Return the conditions that the handout states beside the points, such as a time limit."""
        return ""

    def solution_notes(self) -> list[SolutionNote]:
        """Return the lines that self-study shows below the model answer."""
        return []

    def slower(self, time_factor: float) -> Self:
        """Return a copy whose time limits are multiplied by `time_factor`."""
        return self


class Automatic(Kind, frozen=True):
    """A kind that is judged without a person. A subclass must write `public` and `judge`."""

    # Whether later cells use the answer, so that a self-study script stops until it is written.
    is_built_on: ClassVar[bool] = True
    # Whether the public check only reads variables, and so runs none of the student's code.
    is_read_only: ClassVar[bool] = False
    # Whether the answer's code is worth showing to people. False for a typed letter.
    has_code_to_show: ClassVar[bool] = True
    # Whether its judge starts its own run of the notebook. Even an untouched one is then judged.
    has_own_run: ClassVar[bool] = False
    # The libraries that judging it needs besides the kit's own, as pip names them.
    requirements: ClassVar[tuple[str, ...]] = ()

    def public(self) -> Self:
        """Return the copy that goes into a handout. It must not hold or reveal the answer."""
        raise NotImplementedError

    def for_author(self) -> Self:
        """Return a copy whose failures hide nothing, for `logitlab verify` to show the author."""
        return self

    def judge(self, question: str, work: Work) -> Judge:
        """Return a new judge for one student's answer to the question of this name.

        In a handout this is called on the `public` copy, so the public check cannot use the answer.
        """
        raise NotImplementedError

    def answer_names(self, question: str) -> Sequence[str]:
        """Return the names of the functions or variables that hold the answer."""
        return [question]

    @property
    def identity_variable(self) -> str:
        """The variable that holds the student's id, or "" if all have the same right answer."""
        return ""

    @property
    def statement_seconds(self) -> float:
        """The seconds that one statement may need to compute the answer. 0 for the usual limit."""
        return 0

    @property
    def may_pass_unanswered(self) -> bool:
        """Whether its checks may be weak enough to pass on an untouched handout.

        For any other kind, `logitlab release` takes such a pass to mean that the answer has leaked.
        """
        return False

    def headline(self, failure: Failure, student_id: str) -> str:
        """Return the words that follow the question's name when its answer fails."""
        return headline(failure.claim)

    def why_right(self) -> list[str]:
        """Return the lines that self-study shows below an answer that passes."""
        return []


class BadQuestion(Exception):
    """Raised for an author's mistake in a question. Its message says how to mend it."""


class LessonView(Protocol):
    """What `Exercise.stored` may ask about its question, while the lesson's bank is built."""

    @property
    def name(self) -> str:
        """The question's name."""

    @property
    def prompt(self) -> str:
        """The question's text, in Markdown."""

    @property
    def model_answer(self) -> str:
        """The source of the question's solution cells."""

    @property
    def code(self) -> list[Code]:
        """The solved lesson's cells, as far as the end of this question."""

    def solved(self, names: Sequence[str], student_id: str) -> Value:
        """Run `code` for this student, and return the named variable. Several give a `Record`."""

    def solved_with_other_luck(self, names: Sequence[str]) -> Value | None:
        """Return what `solved` gives if unseeded random draws and ties fall another way.

        Return None if the code seems to have neither.
        """

    def is_set_again(self, names: Sequence[str]) -> bool:
        """Return whether the rest of the solved lesson gives these variables other values."""

    def draw_cases(self, exercise: Any) -> Suite:
        """Return the suite of cases for an exercise that is a `Function`."""


@dataclass(frozen=True)
class Variant:
    """The code of a known mistake, or of another right answer, to one question."""

    question: str
    id: str
    is_right: bool
    source: str  # defines the answer's names
    is_nearly_right: bool = False  # a mistake that must earn more than any of the plain ones


class Exercise:
    """A question as its author writes it. A checks file sets `exercise` to one.

    A subclass must have `hints`, `worth` and `stored`.
    """

    hints: Sequence[str]  # self-study gives them one at a time, in this order
    # Whether a change of the assignment's data can change the right answer.
    rests_on_data: ClassVar[bool] = False

    @property
    def worth(self) -> float:
        """The points that a right answer earns."""
        raise NotImplementedError

    @property
    def takes_answer_from_lesson(self) -> bool:
        """Whether the right answer is whatever the solved lesson gives."""
        return False

    def stored(self, asked: LessonView) -> Kind:
        """Return the `Kind` that the bank stores. Raise `BadQuestion` for an author's mistake."""
        raise NotImplementedError

    def model_code(
        self, asked: LessonView, lesson: Sequence[Code], given: Sequence[str]
    ) -> list[Code]:
        """Return code that defines the model answer by itself, or [] if there is none.

        The grader runs it in place of a wrong answer, so that later answers which use this one do
        not lose points for the same fault. `lesson` has all the solved cells, and `given` the
        statements that students get.
        """
        return []

    def variants(self, question: str, student_id: str) -> list[Variant]:
        """Return the known mistakes and the other right answers, written as a student's code."""
        return []

    def missing_aids(self, kind: Any) -> list[str]:
        """Return the teaching aids that the author has left out, for `logitlab verify` to list.

        Each is a phrase, such as "an explanation of each option". Hints are looked for elsewhere.
        `kind` is what `stored` returned.
        """
        return []
