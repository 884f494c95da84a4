"""Pick, among a student's files, the one that is their work on this assignment."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.intake.attempts import (
    QuestionNames,
    assignment_of,
    comparable_content,
    find_definitions,
)
from logitlab.intake.candidates import Candidate, UploadSearch
from logitlab.intake.documents import WHAT_TO_HAND_IN
from logitlab.intake.entries import Entry
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import Document, Unreadable
from logitlab.intake.uploads import Upload
from logitlab.kit.environment.machine_fault import raise_if_shortage
from logitlab.kit.handing_in.companions import is_loaded_by

# A folder such as "hw1_2026_10_24T09_00_00_123456.zip/". The group is the time of the export.
_OTTER_EXPORT = re.compile(r"_(\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d)_\d+\.zip/")
_MAX_DAMAGE_REMARKS = 3
_MAX_LISTED_NAMES = 5
_MAX_NAME_LENGTH = 200


class _Work(NamedTuple):
    """A document that was found in the upload, and how much of an assignment it has."""

    document: Document
    depth: int  # the number of zips around it
    assignment: str | None  # the one whose exercises it defines
    exercises: set[str]  # those of them that are more than a stub

    @property
    def attempted(self) -> int:
        """Return how many exercises it attempts."""
        return len(self.exercises)


def read_upload(upload: Upload, assignment: str, names: QuestionNames) -> Document | Unreadable:
    """Return the student's work on the assignment, or why the upload has none to grade.

    `names` gives the names of the exercises of every assignment, by which work is recognised.
    """
    return _find_work(upload.entries, assignment, names)


def read_student_folder(
    folder: Path, assignment: str, names: QuestionNames
) -> Document | Unreadable:
    """Do what `read_upload` does, for a folder of one student's files such as Gradescope's."""
    return _find_work([Entry("", "folder", str(folder))], assignment, names)


def _find_work(
    entries: Iterable[Entry], assignment: str, names: QuestionNames
) -> Document | Unreadable:
    """Search the entries, choose one document, and attach the files that lie beside it."""
    search = UploadSearch()
    candidates: list[Candidate] = []
    works: list[_Work] = []
    remarks = []

    def is_mostly_done(work: _Work) -> bool:
        return work.assignment == assignment and work.attempted > len(names[assignment]) / 2

    try:
        for level in search.levels(entries):
            candidates += level
            works += filter(None, (_as_work(found, assignment, names) for found in level))
    except Rejected as rejection:
        if not any(map(is_mostly_done, works)):
            return rejection.result
        remarks.append(f"The zips beside the work were not searched. {rejection.result.reason}")
    except OSError as error:
        raise_if_shortage(error, "read an upload")
        return Unreadable("unreadable", f"The upload cannot be read: {error.strerror}.")
    except MemoryError:
        return Unreadable("refused", f"The upload does not fit in memory. {WHAT_TO_HAND_IN}")

    on_assignment = [work for work in works if work.assignment == assignment]
    rivals = _serious_attempts(on_assignment)
    damaged = _damaged_files(candidates)
    # A damaged file may be the real work, so neither a fragment nor an older export stands in.
    for unreadable, depth in damaged:
        if not any(is_mostly_done(work) and work.depth <= depth for work in rivals):
            return unreadable
    best = _front_runners(rivals)
    # An untouched handout is graded only if nothing else in the upload has been worked on.
    if not best or (not best[0].attempted and any(work.attempted for work in works)):
        return _why_no_work(candidates, works, search.passed_over, assignment)
    chosen = _single_document(best, assignment)
    if isinstance(chosen, Unreadable):
        return chosen

    remarks += chosen.remarks
    if others := _other_work(chosen, on_assignment, rivals):
        listed = _list_names([other.file_name for other in others])
        remarks.append(f"{chosen.file_name} was graded, but {listed} holds different work.")
    for unreadable, _ in damaged[:_MAX_DAMAGE_REMARKS]:
        remarks.append(f"Beside the work lies a damaged file: {unreadable.reason}")
    return _with_files_beside(replace(chosen, remarks=tuple(remarks), others=tuple(others)), search)


def _damaged_files(candidates: list[Candidate]) -> list[tuple[Unreadable, int]]:
    """Return the fault and the depth of each notebook, script or zip that could not be read."""
    return [
        (found.outcome, found.depth)
        for found in candidates
        if isinstance(found.outcome, Unreadable)
        and found.outcome.status != "empty"
        and found.is_named_as_work
    ]


def _with_files_beside(document: Document, search: UploadSearch) -> Document:
    """Return the document with its data, modules and pictures, and a remark on any left out."""
    pictures = search.pictures_beside(document)
    files, left_out = search.files_beside(document)
    file_digests = search.digests_beside(document, pictures)
    remarks = list(document.remarks)
    if left_out:
        remarks.append(
            f"The code may need {_list_names(left_out)}, which it was not given: too large, "
            "unreadable, or one of too many files."
        )
    return replace(
        document,
        files=files,
        pictures=pictures,
        file_names=search.names_beside(document, file_digests),
        file_digests=file_digests,
        remarks=tuple(remarks),
    )


def _as_work(found: Candidate, assignment: str, names: QuestionNames) -> _Work | None:
    """Find which assignment a candidate is, and how far it got. None if it is unreadable."""
    if not isinstance(document := found.outcome, Document):
        return None
    best = assignment_of(document, names, assignment)
    attempted = find_definitions(document).attempted.intersection(names[best]) if best else set()
    return _Work(document, found.depth, best, attempted)


def _serious_attempts(works: list[_Work]) -> list[_Work]:
    """Drop those of an assignment's works that cannot be the one to grade. One always stays."""
    # Drop the modules that a notebook loads.
    notebooks = [work.document for work in works if ".ipynb" in work.document.file_name]
    code = "\n".join(cell.source for document in notebooks for cell in document.code)
    if len(works) > 1:
        works = [w for w in works if not is_loaded_by(code, w.document.file_name)] or works
    # Drop stubs and scratch files, which attempt at most half as much as the best.
    most = max((work.attempted for work in works), default=0)
    works = [work for work in works if 2 * work.attempted > most] or works
    # Drop all exports but the latest.
    latest = max(map(_export_time, works), default="")
    return [work for work in works if _export_time(work) in ("", latest)]


