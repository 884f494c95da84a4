"""The practice problems that a handout carries. They are data, so no drill's code travels."""

from pathlib import Path

from msgspec import Struct

from ..public import from_text
from .practice import Practice, Skill
from .problem import Problem
from .record import CannotPractise

FILE_NAME = "practice.cases"  # in the `labkit` folder
RECORD_NAME = ".drills.json"  # the learner's record, beside the notebook


class DrawnDrill(Struct, frozen=True):
    """Some of one drill's practice problems."""

    name: str
    title: str
    public: list[Problem]  # only problems for practice, never those for quizzes

    def problem(self, seed: int) -> Problem:
        """Return the stored problem that the seed picks."""
        return self.public[seed % len(self.public)]


class DrawnDrills(Struct, frozen=True):
    """The contents of a handout's `practice.cases`."""

    drills: list[DrawnDrill]


def handout_practice(kit: Path) -> Practice:
    """Return the practice of the handout whose `labkit` folder is `kit`."""
    if not (kit / FILE_NAME).is_file():
        raise CannotPractise("This handout has no drills.")
    drills = from_text((kit / FILE_NAME).read_bytes(), DrawnDrills).drills
    skills = [Skill(drill.name, drill.title, drill.problem) for drill in drills]
    return Practice(skills, kit.parent / RECORD_NAME)
