"""Pick, among a student's files, the one that is plainly this assignment."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.intake.attempts import QuestionNames, assignment_of, definitions, substance
from logitlab.intake.candidates import Candidate, Search
from logitlab.intake.documents import WHAT_TO_HAND_IN
from logitlab.intake.entries import Entry
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import Document, Unreadable
from logitlab.intake.uploads import Upload
from logitlab.kit.environment.machine_fault import raise_if_shortage
from logitlab.kit.handing_in.companions import is_loaded_by

_OTTER_EXPORT = re.compile(r"_(\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d)_\d+\.zip/")


class _Work(NamedTuple):
    document: Document
    depth: int
    assignment: str | None  # the one whose exercises it defines
    attempted: int  # of those exercises


def read_upload(upload: Upload, assignment: str, names: QuestionNames) -> Document | Unreadable:
    """The student's work. `names` gives the names of the exercises of every assignment."""
    return _read(upload.entries, assignment, names)


def read_student_folder(
    folder: Path, assignment: str, names: QuestionNames
) -> Document | Unreadable:
    """The same for a folder of one student's files, such as Gradescope's."""
    return _read([Entry("", "folder", str(folder))], assignment, names)


def _read(entries: Iterable[Entry], assignment: str, names: QuestionNames) -> Document | Unreadable:
    search = Search()
    candidates: list[Candidate] = []
    works: list[_Work] = []
    most, remarks = len(names[assignment]) / 2, []
    try:
        for level in search.levels(entries):
            candidates += level
            works += filter(None, (_assess(found, assignment, names) for found in level))
    except Rejected as rejection:
        if not any(work.assignment == assignment and work.attempted > most for work in works):
            return rejection.result
        remarks.append(f"The zips beside the work were not searched. {rejection.result.reason}")
    except OSError as error:
        raise_if_shortage(error, "read an upload")
        return Unreadable("unreadable", f"The upload cannot be read: {error.strerror}.")
    except MemoryError:
        return Unreadable("refused", f"The upload does not fit in memory. {WHAT_TO_HAND_IN}")

    rivals = _rivals([work for work in works if work.assignment == assignment])
    ours = _front_runners(rivals)
    # A damaged file may be the real work, so neither a fragment nor an older export stands in.
    damaged = [
        (found.outcome, found.depth)
        for found in candidates
        if isinstance(found.outcome, Unreadable)
        and found.outcome.status != "empty"
        and found.is_named_as_work
    ]
    for unreadable, depth in damaged:
        if not any(work.attempted > most and work.depth <= depth for work in rivals):
            return unreadable
    if not ours or (not ours[0].attempted and any(work.attempted for work in works)):
        return _nothing_of_ours(candidates, works, search.passed_over, assignment)
    chosen = _the_one(ours, assignment)
    if isinstance(chosen, Unreadable):
        return chosen
    if others := _other_work(chosen, rivals):
        listed = _listed([other.file_name for other in others])
        remarks.append(f"{chosen.file_name} was graded, but {listed} holds different work.")
    remarks += [f"Beside the work lies a damaged file: {u.reason}" for u, _ in damaged[:3]]
    pictures = search.pictures_beside(chosen)
    files, left_out = search.files_beside(chosen)
    if left_out:
        remarks.append(
            f"The code may need {_listed(left_out)}, which it was not given: too large, "
            "unreadable, or one of too many files."
        )
    return replace(
        chosen,
        files=files,
        pictures=pictures,
        file_names=search.names_beside(chosen, pictures),
        remarks=tuple(remarks),
        others=tuple(others),
    )


def _assess(found: Candidate, assignment: str, names: QuestionNames) -> _Work | None:
    if not isinstance(document := found.outcome, Document):
        return None
    best = assignment_of(document, names, assignment)
    attempted = definitions(document).attempted.intersection(names[best]) if best else ()
    return _Work(document, found.depth, best, len(attempted))


def _rivals(works: list[_Work]) -> list[_Work]:
    """Drops the modules that a notebook loads, stubs and scratch files, and earlier exports."""
    notebooks = [work.document for work in works if ".ipynb" in work.document.file_name]
    code = "\n".join(cell.source for document in notebooks for cell in document.code)
    if len(works) > 1:
        works = [w for w in works if not is_loaded_by(code, w.document.file_name)] or works
    most = max((work.attempted for work in works), default=0)
    works = [work for work in works if 2 * work.attempted > most] or works
    times = ["".join(_OTTER_EXPORT.findall(work.document.file_name)[-1:]) for work in works]
    return [work for work, time in zip(works, times, strict=True) if time in ("", max(times))]


def _front_runners(rivals: list[_Work]) -> list[_Work]:
    """A loose file beats one in a zip, unless that one attempts more."""
    best = min(rivals, key=lambda work: (-work.attempted, work.depth), default=None)
    return [work for work in rivals if best and work.depth == best.depth]


def _other_work(chosen: Document, rivals: list[_Work]) -> list[Document]:
    others = [work.document for work in rivals if work.attempted and work.document is not chosen]
    return [other for other in others if substance(other) != substance(chosen)]


def _the_one(works: list[_Work], assignment: str) -> Document | Unreadable:
    documents = sorted(
        (work.document for work in works),
        key=lambda document: (".ipynb" not in document.file_name, len(document.file_name)),
    )
    if len(documents) == 1 or len(set(map(substance, documents))) == 1:
        return documents[0]
    listed = _listed([document.file_name for document in documents])
    reason = f"Several files hold different work on {assignment}: {listed}. Hand in only one."
    return Unreadable("ambiguous", reason, tuple(documents))


def _nothing_of_ours(
    candidates: list[Candidate], works: list[_Work], passed_over: list[str], assignment: str
) -> Document | Unreadable:
    if others := [work for work in works if work.assignment not in (None, assignment)]:
        other = max(others, key=lambda work: work.attempted)
        reason = f"{other.document.file_name} is {other.assignment}. Hand in {assignment}."
        return Unreadable("wrong assignment", reason)
    named = [found for found in candidates if found.is_named_as_work]
    for found in named or candidates:
        if isinstance(found.outcome, Unreadable):
            return found.outcome
    if named:
        listed = _listed([found.name for found in named])
        reason = f"No exercise of {assignment} is defined in {listed}. Keep the handout's names."
        return Unreadable("wrong assignment", reason)
    if rest := [found.name for found in candidates] + passed_over:
        reason = f"There is no notebook or script, only {_listed(rest)}. {WHAT_TO_HAND_IN}"
        return Unreadable("unreadable", reason)
    return Unreadable("empty", f"No file was handed in. {WHAT_TO_HAND_IN}")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(name[-200:] for name in names[:5]) + more
