"""What a learner has tried, what that says they have mastered, and what they should try next."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from msgspec import DecodeError, Struct, json

FORMAT = 1
STREAK_FOR_MASTERY = 3  # right first tries in a row
MISS_RETURNS_AFTER = 3  # other problems


class CannotPractise(Exception):
    """Something that the learner can mend. The message says how."""


class Attempt(Struct):
    """One problem that was shown. Its place in the record, from 1, is its number."""

    drill: str
    seed: int
    digest: str  # of the problem, which another version of the drill may draw otherwise
    is_after_solution: bool = False  # it repeats a problem, or follows a miss at the same drill
    tries: list[Literal["right", "wrong", "gave up"]] = []
    mistakes: list[str] = []  # the names of those that its tries showed
    last_typed: list[str] = []  # so that a cell which is run again uses up no try
    is_over: bool = False  # it was solved or given up, or has no tries left

    @property
    def is_missed(self) -> bool:
        """Whether it was tried, and the first try was not right."""
        return bool(self.tries) and self.tries[0] != "right"


class _Versioned(Struct):
    """Just a record's format, which is read first, whatever the rest holds."""

    format: int


class Record(_Versioned):
    """All of a learner's attempts. They are only ever added, so a problem keeps its number."""

    attempts: list[Attempt] = []

    def tried(self, drill: str) -> list[Attempt]:
        """Return the drill's problems that have had a first try."""
        return [attempt for attempt in self.attempts if attempt.drill == drill and attempt.tries]

    def streak(self, drill: str) -> int:
        """Count the right first tries since the last miss, except those after a solution."""
        count = 0
        for attempt in self.tried(drill):
            if attempt.is_missed:
                count = 0
            elif not attempt.is_after_solution:
                count += 1
        return count

    def is_mastered(self, drill: str) -> bool:
        """Return whether the streak is long enough. Mastery lasts until the next miss."""
        return self.streak(drill) >= STREAK_FOR_MASTERY

    def next_drill(self, drills: Sequence[str]) -> str:
        """Return the most urgent drill, and among equals the one that is longest unseen."""
        due_miss, unmastered, mastered, recent_miss = range(4)  # the most urgent first
        last_at = {attempt.drill: at for at, attempt in enumerate(self.attempts)}

        def urgency(drill: str) -> tuple[int, int]:
            at = last_at.get(drill, -1)
            if at >= 0 and self.attempts[at].is_missed:
                is_due = len(self.attempts) - at > MISS_RETURNS_AFTER
                return (due_miss if is_due else recent_miss), at
            return (mastered if self.is_mastered(drill) else unmastered), at

        return min(drills, key=urgency)

    def open_numbers(self, drills: Collection[str]) -> list[int]:
        """Return the numbers of these drills' unfinished problems, the latest first."""
        numbered = reversed(list(enumerate(self.attempts, start=1)))
        return [n for n, attempt in numbered if attempt.drill in drills and not attempt.is_over]


def read_record(file: Path) -> Record:
    """Return the record in the file, or an empty one if there is no file."""
    try:
        data = file.read_bytes()
        if (found := json.decode(data, type=_Versioned).format) != FORMAT:
            raise CannotPractise(f"{file} has format {found}. Is logitlab up to date?")
        return json.decode(data, type=Record)
    except FileNotFoundError:
        return Record(FORMAT)
    except (OSError, DecodeError, UnicodeDecodeError) as error:
        raise CannotPractise(
            f"Cannot read {file}: {error}. If you move it away, your drills start afresh."
        ) from error


def write_record(file: Path, record: Record) -> None:
    """Replace the file in one step, so that an interruption leaves it whole."""
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.write_bytes(json.encode(record) + b"\n")
        partial.replace(file)
    except OSError as error:
        raise CannotPractise(
            f"Cannot write {file}: {error.strerror}. Is its folder writable, and has it room?"
        ) from error
