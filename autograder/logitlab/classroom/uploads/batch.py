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
from logitlab.classroom.storage.kept_uploads import read_kept_upload
from logitlab.classroom.storage.opening import OpenClass
from logitlab.classroom.storage.state import NOT_KEPT, UploadDoubt
from logitlab.classroom.storage.stored_pictures import with_pictures_stored
from logitlab.classroom.uploads.handins import DownloadImport
from logitlab.container.choosing import image_if_needed
from logitlab.container.grader import ContainerGrader
from logitlab.container.image import Image
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake import Upload, read_upload
from logitlab.kit.environment.libraries import installed_versions
from logitlab.sandbox.pool import Sandbox
from logitlab.support.workers import in_parallel, usable_cores


def grading_conditions(classroom: OpenClass) -> str:
    """Return a digest of all that decides a result besides the upload.

    A result that was stored under another digest is graded again.
    """
    versions = installed_versions(classroom.bank.libraries.names)
    facts = [classroom.policy.limits, classroom.question_settings, versions, version("logitlab")]
    return result_digest(classroom.bank.folder, *facts)


def take_in_download(
    classroom: OpenClass, importer: DownloadImport, uploads: Sequence[Upload]
) -> dict[str, Upload]:
    """Add a download's uploads to the class, and return those that count now, by key.

    If this is interrupted, the class stays as it was, and `state.unread` names the download.
    """
    state = classroom.state
    earlier_unread = state.unread
    _, earlier_size = earlier_unread or ("", 0)
    if len(uploads) > earlier_size:  # of two unread downloads, the larger is remembered
        state.unread = str(importer.source.resolve()), len(uploads)

    classroom.save()
    counting = importer.take(uploads)
    classroom.notes += importer.notes
    # A download of over half its size makes up for an unread one. An emailed file does not.
    state.unread = None if 2 * len(uploads) > earlier_size else earlier_unread
    classroom.save()
    classroom.add_to_roster()
    return counting


def drop_uploads(classroom: OpenClass, keys: Collection[str]) -> None:
    """Take uploads, with their revisions, out of the class. Their kept copies and marks stay."""
    state = classroom.state
    gone = {key for key, handin in state.handins.items() if key in keys or handin.revises in keys}
    first_attempts = {state.handins[key].revises or key for key in gone}
    for record in state.returned:
        if record.work in first_attempts:
            classroom.notes.append(
                f"{record.key}: a grade of {record.total:g} had gone out. Check the LMS."
            )
    state.returned = [record for record in state.returned if record.work not in first_attempts]
    state.handins = {key: handin for key, handin in state.handins.items() if key not in gone}
    for key in sorted(gone):
        classroom.folder.forget_result(key)
        classroom.notes.append(
            f"{key} is out of the class, until a download brings that upload again."
        )


def uploads_to_grade(
    classroom: OpenClass, arrived: Mapping[str, Upload], again: Collection[str]
) -> list[Upload]:
    """Return the uploads that have no up-to-date result, and those whose keys are in `again`.

    Each is the kept copy or, if it could not be kept, the one that has just `arrived`.
    """
    folder, conditions = classroom.folder, grading_conditions(classroom)
    uploads = []
    for key, handin in classroom.state.handins.items():
        record = folder.record(key)
        if record is None and key in classroom.state.scores and key not in arrived:
            classroom.notes.append(
                f"The result of {key} was missing, so it is graded again. To remove a student, "
                "grade with --drop KEY."
            )
        if record and record.upload not in (
            NOT_KEPT,
            handin.own,
            handin.counting_digest,
            *handin.earlier,
        ):
            # The class's state has been set back, and does not know the upload that was graded.
            classroom.state.handins[key] = replace(handin, doubt=UploadDoubt.OLDER)
        is_current = (
            record is not None
            and key not in again
            and handin.revises not in again
            and (record.upload, record.conditions) == (handin.counting_digest, conditions)
            and all(exercise.state != "grader fault" for exercise in record.result.exercises)
        )
        if is_current:
            continue
        if upload := read_kept_upload(
            folder, handin.student, handin.counting_digest
        ) or arrived.get(key):
            uploads.append(upload)
    return uploads


class ClassRun:
    """Grades a class's uploads.

    Each worker gets a copy, and starts its own sandbox or container.
    """

    def __init__(self, classroom: OpenClass, source: Path | None, must_confine: bool) -> None:
        self.folder, self.limits = classroom.folder, classroom.policy.limits
        self.must_confine = must_confine
        self.bank = classroom.bank
        self.conditions = grading_conditions(classroom)
        solutions = classroom.own_solutions
        quizzes = paths.quiz_folder(classroom.config, "")
        # What student code must not read:
        hidden_paths = source, classroom.folder.root, solutions, classroom.config, quizzes
        self.hidden_paths = [path for path in hidden_paths if path and path.exists()]
        # Every assignment's names, by which an upload for another assignment is recognised.
        own_names = {self.bank.assignment: [*self.bank.answer_names]}
        self.questions = paths.course_names(solutions) | own_names
        self.handins = classroom.state.handins
        self.image: Image | None = None  # None while the class is graded on this machine

    def confine(self, *, in_container: bool) -> None:
        """Prove that this machine confines student code, or else get a container's image ready."""
        if self.must_confine:
            self.image = image_if_needed(self.sandbox, self.bank, is_forced=in_container)

    def grade(self, uploads: Sequence[Upload], jobs: int | None) -> Iterator[str]:
        """Grade the uploads, and yield each key once its result is stored. Call `confine` first."""
        if not uploads:
            return
        if self.image:
            jobs = jobs or self.image.engine.room_for_workers(self.limits.memory_mb)
        # This closes the present process's grader as soon as grading ends. A worker never passes
        # through here, so its own is closed by `atexit`. Closing twice is harmless.
        with closing(self.grader):
            yield from in_parallel(self._grade_one, uploads, jobs or usable_cores())

    def __getstate__(self) -> dict[str, Any]:
        """Leave the sandbox and the grader out of the copy that a worker gets."""
        own = ("sandbox", "grader")  # each process has its own
        return {name: value for name, value in vars(self).items() if name not in own}

    @cached_property
    def sandbox(self) -> Sandbox:
        """This process's sandbox, which starts the children that run student code."""
        sandbox = open_sandbox(
            must_confine=self.must_confine,
            private=self.hidden_paths,
            memory_mb=self.limits.memory_mb,
        )
        atexit.register(sandbox.close)  # also covers a `confine` that no grading follows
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
        """Grade one upload, store its result, pictures and work page, and return its key."""
        key = upload.student.key
        document = read_upload(upload, self.bank.assignment, self.questions)
        result, digest = self.grader.grade(document), self.handins[key].counting_digest
        result = with_earlier_texts(
            self.folder, self.bank, upload, result, document, self.questions
        )
        result = with_pictures_stored(self.folder, self.bank, upload, digest, result, document)
        write_work_page(self.folder, self.bank, self.handins[key], document)
        self.folder.save_record(key, StoredResult(result, self.conditions, digest))
        return key
