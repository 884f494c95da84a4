"""Pick, among a student's files, the one that is plainly this assignment."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from logitlab.intake.attempts import definitions, substance
from logitlab.intake.candidates import Candidate, Search
from logitlab.intake.documents import WHAT_TO_HAND_IN
from logitlab.intake.entries import Entry
from logitlab.intake.limits import Rejected
from logitlab.intake.uploads import Upload
from logitlab.submission import Document, Unreadable

Names = Mapping[str, Collection[str]]

_OTTER_EXPORT = re.compile(r"_(\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d)_\d+\.zip/")


class _Work(NamedTuple):
    document: Document
    depth: int
    assignment: str | None  # the one whose exercises it defines
    attempted: int  # of those exercises


def read_upload(upload: Upload, assignment: str, names: Names) -> Document | Unreadable:
    """The student's work. `names` gives the names of the exercises of every assignment."""
    return _read(upload.entries, assignment, names)


def read_student_folder(folder: Path, assignment: str, names: Names) -> Document | Unreadable:
    """The same for a folder of one student's files, such as Gradescope's."""
    return _read([Entry("", "folder", str(folder))], assignment, names)


def _read(entries: Iterable[Entry], assignment: str, names: Names) -> Document | Unreadable:
    search = Search()
    candidates: list[Candidate] = []
    works: list[_Work] = []
    most = len(names[assignment]) / 2
    try:
        for level in search.levels(entries):
            candidates += level
            works += filter(None, (_assess(found, assignment, names) for found in level))
            if any(w.assignment == assignment and w.attempted > most for w in works):
                break  # zips that lie beside such work are earlier exports, or data
    except Rejected as rejection:
        return rejection.result
    except OSError as error:
        return Unreadable("unreadable", f"The upload cannot be read: {error.strerror}.")
    except MemoryError:
        return Unreadable("refused", f"The upload does not fit in memory. {WHAT_TO_HAND_IN}")

    ours = _front_runners([work for work in works if work.assignment == assignment])
    # A damaged file may be the real work, so neither a fragment nor an older export stands in.
    for found in candidates:
        if (
            isinstance(found.outcome, Unreadable)
            and found.outcome.status != "empty"
            and found.is_named_as_work
            and not any(w.attempted > most and w.depth <= found.depth for w in ours)
        ):
            return found.outcome
    if ours and (ours[0].attempted or not any(work.attempted for work in works)):
        return _the_one(ours, assignment)
    return _nothing_of_ours(candidates, works, search.passed_over, assignment)


def _assess(found: Candidate, assignment: str, names: Names) -> _Work | None:
    if not isinstance(found.outcome, Document):
        return None
    defined = definitions(found.outcome)

    def share(of: str) -> float:
        return len(defined.named.intersection(names[of])) / max(len(names[of]), 1)

    # Later work may carry earlier functions along, so a tie goes to the later assignment, and
    # one function that belongs to this assignment alone outweighs any number of earlier ones.
    best = max(names, key=lambda other: (share(other), other))
    own = set(names[assignment]).difference(*(names[o] for o in names if o != assignment))
    if own & defined.functions and (best < assignment or share(assignment) == share(best)):
        best = assignment
    attempted = len(defined.attempted.intersection(names[best]))
    return _Work(found.outcome, found.depth, best if share(best) else None, attempted)


def _front_runners(works: list[_Work]) -> list[_Work]:
    """Drop stubs and scratch files, then all but the outermost, then earlier exports."""
    if not works:
        return []
    most = max(work.attempted for work in works)
    works = [work for work in works if 2 * work.attempted > most] or works
    outermost = min(work.depth for work in works)
    works = [work for work in works if work.depth == outermost]
    times = ["".join(_OTTER_EXPORT.findall(work.document.file_name)[-1:]) for work in works]
    if all(times):
        works = [work for work, time in zip(works, times, strict=True) if time == max(times)]
    return works


def _the_one(works: list[_Work], assignment: str) -> Document | Unreadable:
    documents = sorted(
        (work.document for work in works),
        key=lambda document: (".ipynb" not in document.file_name, len(document.file_name)),
    )
    if len(documents) == 1 or len(set(map(substance, documents))) == 1:
        return documents[0]
    listed = _listed([document.file_name for document in documents])
    reason = f"Several files hold different work on {assignment}: {listed}. Hand in only one."
    return Unreadable("ambiguous", reason)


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
