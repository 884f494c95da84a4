"""One exercise's checks with all their cases worked out, as stored in a bank or a handout."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from ..plain_data.values import Value


class Node(Struct, tag=True, array_like=True, frozen=True):
    """A part of a formula over the student's outputs."""


class Output(Node, frozen=True):
    call: int


class Known(Node, frozen=True):
    value: Value


class Arithmetic(Node, frozen=True):
    operator: Literal["+", "-", "*", "/"]
    left: "Term"
    right: "Term"


class Part(Node, frozen=True):
    whole: "Term"
    key: int | str


class Unordered(Node, frozen=True):
    names: "Term"


class Measured(Node, frozen=True):
    """A function of outputs, such as their mean. Its source holds no answer."""

    label: str
    function: str
    source: str
    terms: "list[Term]"


Term = Output | Known | Arithmetic | Part | Unordered | Measured
Relation = Literal["equal to", "at most", "at least", "different from", "one of"]


class Call(Struct, array_like=True, frozen=True):
    arguments: bytes  # empty where the answer is a variable, which is read instead of called
    form: str  # of the right output


class Use(Struct, array_like=True, frozen=True):
    """A call to another function, with each argument in brief: a text and a number."""

    function: str
    parameters: list[str]
    texts: list[str]
    totals: list[float]


class Case(Struct, array_like=True, frozen=True):
    """The claim `left relation right` about the outputs of a few calls."""

    calls: list[Call]
    left: Term
    relation: Relation
    right: Term
    rtol: list[float]  # one for all entries, or one for each
    atol: list[float]
    inputs: bytes = b""  # what the case was made from; empty if it is not to be shrunk
    uses: list[Use] = []  # the model answer's calls to earlier exercises and to its arguments


class Check(Struct, frozen=True):
    name: str
    title: str
    advice: str
    points: float
    public: list[Case]
    hidden: list[Case]


class Trace(Struct, frozen=True):
    """What a known mistake gives on each case of the first check that it fails."""

    check: int
    observed: list[Value]
    also: list[int] | None = None  # the later checks that it fails. Banks of format 1 do not say
    later: list[list[Value]] | None = None  # what it gives on each case of each of those


class Mistake(Struct, frozen=True):
    id: str
    hint: str
    raises: str  # a pattern for its error's message, if it ends in one
    public: Trace | None
    hidden: Trace | None


class Picture(Struct, frozen=True):
    """The target curve, to draw beside the student's."""

    label: str
    x: list[float]
    calls: list[bytes]
    target: list[float]


class Suite(Struct, tag=True, frozen=True):
    name: str
    parameters: list[str]
    checks: list[Check]
    mistakes: list[Mistake]
    seconds: float  # of CPU time, for all cases together
    forbidden: list[str] = []
    picture: Picture | None = None
    takes_pandas: bool = False

    @property
    def cases(self) -> list[Case]:
        return [case for check in self.checks for case in check.public + check.hidden]

    def public(self) -> Self:
        checks = [replace(c, hidden=[], advice=c.advice if c.public else "") for c in self.checks]
        mistakes = [replace(mistake, hidden=None) for mistake in self.mistakes if mistake.public]
        return replace(self, checks=checks, mistakes=mistakes)

    def slower(self, time_factor: float) -> Self:
        return replace(self, seconds=self.seconds * time_factor)
