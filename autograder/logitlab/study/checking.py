"""Grade a learner's saved files, reusing the sandbox and the results of unchanged files."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.assignment.digests import result_digest
from logitlab.authoring.loading import load_exercise
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.grading.results import Result
from logitlab.intake import limits, read_document
from logitlab.intake.attempts import assignment_of
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.handing_in.companions import companions_of
from logitlab.kit.running.processes import libraries_named_in
from logitlab.sandbox.pool import can_fork
from logitlab.study.editions import in_learners_terms, with_editions, with_functions_of_any_edition
from logitlab.study.script_form import with_script_statements
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

bank_of = cache(default_bank)  # a bundled assignment's bank, read only once


class _Remembered(Struct):
    """A stored result, with what is needed to tell whether it is still current."""

    digest: str  # of all that the result depends on, the grader included
    result: Result


class Checker:
    """Grades a learner's files in one sandbox. Use it in a `with`, or call `close`."""

    def __init__(self) -> None:
        self._sandbox = open_sandbox(must_confine=False)
        self._grader: SubmissionGrader | None = None  # of the assignment that was graded last
        self._warm: tuple[SubmissionGrader, bool] | None = None  # what `warm_up` last prepared

    def check_file(self, file: Path) -> Result:
        """Grade a file afresh, as the assignment whose names it defines."""
        document = _with_companions(file, _read(file))
        if isinstance(document, Unreadable):
            raise UserError(document.reason)
        return self._grade(recognise_assignment(document), document)

    def check_lesson(self, assignment: str, file: Path, results: Path) -> Result:
        """Grade a lesson, unless the folder `results` has the result for this very content."""
        data, store = _read(file), results / f"{file.name}.result"
        document = _with_companions(file, data)
        digest = result_digest(bank_of(assignment).folder, document)
        with suppress(OSError, DecodeError, UnicodeDecodeError):
            remembered = msgpack.decode(store.read_bytes(), type=_Remembered)
            if remembered.digest == digest:
                return remembered.result
        result = self._grade(assignment, document)
        if not any(exercise.fault for exercise in result.exercises):  # a fault may not recur
            with suppress(UserError):  # in a read-only folder, checks are only slower
                write_atomically(store, msgpack.encode(_Remembered(digest, result)))
        return result

    def warm_up(self, assignment: str, *, for_script: bool) -> None:
        """Load now what the check of the first wrong answer would otherwise wait for."""
        grader = self._grader_of(assignment)
        if self._warm == (grader, for_script):
            return
        self._warm = (grader, for_script)
        for question in grader.questions:
            load_exercise(grader.bank.folder, question.name)
        if for_script:  # reading any script imports the libraries for that
            read_document("lesson.py", b"# <!-- answer -->")
        if can_fork():  # starting a child has the fork server import these libraries
            allowed = grader.bank.libraries.modules
            libraries = libraries_named_in("\n".join(["scipy", *grader.handout_code]), allowed)
            grader.sandbox.start_child(libraries, {}).end()

    def _grade(self, assignment: str, document: Document | Unreadable) -> Result:
        if isinstance(document, Document):
            document = with_editions(bank_of(assignment), document)
        result = self._grader_of(assignment).grade(document)
        return replace(result, exercises=list(map(in_learners_terms, result.exercises)))

    def _grader_of(self, assignment: str) -> SubmissionGrader:
        if self._grader is None or self._grader.bank.assignment != assignment:
            bank = with_functions_of_any_edition(with_script_statements(bank_of(assignment)))
            self._grader = SubmissionGrader(bank, self._sandbox, is_shown_early=False)
        return self._grader

    def close(self) -> None:
        """Stop the sandbox."""
        self._sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def recognise_assignment(document: Document) -> str:
    """Return the assignment whose names the file defines. Raise `UserError` if there is none."""
    if assignment := assignment_of(document, paths.course_questions()):
        return assignment
    raise UserError(
        f"{document.file_name} defines no exercise of the course. Keep the lesson's names."
    )


@lru_cache(maxsize=32)  # --watch looks at every lesson after each save
def _document_in(file_name: str, data: bytes) -> Document | Unreadable:
    return read_document(file_name, data, for_learner=True)


def _with_companions(file: Path, data: bytes) -> Document | Unreadable:
    """Read the file's data as a document, with the files beside it that its code names."""
    document = _document_in(file.name, data)
    if isinstance(document, Unreadable):
        return document
    return replace(document, files=companions_of(file, "\n".join(c.source for c in document.code)))


def _read(file: Path) -> bytes:
    try:
        limits.enforce_file_size(file.name, file.stat().st_size)
        return file.read_bytes()
    except limits.Rejected as rejection:
        raise UserError(rejection.result_for_learner.reason) from rejection
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from error
