"""Grade whatever in a download has no up-to-date record yet."""

import atexit
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import read_bank
from logitlab.classroom.folder import ClassFolder, Record
from logitlab.errors import UserError
from logitlab.grading.grader import Grader, open_sandbox
from logitlab.intake import Upload, read_upload
from logitlab.policy import Limits
from logitlab.sandbox.probe import require_confinement
from logitlab.submission import Student
from logitlab.workers import in_parallel

_REPLACED = "A separate file replaces the download's upload. To undo that, grade with --student."


def conditions(folder: ClassFolder, limits: Limits) -> str:
    return _digest([folder.bank.read_bytes(), limits, version("logitlab")])


def chosen_uploads(uploads: list[Upload], wanted: Sequence[str]) -> list[Upload]:
    """Those of the students named by key or id, or all if none is named."""
    chosen: dict[str, Upload] = {}
    for typed in wanted:
        fits = [u for u in uploads if typed.casefold() in map(str.casefold, _names(u.student))]
        if not fits:
            raise UserError(f"No student has the key or id {typed!r}. grades.csv lists the keys.")
        chosen |= {upload.student.key: upload for upload in fits}
    return list(chosen.values()) or uploads


def _names(student: Student) -> tuple[str, ...]:
    return student.key, *student.ids


@dataclass
class ClassRun:
    """Sent to each worker process, which then starts its own sandbox."""

    folder: ClassFolder
    source: Path
    limits: Limits
    must_confine: bool
    again: bool  # even where a record is up to date
    is_single_file: bool = False

    def grade(self, uploads: Sequence[Upload], jobs: int) -> Iterator[bool]:
        """For each upload in turn, whether it had to be graded."""
        with self.grader.sandbox as sandbox:
            if self.must_confine:
                require_confinement(sandbox)
            yield from in_parallel(self._grade_one, uploads, jobs)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "grader"}

    @cached_property
    def grader(self) -> Grader:
        bank = read_bank(self.folder.bank)
        sandbox = open_sandbox(
            bank.assignment,
            must_confine=self.must_confine,
            private=[self.source, self.folder.root],
            memory_mb=self.limits.memory_mb,
        )
        atexit.register(sandbox.close)
        return Grader(bank, sandbox, self.limits.time_factor)

    @cached_property
    def conditions(self) -> str:
        return conditions(self.folder, self.limits)

    @cached_property
    def questions(self) -> dict[str, list[str]]:
        return paths.course_questions()

    def _grade_one(self, upload: Upload) -> bool:
        document = read_upload(upload, self.grader.bank.assignment, self.questions)
        work, old = _digest(document), self.folder.record(upload.student.key)
        student = _best_known(upload.student, old.student) if old else upload.student
        replaced = ""
        if old and self._is_replacement(upload.student, old):
            original = old.replaced or old.work
            replaced = original if original != work else ""
        elif old and self._keeps_replacement(old, work):
            self.folder.save_record(replace(old, student=_noting_replacement(student)))
            return False
        is_current = (
            old is not None
            and not self.again
            and (old.work, old.conditions) == (work, self.conditions)
            and all(exercise.state != "grader fault" for exercise in old.result.exercises)
        )
        result = old.result if old and is_current else self.grader.grade(document)
        record = Record(student, result, work, self.conditions)
        if replaced:
            record = replace(
                record,
                student=_noting_replacement(student),
                replaced=replaced,
                replaced_from=str(self.source.resolve()),
            )
        self.folder.save_record(record)
        return not is_current

    def _is_replacement(self, new: Student, old: Record) -> bool:
        return _is_loose(new) and (self.is_single_file or not _is_loose(old.student))

    def _keeps_replacement(self, old: Record, work: str) -> bool:
        if self.again or work != old.replaced:
            return False
        # A file of a plain class folder that was once graded alone is still that folder's own.
        is_own = Path(old.replaced_from).is_relative_to(self.source.resolve())
        return not (is_own and _is_loose(old.student))


def _is_loose(student: Student) -> bool:
    return {student.name, *student.ids} <= {student.key, ""}


def _best_known(new: Student, old: Student) -> Student:
    """A loose file that replaces one from an LMS says nothing of ids or lateness: those stay."""
    return replace(old, remarks=new.remarks) if _is_loose(new) else new


def _noting_replacement(student: Student) -> Student:
    return replace(student, remarks=(*student.remarks, _REPLACED))


def _digest(value: object) -> str:
    return hashlib.sha256(msgpack.encode(value)).hexdigest()[:16]
