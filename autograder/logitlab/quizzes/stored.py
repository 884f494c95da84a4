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
        """In the order in which they are printed and typed in."""
        return [box for problem in self.problems for box in problem.boxes]

    def columns(self) -> Iterator[range]:
        """For each problem, the positions of its boxes among the sheet's."""
        start = 0
        for problem in self.problems:
            yield range(start, start := start + len(problem.boxes))


class Quiz(Struct, frozen=True, dict=True):
    """All the sheets of one quiz, with their keys and solutions."""

    name: str
    homework: list[str]
    pools: list[Pool]
    sittings: list[list[Sheet]]  # the first, and then each make-up
    format: int = FORMAT

    @cached_property
    def sheets(self) -> dict[int, Sheet]:
        """By number."""
        return {sheet.number: sheet for sitting in self.sittings for sheet in sitting}

    @cached_property
    def places(self) -> dict[str, Pool]:
        """The pool of each place, by the name that it has in grades.csv and course.toml."""
        pools = (pool for pool in self.pools for _ in range(pool.places))
        return {f"q{number}": pool for number, pool in enumerate(pools, start=1)}

    @cached_property
    def sources(self) -> dict[str, Source]:
        """By the name of the drill."""
        return {source.drill: source for pool in self.pools for source in pool.sources}

    @property
    def prefix(self) -> int:
        """The two digits that its sheets' numbers start with."""
        return prefix_of(self.sittings[0][0].number)

    @property
    def minutes(self) -> int:
        """The authors' estimate for one sheet. Each minute is worth a point."""
        return sum(pool.minutes for pool in self.places.values())

    @property
    def most_boxes(self) -> int:
        """On any sheet that can be drawn, and so the number of columns of answers."""
        counts = (sorted(source.boxes for source in p.sources)[-p.places :] for p in self.pools)
        return sum(map(sum, counts))

    def bank(self) -> Bank:
        """The places as a class's questions."""
        questions = [
            Question(name, pool.minutes, Place([s.drill for s in pool.sources]), [], "", "", [], "")
            for name, pool in self.places.items()
        ]
        return Bank(
            self.name, f"{self.name}: a quiz on {', '.join(self.homework)}", 0, questions, []
        )


def encode_quiz(quiz: Quiz) -> bytes:
    """The bytes of its stored file."""
    return json.encode(quiz)


def read_quiz(path: Path) -> Quiz:
    """The quiz that is stored in that file."""
    return read_stored(path, Quiz, FORMAT, "Restore it from a backup, or from a class's state/.")
