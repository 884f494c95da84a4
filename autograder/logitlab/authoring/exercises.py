"""The four kinds of question. Each checks file defines one of them, as `exercise`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from logitlab.authoring.claims import Claim, Returned, Student
from logitlab.errors import UserError
from logitlab.kit import arguments
from logitlab.kit.suite import Case

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Inputs = Mapping[str, Any]
F = TypeVar("F", bound=Callable[..., object])
Statement = Callable[..., Claim | Sequence[Claim]]


@dataclass(frozen=True)
class CheckSpec:
    statement: Statement
    points: float
    cases: "SearchStrategy[Inputs] | None" = None
    count: int = 0
    public: int = 0
    examples: Sequence[Inputs] = ()
    always: Sequence[Inputs] = ()
    shrink: bool = True

    @property
    def name(self) -> str:
        return self.statement.__name__

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.statement) or "").partition("\n")[0]

    @property
    def advice(self) -> str:
        return (inspect.getdoc(self.statement) or "").partition("\n")[2].strip()

    def work_out(self, answer: object, inputs: Inputs, *, shrinkable: bool = False) -> list[Case]:
        stored = arguments.encode(dict(inputs)) if shrinkable and self.shrink else b""
        claims = self.statement(answer, **inputs)
        return [c.to_case(stored) for c in ([claims] if isinstance(claims, Claim) else claims)]


@dataclass(frozen=True)
class MistakeSpec:
    function: Callable[..., object]
    raises: str

    @property
    def id(self) -> str:
        return self.function.__name__

    @property
    def hint(self) -> str:
        return inspect.getdoc(self.function) or ""


@dataclass(frozen=True)
class Curve:
    """A picture of the student's function beside the target, as one argument runs over `x`."""

    over: str
    x: Sequence[float]
    fixed: Inputs = field(default_factory=dict)


@dataclass(kw_only=True)
class _Checked:
    reference: Callable[..., object]
    hints: Sequence[str]
    seconds: float = 3
    checks: list[CheckSpec] = field(default_factory=list, init=False)
    mistakes: list[MistakeSpec] = field(default_factory=list, init=False)
    right_answers: list[Callable[..., object]] = field(default_factory=list, init=False)

    @overload
    def mistake(self, function: F, /) -> F: ...
    @overload
    def mistake(self, /, *, raises: str) -> Callable[[F], F]: ...
    def mistake(self, function: F | None = None, /, *, raises: str = "") -> F | Callable[[F], F]:
        """A wrong answer to recognise. Its name is its id, and its docstring the hint."""

        def register(wrong: F) -> F:
            self.mistakes.append(MistakeSpec(wrong, raises))
            return wrong

        return register(function) if function else register

    def right(self, function: F) -> F:
        """A right answer in another style, which must keep full marks."""
        self.right_answers.append(function)
        return function

    def _register(self, **settings: Any) -> Callable[[Statement], Statement]:
        def register(statement: Statement) -> Statement:
            self.checks.append(CheckSpec(statement, **settings))
            return statement

        return register


@dataclass(kw_only=True)
class Function(_Checked):
    """The student writes a function."""

    forbidden: Sequence[str] = ()
    picture: Curve | None = None

    @property
    def student(self) -> Student:
        return Student(self.reference)

    def check(
        self,
        *,
        points: float,
        cases: "SearchStrategy[Inputs] | None" = None,
        count: int = 0,
        examples: Sequence[Inputs] = (),
        public: int = 0,
        always: Sequence[Inputs] = (),
        shrink: bool = True,
    ) -> Callable[[Statement], Statement]:
        """`examples` and `public` drawn cases are in the handout; `always` and `count` are not."""
        return self._register(
            points=points,
            cases=cases,
            count=count,
            examples=examples,
            public=public,
            always=always,
            shrink=shrink,
        )


@dataclass(kw_only=True)
class Personal(_Checked):
    """The student sets a variable. The reference, checks and mistakes take the student's id."""

    identity: str = "student_id"
    # Takes the answer, the id and the handout's folder, and says what is amiss, or "". It goes
    # into the handout, so it must not give the answer away.
    form_fault: Callable[[Any, str, Path], str] | None = None

    def answer_of(self, student_id: str) -> Returned:
        return Returned(b"", self.reference(student_id))

    def check(self, *, points: float) -> Callable[[Statement], Statement]:
        return self._register(points=points)


@dataclass(frozen=True, kw_only=True)
class Choice:
    """A concept question. A `key` that is a list makes it "choose all that apply"."""

    key: str | list[str]
    explanations: dict[str, str]
    hints: Sequence[str]
    points: float = 1


@dataclass(frozen=True, kw_only=True)
class Written:
    rubric: list[tuple[float, str]]
    hints: Sequence[str]


Exercise = Function | Personal | Choice | Written


def load_exercise(assignment: str, name: str) -> Exercise:
    module = f"logitlab.course.{assignment}.{name}"
    try:
        exercise: Exercise = import_module(module).exercise
    except ModuleNotFoundError as error:
        if not module.startswith(error.name or "?"):
            raise
        raise UserError(f"{name} has no checks: write course/{assignment}/{name}.py.") from error
    return exercise
