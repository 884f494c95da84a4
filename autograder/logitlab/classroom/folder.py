"""The folder that `grade` writes. Every file in it is replaced in one step, or not at all."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.grading.results import Result
from logitlab.submission import Student

FORMAT = 1

Scores = dict[str, float | None]


class Versioned(Struct, frozen=True, kw_only=True):
    format: int = FORMAT


class Record(Versioned, frozen=True):
    """One student's raw result. Grades are worked out from it afresh on every run."""

    student: Student
    result: Result
    work: str  # a digest of the submission
    conditions: str  # a digest of the cases and limits that it was graded under
    replaced: str = ""  # a digest of the download's work, where a loose file took its place
    replaced_from: str = ""  # the path that was given to `grade` to do so


class ClassState(Versioned, frozen=True):
    assignment: str
    config: str = ""  # the course.toml in force, so that no later command overlooks it
    scores: dict[str, Scores] = {}  # as last published, to show what changes


Stored = TypeVar("Stored", bound=Versioned)


@dataclass(frozen=True)
class ClassFolder:
    root: Path

    @property
    def grades(self) -> Path:
        return self.root / "grades.csv"

    @property
    def marks(self) -> Path:
        return self.root / "marks.csv"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def bank(self) -> Path:
        return self.root / "state" / "cases.bank"

    @property
    def upload(self) -> Path:
        return self.root / "upload.csv"

    def student(self, key: str) -> Path:
        return self.root / "students" / key

    def state(self) -> ClassState | None:
        return _read(self.root / "state" / "class.json", ClassState)

    def save_state(self, state: ClassState) -> None:
        write_atomically(self.root / "state" / "class.json", json.encode(state))

    def record(self, key: str) -> Record | None:
        return _read(self.student(key) / "record.json", Record)

    def save_record(self, record: Record) -> None:
        write_atomically(self.student(record.student.key) / "record.json", json.encode(record))

    def records(self) -> list[Record]:
        keys = sorted(path.name for path in self.root.glob("students/*") if path.is_dir())
        return [record for key in keys if (record := self.record(key))]


def _read(path: Path, kind: type[Stored]) -> Stored | None:
    if not path.is_file():
        return None
    data = path.read_bytes()
    try:
        if (version := json.decode(data, type=Versioned).format) > FORMAT:
            raise UserError(f"{path} has format {version}. Upgrade logitlab, which reads {FORMAT}.")
        return json.decode(data, type=kind)
    except DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Delete it and grade again.") from error
