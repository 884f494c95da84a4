"""The checks, known mistakes and other right answers that an author adds to an exercise."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

from logitlab.authoring.claims import Claim
from logitlab.authoring.loading import errors_located_in
from logitlab.kit.kinds.base import Exercise, Variant
from logitlab.kit.plain_data import arguments
from logitlab.kit.suites.suite import Case
from logitlab.support.errors import UserError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

FEWEST_MISTAKES = 3  # below which `verify` advises more

Inputs = Mapping[str, Any]  # a check's arguments, by name
F = TypeVar("F", bound=Callable[..., object])
CheckFunction = Callable[..., Claim | Sequence[Claim]]


@dataclass(frozen=True)
class CheckSpec:
    """A function under `@exercise.check`, with its options."""

    function: CheckFunction
    points: float
    cases: "SearchStrategy[Inputs] | None" = None  # what inputs are drawn from
    count: int | None = None  # how many hidden inputs to draw
    public: int = 0  # how many public inputs to draw
    examples: Sequence[Inputs] = ()  # fixed inputs that are public
    always: Sequence[Inputs] = ()  # fixed inputs that are hidden
    shrink: bool = True  # whether a drawn input that fails may be simplified for the feedback

    @property
    def name(self) -> str:
        """The name of the check's function."""
        return self.function.__name__

    @property
    def title(self) -> str:
        """The first line of the check's docstring, or else its name."""
        return (inspect.getdoc(self.function) or "").partition("\n")[0] or self.name

    @property
    def advice(self) -> str:
        """The rest of the check's docstring, for a student who fails it."""
        return (inspect.getdoc(self.function) or "").partition("\n")[2].strip()

    def make_cases(self, answer: object, inputs: Inputs, *, shrinkable: bool = False) -> list[Case]:
        """Run the check on one set of inputs, and return a case for each of its claims.

        `answer` stands for the student's function or value. If `shrinkable`, and the check allows
        it, each case keeps the inputs, so that a failure can be simplified later.
        """
        stored = arguments.encode(dict(inputs)) if shrinkable and self.shrink else b""
        claims: Any = self.function(answer, **inputs)
        if not isinstance(claims, list | tuple) or not claims:  # an empty list is refused below
            claims = [claims]
        if not all(isinstance(claim, Claim) for claim in claims):
            raise UserError("A check must return a claim, such as `equal(f(x), reference(x))`.")
        return [claim.to_case(stored) for claim in claims]


@dataclass(frozen=True)
class MistakeSpec:
    """A function under `@exercise.mistake`, with its options."""

    function: Callable[..., object]
    raises: str  # a pattern for its error's message, if it ends in an error
    is_nearly_right: bool

    @property
    def id(self) -> str:
        """The name of the mistake's function."""
        return self.function.__name__

    @property
    def hint(self) -> str:
        """The mistake's docstring, for a student who makes it."""
        return inspect.getdoc(self.function) or ""


@dataclass(kw_only=True)
class CheckedExercise(Exercise):
    """What `Function` and `Value` share: checks, known mistakes and other right answers."""

    hints: Sequence[str] = ()
    seconds: float = 3  # the time limit
    checks: list[CheckSpec] = field(default_factory=list, init=False)
    mistakes: list[MistakeSpec] = field(default_factory=list, init=False)
    right_answers: list[Callable[..., object]] = field(default_factory=list, init=False)
    rests_on_data: ClassVar[bool] = True
    fewest_right_answers: ClassVar[int] = 2  # below which `verify` advises more

    @property
    def worth(self) -> float:
        """The sum of the checks' points."""
        return round(sum(check.points for check in self.checks), 6)

    @overload
    def mistake(self, function: F, /) -> F: ...
    @overload
    def mistake(self, /, *, raises: str = "", nearly_right: bool = False) -> Callable[[F], F]: ...
    def mistake(
        self, function: F | None = None, /, *, raises: str = "", nearly_right: bool = False
    ) -> F | Callable[[F], F]:
        """Decorate a wrong answer that is to be recognised.

        The function's name is the mistake's id, and its docstring the hint. If it ends in an error,
        `raises` is a pattern for the message. `verify` proves that a mistake that is `nearly_right`
        earns more than any that is not.
        """

        def register(wrong: F) -> F:
            self.mistakes.append(MistakeSpec(wrong, raises, nearly_right))
            return wrong

        return register(function) if function else register

    def right(self, function: F) -> F:
        """Decorate a right answer in another style. `verify` proves that it gets full marks."""
        self.right_answers.append(function)
        return function

    def _check_decorator(self, **settings: Any) -> Callable[[CheckFunction], CheckFunction]:
        """Return a decorator that adds a check with these fields of `CheckSpec`."""

        def register(function: CheckFunction) -> CheckFunction:
            self.checks.append(CheckSpec(function, **settings))
            return function

        return register

    def source_of(self, function: Callable[..., object], question: str, student_id: str) -> str:
        """Return a mistake or another right answer as code that a student might have typed."""
        raise NotImplementedError

    def variants(self, question: str, student_id: str) -> list[Variant]:
        """Return the other right answers and then the known mistakes, as a student's code."""

        def source(function: Callable[..., object]) -> str:
            with errors_located_in(function):
                return self.source_of(function, question, student_id)

        right = [Variant(question, f.__name__, True, source(f)) for f in self.right_answers]
        return right + [
            Variant(question, m.id, False, source(m.function), m.is_nearly_right)
            for m in self.mistakes
        ]

    def missing_aids(self, kind: Any) -> list[str]:
        """Return what `verify` should advise adding: more mistakes, or more right answers."""
        lacks = []
        if len(self.mistakes) < FEWEST_MISTAKES:
            lacks.append(f"{FEWEST_MISTAKES} known mistakes")
        if len(self.right_answers) < self.fewest_right_answers:
            lacks.append(f"{self.fewest_right_answers} other right answers")
        return lacks
