"""The folder that `grade` writes. Every file in it is replaced in one step, or not at all."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, json

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, read_bank
from logitlab.assignment.digests import digest
from logitlab.classroom.storage.state import NOT_KEPT
from logitlab.grading.results import Result
from logitlab.support.errors import UserError
from logitlab.support.files import explaining_failure, write_atomically
from logitlab.support.versioned_json import read_stored

RECORD_FORMAT = 2


class StoredResult(Struct):
    """The content of record.json: what the checks found in one upload.

    It has no grade. Each command works that out afresh.
    """

    result: Result
    conditions: str  # a digest of the cases and limits that it was graded under
    upload: str = NOT_KEPT  # the digest of the upload that was graded
    format: int = RECORD_FORMAT


@dataclass(frozen=True)
class ClassFolder:
    """The paths inside the --out folder of `grade`, and access to its stored results."""

    root: Path

    @property
    def grades(self) -> Path:
        """The table with a row for each student."""
        return self.root / "grades.csv"

    @property
    def marks(self) -> Path:
        """The class's own mark sheet."""
        return self.root / "marks.csv"

    @property
    def marks_workbook(self) -> Path:
        """The mark sheet as a workbook. It exists only once somebody has saved one."""
        return self.root / "marks.xlsx"

    @property
    def report(self) -> Path:
        """The class report, for staff."""
        return self.root / "report.html"

    @property
    def similar(self) -> Path:
        """The page that shows similar answers side by side."""
        return self.root / "similar.html"

    @property
    def marking(self) -> Path:
        """The folder of the markers' pages."""
        return self.root / "marking"

    @property
    def uploads(self) -> Path:
        """The folder of the kept copies of students' uploads."""
        return self.root / "uploads"

    @property
    def gradebook_upload(self) -> Path:
        """The file that `gradebook` writes by default, for the LMS to import."""
        return self.root / "upload.csv"

    @property
    def copies(self) -> Path:
        """The folder where an output that somebody edited is saved before it is overwritten."""
        return self.root / "copies"

    @property
    def state_file(self) -> Path:
        """The file that holds the `ClassState`."""
        return self.root / "state" / "class.json"

    @property
    def bank(self) -> Path:
        """The cases that the class is graded on. Its digest names the snapshot in force."""
        return self.root / "state" / "cases.bank"

    @property
    def quiz(self) -> Path:
        """The class's own copy of a quiz's problems."""
        return self.root / "state" / paths.QUIZ

    @property
    def snapshots(self) -> Path:
        """The folder of the class's copies of its assignment."""
        return self.root / "state" / "snapshots"

    def snapshot(self, bank: bytes) -> Path:
        """Return the folder of the snapshot that goes with this content of `self.bank`."""
        return self.snapshots / digest(bank)

    def stored_bank(self) -> Bank:
        """Read the class's bank from its snapshot.

        A class of format 1 has no snapshot until it is next graded, so `self.bank` is read instead.
        """
        snapshot = self.snapshot(self.bank.read_bytes()).absolute()
        is_whole = (snapshot / paths.BANK).exists()
        return read_bank(snapshot / paths.BANK if is_whole else self.bank, snapshot)

    @property
    def mark_record(self) -> Path:
        """The log of every mark that was ever read in."""
        return self.root / "state" / "marks.jsonl"

    @property
    def allocation_file(self) -> Path:
        """The file that says which marker has which written answer."""
        return self.root / "state" / "deal.json"

    @property
    def lock(self) -> Path:
        """The file that keeps two commands from using the class at once."""
        return self.root / "state" / "lock"

    def student(self, key: str) -> Path:
        """Return the folder of one student's result and feedback."""
        return self.root / "students" / _as_folder_name(key)

    def work_page(self, key: str) -> Path:
        """Return the path of the page that shows one hand-in's whole work."""
        return self.student(key) / "work.html"

    def kept_upload(self, key: str, digest: str) -> Path:
        """Return the path of the zip in which one upload is kept."""
        return self.uploads / _as_folder_name(key) / f"{digest}.zip"

    def record_file(self, key: str) -> Path:
        """Return the path of one hand-in's `StoredResult`."""
        return self.student(key) / "record.json"

    def record(self, key: str) -> StoredResult | None:
        """Read the result stored under the key, if any. It may be that of an earlier upload."""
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
        """Store a hand-in's result, in place of any earlier one."""
        write_atomically(self.record_file(key), json.encode(record))


def _as_folder_name(key: str) -> str:
    """Return the key, or refuse it if the locale's encoding of file names lacks one of its letters.

    Python would say that such a folder does not exist, and fail only when it is written.
    """
    try:
        os.fsencode(key)
    except UnicodeEncodeError as error:
        raise UserError(
            f"The locale does not allow a folder called {key!r}. Set the environment variable "
            "PYTHONUTF8=1, and run the command again."
        ) from error
    return key
