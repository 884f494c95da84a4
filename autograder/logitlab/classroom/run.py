"""Take in a download, and grade every kept upload that has no up-to-date record."""

import atexit
import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import msgpack

from logitlab import paths
from logitlab.bank import read_bank
from logitlab.classroom.folder import ClassFolder, Record
from logitlab.classroom.handins import Arrival
from logitlab.classroom.keeping import kept
from logitlab.classroom.setup import OpenClass
from logitlab.grading.grader import Grader, open_sandbox
from logitlab.intake import Upload, read_upload
from logitlab.policy import Limits
from logitlab.sandbox.probe import require_confinement
from logitlab.workers import in_parallel


def conditions(folder: ClassFolder, limits: Limits) -> str:
    facts = [folder.bank.read_bytes(), limits, version("logitlab")]
    return hashlib.sha256(msgpack.encode(facts)).hexdigest()[:16]


def take_in(room: OpenClass, arrival: Arrival, uploads: Sequence[Upload]) -> dict[str, Upload]:
    """If this is interrupted, the class stays as it was, and knows that a download is missing."""
    state, source = room.state, str(arrival.source.resolve())
    missing = state.unread
    state.unread = max(missing or ("", 0), (source, len(uploads)), key=lambda pair: pair[1])
    room.save()
    counting = arrival.take(uploads)
    room.notes += arrival.notes
    # A later download makes up for the missing one. An emailed file does not.
    is_made_up = not missing or 2 * len(uploads) > missing[1]
    state.unread = None if is_made_up else missing
    room.save()
    return counting


def uploads_to_grade(
    room: OpenClass, arrived: Mapping[str, Upload], again: Collection[str]
) -> list[Upload]:
    """The kept copy is graded, so a regrade sees the same. `arrived` serves if none is kept."""
    folder, now = room.folder, conditions(room.folder, room.policy.limits)
    uploads = []
    for key, handin in room.state.handins.items():
        record = folder.record(key)
        is_current = (
            record is not None
            and key not in again
            and (record.upload, record.conditions) == (handin.current, now)
            and all(exercise.state != "grader fault" for exercise in record.result.exercises)
        )
        if not is_current and (
            upload := kept(folder, handin.student, handin.current) or arrived.get(key)
        ):
            uploads.append(upload)
    return uploads


@dataclass
class ClassRun:
    """Sent to each worker process, which then starts its own sandbox."""

    folder: ClassFolder
    source: Path | None
    limits: Limits
    must_confine: bool
    digests: dict[str, str]  # of the upload that counts, by key

    def grade(self, uploads: Sequence[Upload], jobs: int) -> Iterator[str]:
        """Yields each student's key once their record is stored."""
        if not uploads:
            return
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
            private=[path for path in (self.source, self.folder.root) if path],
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

    def _grade_one(self, upload: Upload) -> str:
        key = upload.student.key
        document = read_upload(upload, self.grader.bank.assignment, self.questions)
        record = Record(self.grader.grade(document), self.conditions, self.digests[key])
        self.folder.save_record(key, record)
        return key
