"""A question on a paper quiz. Each sheet has its own problem there, and no code is run."""

from msgspec import Struct

from ..drills.problem import Problem
from .base import Kind


class Place(Kind, tag="QuizPlace", frozen=True):
    """A quiz's question as a bank stores it. The problems themselves are kept with the quiz."""

    drills: list[str]  # that its problems are drawn from


class TypedBox(Struct, frozen=True):
    """What was typed for one box, and the verdict on it."""

    text: str
    state: str  # as in `BoxVerdict.state`
    earns: bool  # whether it gets points. A right conclusion gets none without its right number
    mistake: str = ""  # the name of the known mistake that it shows
    sentence: str = ""  # what the student is told of that mistake, in Markdown


class Answered(Struct, frozen=True):
    """The problem that one student had in a place, with their answers."""

    homework: str  # the assignment that the drill belongs to
    title: str  # of the drill
    problem: Problem
    boxes: list[TypedBox]
