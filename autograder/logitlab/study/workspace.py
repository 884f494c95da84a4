"""A learner's folder: one subfolder for each lesson, and what logitlab remembers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from msgspec import DecodeError, Struct, json

from logitlab.assignment import paths
from logitlab.kit.drills.record import CannotPractise, Record, read_record
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

FORMAT = 1
OWN_FOLDER = ".logitlab"

Suffix = Literal[".ipynb", ".py"]


class _Versioned(Struct):
    format: int


class SelfMark(Struct):
    """A learner's mark for their own written answer."""

    earned: float
    possible: float
    answer: str  # a digest of what was marked


class State(_Versioned):
    suffix: Suffix = ".ipynb"  # of the lessons that `start` adds
    hints_seen: dict[str, int] = {}  # by "LESSON/QUESTION", as are the next two
    solutions_seen: dict[str, str] = {}  # with a digest of any written answer as it was then
    self_marks: dict[str, SelfMark] = {}


def assignments() -> list[str]:
    """The course in order."""
    return [name for name in paths.assignments() if (paths.HANDOUTS / name).is_dir()]


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def around(cls, place: Path) -> Self | None:
        place = place.resolve()
        roots = (folder for folder in (place, *place.parents) if (folder / OWN_FOLDER).is_dir())
        return next(map(cls, roots), None)

    def lesson_files(self, assignment: str) -> list[Path]:
        """Where that lesson is, or would be, as a notebook and as a script."""
        return [self.root / assignment / f"{assignment}{suffix}" for suffix in (".ipynb", ".py")]

    def assignment_at(self, place: Path) -> str | None:
        place = place.resolve() if place.is_dir() else place.parent.resolve()
        within = (name for name in assignments() if place.is_relative_to(self.root / name))
        return next(within, None)

    @property
    def results(self) -> Path:
        return self.root / OWN_FOLDER / "results"

    @property
    def drills_file(self) -> Path:
        """The record of practice."""
        return self.root / OWN_FOLDER / "drills.json"

    @property
    def _state_file(self) -> Path:
        return self.root / OWN_FOLDER / "state.json"

    def read_state(self) -> State:
        file = self._state_file
        try:
            data = file.read_bytes()
            if (found := json.decode(data, type=_Versioned).format) != FORMAT:
                raise UserError(
                    f"{file} has format {found}, and this logitlab reads format {FORMAT}. "
                    "Is logitlab up to date?"
                )
            return json.decode(data, type=State)
        except FileNotFoundError:
            return State(FORMAT)
        except (OSError, DecodeError, UnicodeDecodeError) as error:
            raise UserError(
                f"Cannot read {file}: {error}. You can delete it: none of your answers is in it."
            ) from error

    def read_drills(self) -> Record:
        """The record of practice, which is empty before the first drill."""
        try:
            return read_record(self.drills_file)
        except CannotPractise as error:
            raise UserError(str(error)) from error

    def write_state(self, state: State) -> None:
        write_atomically(self._state_file, json.format(json.encode(state)) + b"\n")
