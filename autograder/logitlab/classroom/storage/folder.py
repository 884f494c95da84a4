"""The folder that `grade` writes. Every file in it is replaced in one step, or not at all."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, json

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, read_bank
from logitlab.assignment.digests import digest
from logitlab.classroom.storage.state import NOT_KEPT
from logitlab.grading.results import Result
from logitlab.support.files import explaining_failure, write_atomically
from logitlab.support.versioned_json import read_stored

RECORD_FORMAT = 2


class StoredResult(Struct):
    """One upload's raw result. Grades are worked out from it afresh on every run."""

    result: Result
    conditions: str  # a digest of the cases and limits that it was graded under
    upload: str = NOT_KEPT  # the digest of the upload that was graded
    format: int = RECORD_FORMAT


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
    def quiz(self) -> Path:
        """The class's own copy of a quiz's problems."""
        return self.root / "state" / paths.QUIZ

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

    def record_file(self, key: str) -> Path:
        return self.student(key) / "record.json"

    def record(self, key: str) -> StoredResult | None:
        """The stored result under that key, which may be of an earlier upload."""
        if not (path := self.record_file(key)).is_file():
            return None
        return read_stored(path, StoredResult, RECORD_FORMAT, "Delete it and grade again.")

    def forget_result(self, key: str) -> None:
        """Delete what grading stored under the key. The kept uploads stay."""
        for path in self.record_file(key), self.work_page(key):
            with explaining_failure(path):
                path.unlink(missing_ok=True)
        with suppress(OSError):
            self.student(key).rmdir()

    def save_record(self, key: str, record: StoredResult) -> None:
        write_atomically(self.record_file(key), json.encode(record))
