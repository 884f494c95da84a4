"""Practice: pose a problem, judge the tries at it, and keep the record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .judging import Outcome, judge
from .problem import Problem
from .record import FORMAT, Attempt, CannotPractise, Record, read_record, write_record

MAX_TRIES = 2  # at one problem, before its solution is shown
_MAX_DRAWS = 300  # to find a problem that the learner has not had


@dataclass(frozen=True)
class Skill:
    """A drill's name and title, and a function that gives its problems, drawn or stored."""

    name: str  # such as "hw7/years_of_age"
    title: str
    problem: Callable[[int], Problem]  # from a seed


@dataclass(frozen=True)
class Posed:
    """A problem with its number and the learner's tries at it."""

    number: int
    problem: Problem
    attempt: Attempt


class Practice:
    """One learner's practice at some drills.

    Each step reads the record and writes it, so a notebook and a terminal can take turns.
    """

    def __init__(self, skills: Sequence[Skill], file: Path | None) -> None:
        """Keep the record in `file`, or without one for as long as this object lasts."""
        self.skills, self.file = {skill.name: skill for skill in skills}, file
        self._unsaved = Record(FORMAT)
        self._rng = Random()  # not the module's, which a student's notebook may have seeded

    def record(self) -> Record:
        """Return the record, freshly read from its file."""
        return read_record(self.file) if self.file else self._unsaved

    def pose(self, only: str = "") -> Posed:
        """Return the unfinished problem, or else a fresh one. `only` may name a drill or lesson."""
        drills = [name for name in self.skills if only in ("", name, *name.split("/"))]
        if not drills:
            known = ", ".join(name.split("/")[1] for name in self.skills)
            raise CannotPractise(f"There is no drill {only!r}. Choose from {known}.")
        record = self.record()
        for number in record.open_numbers(drills):
            if posed := self._redraw(record, number):
                return posed
        attempt, problem = self._draw_fresh(record, self.skills[record.next_drill(drills)])
        record.attempts.append(attempt)
        self._save(record)
        return Posed(len(record.attempts), problem, attempt)

    def look_up(self, number: int) -> Posed:
        """Return the problem that has this number, or raise `CannotPractise`."""
        return self._look_up_in(self.record(), number)

    def answer(self, number: int, typed: Sequence[str]) -> tuple[Posed, Outcome]:
        """Judge a try, and record it if it is new, fills every box, and the problem is open."""
        record = self.record()
        posed = self._look_up_in(record, number)
        attempt, outcome = posed.attempt, judge(posed.problem, typed)
        if outcome.is_complete and not attempt.is_over and list(typed) != attempt.last_typed:
            attempt.last_typed = list(typed)
            attempt.tries.append("right" if outcome.is_right else "wrong")
            attempt.mistakes += [v.mistake.name for v in outcome.verdicts if v.mistake]
            attempt.is_over = outcome.is_right or len(attempt.tries) >= MAX_TRIES
            self._save(record)
        return posed, outcome

    def give_up(self, number: int) -> Posed:
        """End the problem, so that its solution can be shown."""
        record = self.record()
        posed = self._look_up_in(record, number)
        if not posed.attempt.is_over:
            posed.attempt.tries.append("gave up")
            posed.attempt.is_over = True
            self._save(record)
        return posed

    def _draw_fresh(self, record: Record, skill: Skill) -> tuple[Attempt, Problem]:
        """Return a new attempt and its problem, which the learner has not had if one is found."""
        seen = {attempt.digest for attempt in record.attempts}
        for _ in range(_MAX_DRAWS):
            problem = skill.problem(seed := self._rng.getrandbits(32))
            if problem.digest not in seen:
                break
        last = record.attempts[-1] if record.attempts else None
        follows_a_miss = last is not None and last.drill == skill.name and last.is_missed
        is_after_solution = follows_a_miss or problem.digest in seen
        return Attempt(skill.name, seed, problem.digest, is_after_solution), problem

    def _look_up_in(self, record: Record, number: int) -> Posed:
        if not 1 <= number <= len(record.attempts) or not (posed := self._redraw(record, number)):
            raise CannotPractise(f"There is no problem {number} here. Ask for a problem first.")
        return posed

    def _redraw(self, record: Record, number: int) -> Posed | None:
        """Draw a recorded problem again. Return None if its drill is gone or has changed."""
        attempt = record.attempts[number - 1]
        if attempt.drill not in self.skills:
            return None
        problem = self.skills[attempt.drill].problem(attempt.seed)
        return Posed(number, problem, attempt) if problem.digest == attempt.digest else None

    def _save(self, record: Record) -> None:
        if self.file:
            write_record(self.file, record)
