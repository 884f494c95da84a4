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
    """The part of a state file that is read first, to check its format."""

    format: int


class SelfMark(Struct):
    """A learner's mark for their own written answer."""

    earned: float
    possible: float
    answer: str  # a digest of what was marked


class State(_Versioned):
    """What a workspace remembers, in `.logitlab/state.json`."""

    suffix: Suffix = ".ipynb"  # of the lessons that `start` adds
    # The keys of these three are "LESSON/QUESTION".
    hints_seen: dict[str, int] = {}  # how many
    solutions_seen: dict[str, str] = {}  # a digest of the written answer as it was then, or ""
    self_marks: dict[str, SelfMark] = {}


def assignments() -> list[str]:
    """Return the names of the bundled lessons, in the course's order."""
    return [name for name in paths.assignments() if (paths.HANDOUTS / name).is_dir()]


@dataclass(frozen=True)
class Workspace:
    """A folder that `logitlab start` made, known by its subfolder `.logitlab`."""

    root: Path

    @classmethod
    def around(cls, place: Path) -> Self | None:
        """Return the nearest workspace that holds this place, or None."""
        place = place.resolve()
        roots = (folder for folder in (place, *place.parents) if (folder / OWN_FOLDER).is_dir())
        return next(map(cls, roots), None)

    def lesson_files(self, assignment: str) -> list[Path]:
        """Return where the lesson is, or would be, as a notebook and as a script."""
        return [self.root / assignment / f"{assignment}{suffix}" for suffix in (".ipynb", ".py")]

    def assignment_at(self, place: Path) -> str | None:
        """Return the lesson whose folder holds this file or folder, or None."""
        place = place.resolve() if place.is_dir() else place.parent.resolve()
        within = (name for name in assignments() if place.is_relative_to(self.root / name))
        return next(within, None)

    @property
    def results(self) -> Path:
        """The folder that caches each lesson's last result."""
        return self.root / OWN_FOLDER / "results"

    @property
    def drills_file(self) -> Path:
        """The file that holds the record of practice."""
        return self.root / OWN_FOLDER / "drills.json"

    @property
    def _state_file(self) -> Path:
        return self.root / OWN_FOLDER / "state.json"

    def read_state(self) -> State:
        """Read the state, which is empty at first. Raise `UserError` if it cannot be read."""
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
        """Read the record of practice, which is empty before the first drill."""
        try:
            return read_record(self.drills_file)
        except CannotPractise as error:
            raise UserError(str(error)) from error

    def write_state(self, state: State) -> None:
        """Replace the stored state, atomically."""
        write_atomically(self._state_file, json.format(json.encode(state)) + b"\n")
