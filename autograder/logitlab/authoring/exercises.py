"""The kinds of question, as an author writes them. A checks file sets `exercise` to one.

Each has `hints` and `worth`, its points. `stored` returns the form that a bank holds. `Function`
has no such method, because its cases have to be drawn: see build/cases.py.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from logitlab.authoring.claims import Claim, Quantity, Returned, Student, close
from logitlab.authoring.sources import standalone_source
from logitlab.errors import UserError
from logitlab.kit import arguments
from logitlab.kit.kinds import Options, Rubric, Variable
from logitlab.kit.suite import Case, Check, Known, Suite
from logitlab.kit.values import plain

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SAMPLE_ID = "student-017"

Inputs = Mapping[str, Any]
F = TypeVar("F", bound=Callable[..., object])
CheckFunction = Callable[..., Claim | Sequence[Claim]]


@dataclass(frozen=True)
class CheckSpec:
    """A function under `@exercise.check`, with its options."""

    function: CheckFunction
    points: float
    cases: "SearchStrategy[Inputs] | None" = None
    count: int | None = None
    public: int = 0
    examples: Sequence[Inputs] = ()
    always: Sequence[Inputs] = ()
    shrink: bool = True

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0] or self.name

    @property
    def advice(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[2].strip()

    def work_out(self, answer: object, inputs: Inputs, *, shrinkable: bool = False) -> list[Case]:
        """Runs the check on one set of inputs, and returns a case for each of its claims."""
        stored = arguments.encode(dict(inputs)) if shrinkable and self.shrink else b""
        claims: Any = self.function(answer, **inputs)
        claims = claims if isinstance(claims, list | tuple) and claims else [claims]
        if not all(isinstance(claim, Claim) for claim in claims):
            raise UserError("A check must return a claim, such as `equal(f(x), reference(x))`.")
        return [claim.to_case(stored) for claim in claims]


@dataclass(frozen=True)
class MistakeSpec:
    """A function under `@exercise.mistake`, with its options."""

    function: Callable[..., object]
    raises: str
    is_nearly_right: bool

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
    """What `Function` and `Personal` share: a reference, checks, and wrong and right answers."""

    reference: Callable[..., object]
    hints: Sequence[str] = ()
    seconds: float = 3
    checks: list[CheckSpec] = field(default_factory=list, init=False)
    mistakes: list[MistakeSpec] = field(default_factory=list, init=False)
    right_answers: list[Callable[..., object]] = field(default_factory=list, init=False)

    @property
    def worth(self) -> float:
        return round(sum(check.points for check in self.checks), 6)

    @overload
    def mistake(self, function: F, /) -> F: ...
    @overload
    def mistake(self, /, *, raises: str = "", nearly_right: bool = False) -> Callable[[F], F]: ...
    def mistake(
        self, function: F | None = None, /, *, raises: str = "", nearly_right: bool = False
    ) -> F | Callable[[F], F]:
        """A wrong answer to recognise. Its name is its id, and its docstring the hint.

        `verify` proves that one that is `nearly_right` earns more than any that is not.
        """

        def register(wrong: F) -> F:
            self.mistakes.append(MistakeSpec(wrong, raises, nearly_right))
            return wrong

        return register(function) if function else register

    def right(self, function: F) -> F:
        """A right answer in another style, which must keep full marks."""
        self.right_answers.append(function)
        return function

    def _register(self, **settings: Any) -> Callable[[CheckFunction], CheckFunction]:
        def register(function: CheckFunction) -> CheckFunction:
            self.checks.append(CheckSpec(function, **settings))
            return function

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
        points: float = 1,
        cases: "SearchStrategy[Inputs] | None" = None,
        count: int | None = None,
        examples: Sequence[Inputs] = (),
        public: int = 0,
        always: Sequence[Inputs] = (),
        shrink: bool = True,
    ) -> Callable[[CheckFunction], CheckFunction]:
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

    # The lesson's variable that holds the id, or "" if all students have the same answer.
    identity: str = field(default="student_id", init=False)
    # Takes the answer, the id and the handout's folder, and says what is amiss, or "". It goes
    # into the handout, so it must not give the answer away.
    form_fault: Callable[[Any, str, Path], str] | None = None
    # Takes the id, and says what the student may learn only with their grade.
    debrief: Callable[[str], str] | None = None

    def value_of(self, function: Callable[..., object], student_id: str) -> object:
        """What the reference, a mistake or another right answer gives for that student."""
        return function(student_id)

    def answer_of(self, student_id: str) -> Returned:
        return Returned(None, self.value_of(self.reference, student_id))

    def check(self, *, points: float) -> Callable[[CheckFunction], CheckFunction]:
        return self._register(points=points)

    def stored(self, name: str, prompt: str) -> Variable:
        names = [check.name for check in self.checks]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise UserError(f"Two checks are named {repeated[0]}. Give each a name of its own.")
        # A claim that is always true, so that in public only the answer's form is checked.
        zero = Known(plain(0))
        has_form = Case([self.answer_of(SAMPLE_ID).call], zero, "equal to", zero, [0.0], [0.0])
        checks = [Check("form", "has the form asked for", "", 0.0, [has_form], [])]
        checks += [Check(c.name, c.title, c.advice, float(c.points), [], []) for c in self.checks]
        form = standalone_source(self.form_fault, "form_fault") if self.form_fault else ""
        suite = Suite(name, [], checks, [], float(self.seconds))
        return Variable(suite, self.identity, form)


class Number(Personal):
    """The student sets a variable to one number, which must be within `tolerance` of `answer`.

    `answer` is a number, a function without arguments, or a function of the student's id.
    """

    def __init__(
        self,
        *,
        answer: float | Callable[..., float],
        tolerance: float,
        points: float = 1,
        hints: Sequence[str] = (),
        seconds: float = 3,
    ) -> None:
        reference = answer if callable(answer) else lambda: answer
        super().__init__(reference=reference, hints=hints, seconds=seconds)
        if not inspect.signature(reference).parameters:
            self.identity = ""

        @self.check(points=points)
        def value(yours: Quantity, student_id: str) -> Claim:
            """has the right value"""
            return close(yours, self.value_of(reference, student_id), rtol=1e-12, atol=tolerance)

    def value_of(self, function: Callable[..., Any], student_id: str) -> float:
        takes_id = inspect.signature(function).parameters
        return float(function(student_id) if takes_id else function())


@dataclass(frozen=True, kw_only=True)
class Choice:
    """A concept question. A `key` that is a list makes it "choose all that apply"."""

    key: str | list[str]
    explanations: dict[str, str] = field(default_factory=dict)
    hints: Sequence[str] = ()
    points: float = 1

    @property
    def worth(self) -> float:
        return self.points

    def stored(self, name: str, prompt: str) -> Options:
        offered = list(options_in(prompt))
        key = sorted(letter.lower() for letter in self.key)
        explained = {letter.lower(): text for letter, text in self.explanations.items()}
        if not key or not {*key, *explained} <= {*offered}:
            raise UserError(
                f"The key and explanations name {sorted({*key, *explained})}, but the lesson "
                f"offers {offered}. It must list each option as `- **a.** text`."
            )
        is_several = not isinstance(self.key, str) or len(key) > 1
        return Options(key, is_several, dict.fromkeys(offered, "") | explained)


def options_in(prompt: str) -> dict[str, str]:
    """Each option's text, from a Markdown list of the form `- **a.** text`."""
    items = re.findall(r"^- \*\*(\w)\.\*\*(.*(?:\n .*)*)", prompt, re.MULTILINE)
    return {letter.lower(): " ".join(text.replace("$", "").split()) for letter, text in items}


@dataclass(frozen=True, kw_only=True)
class Written:
    """A question that a person marks. `rubric` holds (points, criterion) pairs."""

    rubric: list[tuple[float, str]]
    hints: Sequence[str] = ()

    @property
    def worth(self) -> float:
        return sum(points for points, _ in self.rubric)

    def stored(self, name: str, prompt: str) -> Rubric:
        criteria = [(float(points), str(criterion)) for points, criterion in self.rubric]
        if self.worth <= 0:
            raise UserError("A rubric needs at least one (points, criterion) pair with points.")
        return Rubric(criteria)


Exercise = Function | Personal | Choice | Written
