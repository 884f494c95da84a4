"""`Function`: a question that asks for a function, as its author writes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from logitlab.authoring.checks import CheckedExercise, CheckFunction, Inputs
from logitlab.authoring.claims import Student
from logitlab.authoring.sources import standalone_source
from logitlab.kit.kinds.base import LessonView
from logitlab.kit.kinds.function import FunctionCases
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Curve:
    """A picture of the student's function beside the target, as one argument runs over `x`."""

    over: str  # the name of that argument
    x: Sequence[float]
    fixed: Inputs = field(default_factory=dict)  # the other arguments


@dataclass(kw_only=True)
class Function(CheckedExercise):
    """An exercise in which the student writes a function."""

    reference: Callable[..., object]  # a right answer, which gives the expected values
    forbidden: Sequence[str] = ()  # library routines that an answer may not call
    picture: Curve | None = None

    @property
    def student(self) -> Student:
        """The stand-in for the student's function, which each check gets as `f`."""
        return Student(self.reference)

    def check(
        self,
        *,
        points: float = 1,
        cases: "SearchStrategy[Inputs] | None" = None,
        count: int | None = None,
        examples: Sequence[Inputs] = (),
        public: int = 0,
        always: Sequence[Inputs] = (),
        shrink: bool = True,
    ) -> Callable[[CheckFunction], CheckFunction]:
        """Return a decorator that adds a check, which is worth `points`.

        Its public inputs, which the handout holds, are the `examples` and `public` draws from
        `cases`. Its hidden inputs are those in `always`, and `count` more draws. With `shrink`, a
        drawn input that fails is simplified for the feedback.
        """
        return self._check_decorator(
            points=points,
            cases=cases,
            count=count,
            examples=examples,
            public=public,
            always=always,
            shrink=shrink,
        )

    def stored(self, asked: LessonView) -> FunctionCases:
        """Return the function's cases and known mistakes, as a bank holds them."""
        return FunctionCases(**asdict(asked.draw_cases(self)))

    def model_code(
        self, asked: LessonView, lesson: Sequence[Code], given: Sequence[str]
    ) -> list[Code]:
        """Return the lesson's statements that define the model function and all that it uses."""
        return Program(lesson, given).needs([asked.name]).code

    def source_of(self, function: Callable[..., object], question: str, student_id: str) -> str:
        """Return the function as a script that defines it under the question's name."""
        return standalone_source(function, question)

    def missing_aids(self, kind: FunctionCases) -> list[str]:
        """Return what `verify` should advise adding, such as examples or hidden cases."""
        lacks = super().missing_aids(kind)
        if not kind.checks[0].public:
            lacks.append("`examples` on its first check, for the handout to try")
        if not any(check.hidden for check in kind.checks):
            lacks.append("hidden `cases`")
        if any(c.title == c.name for c in kind.checks) or not all(m.hint for m in kind.mistakes):
            lacks.append("a docstring on each check and mistake")
        return lacks