def _export_time(work: _Work) -> str:
    """Return the time in the name of the export that holds the work, or "" if none does."""
    times = _OTTER_EXPORT.findall(work.document.file_name)
    return times[-1] if times else ""


def _front_runners(rivals: list[_Work]) -> list[_Work]:
    """Return the rivals that lie in as many zips as the one that attempts most.

    In a tie the outermost wins, so a loose file beats one in a zip unless that one attempts more.
    """
    if not rivals:
        return []
    best = min(rivals, key=lambda work: (-work.attempted, work.depth))
    return [work for work in rivals if work.depth == best.depth]


def _other_work(chosen: Document, works: list[_Work], rivals: list[_Work]) -> list[Document]:
    """Return the documents whose work differs from the chosen one's, and may be meant to count.

    Those are the rivals that attempt something, and any other of the assignment's `works` that
    attempts an exercise which the chosen document and its modules do not.
    """
    code = "\n".join(cell.source for cell in chosen.code)
    graded: set[str] = set()
    for work in works:
        if work.document is chosen or is_loaded_by(code, work.document.file_name):
            graded |= work.exercises
    others = [
        work.document
        for work in works
        if work.document is not chosen
        and (work.exercises - graded or (work.attempted and work in rivals))
    ]
    return [other for other in others if comparable_content(other) != comparable_content(chosen)]


def _single_document(works: list[_Work], assignment: str) -> Document | Unreadable:
    """Return the document to grade if all hold the same work, and otherwise refuse to choose.

    Among copies, a notebook is preferred to a script, and then the shortest name.
    """
    documents = sorted(
        (work.document for work in works),
        key=lambda document: (".ipynb" not in document.file_name, len(document.file_name)),
    )
    if len(documents) == 1 or len(set(map(comparable_content, documents))) == 1:
        return documents[0]
    listed = _list_names([document.file_name for document in documents])
    reason = f"Several files hold different work on {assignment}: {listed}. Hand in only one."
    return Unreadable("ambiguous", reason, tuple(documents))


def _why_no_work(
    candidates: list[Candidate], works: list[_Work], passed_over: list[str], assignment: str
) -> Unreadable:
    """Explain why the upload has nothing to grade for this assignment, as exactly as we can."""
    if others := [work for work in works if work.assignment not in (None, assignment)]:
        other = max(others, key=lambda work: work.attempted)
        reason = f"{other.document.file_name} is {other.assignment}. Hand in {assignment}."
        return Unreadable("wrong assignment", reason)
    named = [found for found in candidates if found.is_named_as_work]
    for found in named or candidates:
        if isinstance(found.outcome, Unreadable):
            return found.outcome
    if named:
        listed = _list_names([found.name for found in named])
        reason = f"No exercise of {assignment} is defined in {listed}. Keep the handout's names."
        return Unreadable("wrong assignment", reason)
    if rest := [found.name for found in candidates] + passed_over:
        reason = f"There is no notebook or script, only {_list_names(rest)}. {WHAT_TO_HAND_IN}"
        return Unreadable("unreadable", reason)
    return Unreadable("empty", f"No file was handed in. {WHAT_TO_HAND_IN}")


def _list_names(names: list[str]) -> str:
    """Return the first few file names for a message, and say how many more there are."""
    listed = ", ".join(name[-_MAX_NAME_LENGTH:] for name in names[:_MAX_LISTED_NAMES])
    if len(names) > _MAX_LISTED_NAMES:
        listed += f" and {len(names) - _MAX_LISTED_NAMES} more"
    return listed
