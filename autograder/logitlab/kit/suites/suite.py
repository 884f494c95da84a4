"""One exercise's checks with all their cases worked out, as stored in a bank or a handout."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from ..plain_data.values import Value, without_numpy_types


class Node(Struct, tag=True, array_like=True, frozen=True):
    """A part of a formula over the student's outputs."""


class Output(Node, frozen=True):
    """What one of the case's calls returned."""

    call: int  # its position among the case's calls


class Known(Node, frozen=True):
    """A value that was worked out when the bank was built."""

    value: Value


class Arithmetic(Node, frozen=True):
    """The sum, difference, product or quotient of two terms."""

    operator: Literal["+", "-", "*", "/"]
    left: "Term"
    right: "Term"


class Part(Node, frozen=True):
    """One entry of a term: `whole[key]`."""

    whole: "Term"
    key: int | str


class Unordered(Node, frozen=True):
    """A list of names whose order does not matter."""

    names: "Term"


class Measured(Node, frozen=True):
    """A function of outputs, such as their mean. Its source holds no answer."""

    label: str  # how a message writes it, with {} for each term
    function: str  # the name that `source` defines
    source: str
    terms: "list[Term]"


Term = Output | Known | Arithmetic | Part | Unordered | Measured
Relation = Literal["equal to", "at most", "at least", "different from", "one of"]


class Call(Struct, array_like=True, frozen=True):
    """One call that a case makes to the student's function."""

    arguments: bytes  # empty where the answer is a variable, which is read instead of called
    form: str  # of the right output

    def __post_init__(self) -> None:
        if "np." in self.form:  # in a dict's keys, which `Record` spells without it
            force_setattr(self, "form", without_numpy_types(self.form))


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
    """One property of a right answer, with its points and the cases that test it."""

    name: str
    title: str  # what a right answer does
    advice: str  # shown when it fails on its values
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
    """A known wrong answer, with what it gives on the cases, by which it is recognised."""

    id: str
    hint: str
    raises: str  # a pattern for its error's message, if it ends in one
    public: Trace | None  # on the public cases alone. None if it passes them
    hidden: Trace | None  # on all cases. None if it passes them, and in a handout


class Picture(Struct, frozen=True):
    """The target curve, to draw beside the student's."""

    label: str
    x: list[float]
    calls: list[bytes]
    target: list[float]


class Suite(Struct, tag=True, frozen=True):
    """One function's checks, with their cases, its known mistakes and its limits."""

    name: str
    parameters: list[str]
    checks: list[Check]
    mistakes: list[Mistake]
    seconds: float  # of CPU time, for all cases together
    forbidden: list[str] = []  # banned routines, each as "module:attribute"
    picture: Picture | None = None
    takes_pandas: bool = False

    @property
    def cases(self) -> list[Case]:
        """The cases of all its checks, public and hidden."""
        return [case for check in self.checks for case in check.public + check.hidden]

    def public(self) -> Self:
        """Return the part that a handout may hold: nothing from the hidden cases."""
        checks = [replace(c, hidden=[], advice=c.advice if c.public else "") for c in self.checks]
        mistakes = [replace(mistake, hidden=None) for mistake in self.mistakes if mistake.public]
        return replace(self, checks=checks, mistakes=mistakes)

    def slower(self, time_factor: float) -> Self:
        """Return a copy whose time limit is multiplied by `time_factor`."""
        return replace(self, seconds=self.seconds * time_factor)
