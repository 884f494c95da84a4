"""A quiz as it was printed. Grading reads only this, and never the drills."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct, json

from logitlab.assignment.bank import Bank, Question
from logitlab.kit.drills.problem import Box, Problem
from logitlab.kit.kinds.quiz import Place
from logitlab.quizzes.numbering import prefix_of
from logitlab.quizzes.places import Pool, Source
from logitlab.support.versioned_json import read_stored

FORMAT = 1


class Sheet(Struct, frozen=True):
    """One student's page."""

    number: int
    problems: list[Problem]  # one for each place

    @property
    def boxes(self) -> list[Box]:
        """Return all its boxes, in the order in which they are printed and typed in."""
        return [box for problem in self.problems for box in problem.boxes]

    def columns(self) -> Iterator[range]:
        """Yield, for each problem, the positions of its boxes among all the sheet's boxes."""
        start = 0
        for problem in self.problems:
            end = start + len(problem.boxes)
            yield range(start, end)
            start = end


class Quiz(Struct, frozen=True, dict=True):
    """All the sheets of one quiz, with their keys and solutions."""

    name: str
    homework: list[str]
    pools: list[Pool]
    sittings: list[list[Sheet]]  # the first, and then each make-up
    format: int = FORMAT

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        """Return the sheets of all sittings, by number."""
        return {sheet.number: sheet for sitting in self.sittings for sheet in sitting}

    @cached_property
    def places(self) -> dict[str, Pool]:
        """Return the pool of each place, by its name in grades.csv and course.toml: q1, q2, ..."""
        pools = (pool for pool in self.pools for _ in range(pool.places))
        return {f"q{number}": pool for number, pool in enumerate(pools, start=1)}

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Return the facts about each of its drills, by the drill's name."""
        return {source.drill: source for pool in self.pools for source in pool.sources}

    @property
    def prefix(self) -> int:
        """Return the two digits that its sheets' numbers start with."""
        return prefix_of(self.sittings[0][0].number)

    @property
    def minutes(self) -> int:
        """Return the minutes that one sheet should take. Each minute is worth a point."""
        return sum(pool.minutes for pool in self.places.values())

    @property
    def most_boxes(self) -> int:
        """Return the most boxes that a sheet can have, which is the number of answer columns."""
        total = 0
        for pool in self.pools:
            boxes = sorted(source.boxes for source in pool.sources)
            total += sum(boxes[-pool.places :])
        return total

    def bank(self) -> Bank:
        """Return a bank with a question for each place, so that a class can grade the quiz."""
        questions = [
            Question(name, pool.minutes, Place([s.drill for s in pool.sources]), [], "", "", [], "")
            for name, pool in self.places.items()
        ]
        return Bank(
            self.name, f"{self.name}: a quiz on {', '.join(self.homework)}", 0, questions, []
        )


def encode_quiz(quiz: Quiz) -> bytes:
    """Return the quiz as the JSON that its folder stores."""
    return json.encode(quiz)


def read_quiz(path: Path) -> Quiz:
    """Read the quiz that is stored in this file."""
    return read_stored(path, Quiz, FORMAT, "Restore it from a backup, or from a class's state/.")
