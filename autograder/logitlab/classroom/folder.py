"""The folder that `grade` writes. Every file in it is replaced in one step, or not at all."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, field, json

from logitlab import paths
from logitlab.bank import Bank, read_bank
from logitlab.digests import digest
from logitlab.errors import UserError
from logitlab.files import write_atomically
from logitlab.grading.results import Result
from logitlab.policy import Limits
from logitlab.submission import Submitter

FORMAT = 2
NOT_KEPT = ""  # in place of the digest of an upload that was graded in format 1
FROM_LMS = 0  # in place of the number of a plain folder

Scores = dict[str, float | None]


class Versioned(Struct, kw_only=True):
    format: int = FORMAT


class StoredResult(Versioned):
    """One student's raw result. Grades are worked out from it afresh on every run."""

    result: Result
    conditions: str  # a digest of the cases and limits that it was graded under
    upload: str = NOT_KEPT  # the digest of the upload that was graded


class Handin(Struct, frozen=True):
    """What one student has handed in. Uploads are known by their digests."""

    student: Submitter
    own: str
    source: int = FROM_LMS  # the number of the plain folder that `own` came from
    replacement: str | None = None  # a file that the instructor supplied in its place
    replacement_source: int = FROM_LMS
    earlier: tuple[str, ...] = ()  # the uploads and replacements that no longer count
    concern: str = ""
    confirmed: str | None = None  # the upload of which the instructor has said that all is well

    @property
    def current(self) -> str:
        return self.own if self.replacement is None else self.replacement


class Enrolment(Struct, frozen=True):
    """A row of the gradebook export that was last given to `gradebook`."""

    name: str
    ids: tuple[str, ...]
    group: str = ""
    uploader: str = ""  # the key of the upload that fits this row
    is_late: bool = False  # Moodle says so only here, and not in its download


class Occasion(Struct, frozen=True):
    """The upload that stood when an entry of course.toml was first seen with this value."""

    value: str
    upload: str
    lateness: str = ""


class ClassState(Versioned):
    assignment: str
    config: str = ""  # the course.toml in force, relative to the class folder
    handins: dict[str, Handin] = field(default_factory=dict)  # by key
    sources: dict[str, int] = field(default_factory=dict)  # the numbers of plain folders, by path
    roster: list[Enrolment] = field(default_factory=list)
    roster_system: str = ""  # the LMS whose export the roster is from
    occasions: dict[str, Occasion] = field(default_factory=dict)  # by table and entry
    is_finished: bool = False  # whether the last `grade` came to its end
    unread: tuple[str, int] | None = None  # a download that was not taken in, and its size
    limits: Limits | None = None  # of the last `grade`
    choices: tuple[tuple[str, ...], ...] = ((), ())  # its `leave_out` and `any_edition`
    scores: dict[str, Scores] = field(default_factory=dict)  # as last shown, to tell what changes
    written: dict[str, str] = field(default_factory=dict)  # the digest of each file that we wrote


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
    def marks_workbook(self) -> Path:
        return self.root / "marks.xlsx"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def similar(self) -> Path:
        return self.root / "similar.html"

    @property
    def marking(self) -> Path:
        return self.root / "marking"

    @property
    def uploads(self) -> Path:
        return self.root / "uploads"

    @property
    def upload(self) -> Path:
        return self.root / "upload.csv"

    @property
    def copies(self) -> Path:
        return self.root / "copies"

    @property
    def state_file(self) -> Path:
        return self.root / "state" / "class.json"

    @property
    def bank(self) -> Path:
        return self.root / "state" / "cases.bank"

    @property
    def snapshots(self) -> Path:
        return self.root / "state" / "snapshots"

    def snapshot(self, bank: bytes) -> Path:
        """The copy of the assignment that goes with that content of `self.bank`."""
        return self.snapshots / digest(bank)

    def stored_bank(self) -> Bank:
        """A class of format 1 has no snapshot until it is next graded."""
        snapshot = self.snapshot(self.bank.read_bytes()).absolute()
        is_whole = (snapshot / paths.BANK).exists()
        return read_bank(snapshot / paths.BANK if is_whole else self.bank, snapshot)

    @property
    def mark_record(self) -> Path:
        return self.root / "state" / "marks.jsonl"

    @property
    def deal(self) -> Path:
        return self.root / "state" / "deal.json"

    @property
    def lock(self) -> Path:
        return self.root / "state" / "lock"

    def student(self, key: str) -> Path:
        return self.root / "students" / key

    def work_page(self, key: str) -> Path:
        return self.student(key) / "work.html"

    def kept_upload(self, key: str, digest: str) -> Path:
        return self.uploads / key / f"{digest}.zip"

    def state(self) -> ClassState | None:
        return read_stored(self.state_file, ClassState, "Restore it from a backup.")

    def save_state(self, state: ClassState) -> None:
        write_atomically(self.state_file, json.encode(state))

    def record(self, key: str) -> StoredResult | None:
        return read_stored(
            self.student(key) / "record.json", StoredResult, "Delete it and grade again."
        )

    def save_record(self, key: str, record: StoredResult) -> None:
        write_atomically(self.student(key) / "record.json", json.encode(record))


def read_stored(path: Path, kind: type[Stored], if_damaged: str) -> Stored | None:
    if not path.is_file():
        return None
    data = path.read_bytes()
    try:
        if (version := json.decode(data, type=Versioned).format) > FORMAT:
            raise UserError(f"{path} has format {version}. Upgrade logitlab, which reads {FORMAT}.")
        return json.decode(data, type=kind)
    except (DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is damaged ({error}). {if_damaged}") from error
