"""Take in a download, and grade every kept upload that has no up-to-date record."""

import atexit
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.digests import result_digest
from logitlab.classroom.marking.earlier_texts import with_earlier_texts
from logitlab.classroom.reports.work_page import write_work_page
from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.storage.kept_uploads import kept
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import NOT_KEPT, Doubt
from logitlab.classroom.storage.stored_pictures import with_pictures_stored
from logitlab.classroom.uploads.handins import Arrival
from logitlab.container.choosing import image_if_needed
from logitlab.container.grader import ContainerGrader
from logitlab.container.image import Image
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake import Upload, read_upload
from logitlab.kit.environment.libraries import installed_versions
from logitlab.sandbox.pool import Sandbox
from logitlab.support.workers import in_parallel, usable_cores


def conditions(room: OpenClass) -> str:
    """A digest of all that decides a verdict. Whoever was graded under another is graded again."""
    versions = installed_versions(room.bank.libraries.names)
    facts = [room.policy.limits, room.question_settings, versions, version("logitlab")]
    return result_digest(room.bank.folder, *facts)


def take_in(room: OpenClass, arrival: Arrival, uploads: Sequence[Upload]) -> dict[str, Upload]:
    """Keeps the uploads, and returns those that count now, by key.

    If this is interrupted, the class stays as it was, and `unread` names the missing download.
    """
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
    room.add_to_roster()
    return counting


def drop(room: OpenClass, keys: Collection[str]) -> None:
    """Take uploads, with their revisions, out of the class. Their kept copies and marks stay."""
    state = room.state
    gone = {key for key, handin in state.handins.items() if key in keys or handin.revises in keys}
    firsts = {state.handins[key].revises or key for key in gone}
    for record in state.returned:
        if record.work in firsts:
            room.notes.append(
                f"{record.key}: a grade of {record.total:g} had gone out. Check the LMS."
            )
    state.returned = [record for record in state.returned if record.work not in firsts]
    state.handins = {key: handin for key, handin in state.handins.items() if key not in gone}
    for key in sorted(gone):
        room.folder.forget_result(key)
        room.notes.append(f"{key} is out of the class, until a download brings that upload again.")


def uploads_to_grade(
    room: OpenClass, arrived: Mapping[str, Upload], again: Collection[str]
) -> list[Upload]:
    """The kept copy of each upload without a current result, or if none is kept, the `arrived`."""
    folder, now = room.folder, conditions(room)
    uploads = []
    for key, handin in room.state.handins.items():
        record = folder.record(key)
        if record is None and key in room.state.scores and key not in arrived:
            room.notes.append(
                f"The result of {key} was missing, so it is graded again. To remove a student, "
                "grade with --drop KEY."
            )
        if record and record.upload not in (NOT_KEPT, handin.own, handin.current, *handin.earlier):
            # The class's state has been set back, and does not know the upload that was graded.
            room.state.handins[key] = replace(handin, doubt=Doubt.OLDER)
        is_current = (
            record is not None
            and not {key, handin.revises} & {*again}
            and (record.upload, record.conditions) == (handin.current, now)
            and all(exercise.state != "grader fault" for exercise in record.result.exercises)
        )
        if not is_current and (
            upload := kept(folder, handin.student, handin.current) or arrived.get(key)
        ):
            uploads.append(upload)
    return uploads


class ClassRun:
    """Sent to each worker process, which then starts its own sandbox or container."""

    def __init__(self, room: OpenClass, source: Path | None, must_confine: bool) -> None:
        self.folder, self.limits, self.must_confine = room.folder, room.policy.limits, must_confine
        self.bank = room.bank
        self.conditions, own = conditions(room), room.own_solutions
        private = (source, room.folder.root, own, room.config, paths.quiz_folder(room.config, ""))
        self.private = [path for path in private if path and path.exists()]
        self.questions = paths.course_names(own) | {self.bank.assignment: [*self.bank.answer_names]}
        self.handins = room.state.handins
        self.image: Image | None = None  # None while the class is graded on this machine

    def confine(self, *, in_container: bool) -> None:
        """Prove that this machine confines student code, or else get a container's image ready."""
        if self.must_confine:
            self.image = image_if_needed(self.sandbox, self.bank, is_forced=in_container)

    def grade(self, uploads: Sequence[Upload], jobs: int | None) -> Iterator[str]:
        """Yields each student's key once their record is stored. Call `confine` first."""
        if not uploads:
            return
        if self.image:
            jobs = jobs or self.image.engine.room_for_workers(self.limits.memory_mb)
        with closing(self.grader):
            yield from in_parallel(self._grade_one, uploads, jobs or usable_cores())

    def __getstate__(self) -> dict[str, Any]:
        own = ("sandbox", "grader")  # each process has its own
        return {name: value for name, value in vars(self).items() if name not in own}

    @cached_property
    def sandbox(self) -> Sandbox:
        """This process's source of children."""
        sandbox = open_sandbox(
            must_confine=self.must_confine, private=self.private, memory_mb=self.limits.memory_mb
        )
        atexit.register(sandbox.close)
        return sandbox

    @cached_property
    def grader(self) -> SubmissionGrader | ContainerGrader:
        """This process's grader."""
        if self.image is None:
            factor = self.limits.time_factor
            return SubmissionGrader(self.bank, self.sandbox, factor, is_shown_early=False)
        grader = ContainerGrader(self.image, self.bank, self.limits)
        atexit.register(grader.close)
        return grader

    def _grade_one(self, upload: Upload) -> str:
        key = upload.student.key
        document = read_upload(upload, self.bank.assignment, self.questions)
        result, digest = self.grader.grade(document), self.handins[key].current
        result = with_earlier_texts(
            self.folder, self.bank, upload, result, document, self.questions
        )
        result = with_pictures_stored(self.folder, self.bank, upload, digest, result, document)
        write_work_page(self.folder, self.bank, self.handins[key], document)
        self.folder.save_record(key, StoredResult(result, self.conditions, digest))
        return key
