"""Turn the pieces of a download into one upload for each student."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from logitlab.intake.entries import Entry
from logitlab.intake.submission import UploadLabel

_MAX_NAME_LENGTH = 40  # characters of a student's name in a key
_MAX_KEY_BYTES = 200
# Characters that some system forbids in a folder's name, and starts and ends that cause trouble:
# a key must not be hidden, or read as an option or a spreadsheet's formula.
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[-=+@. ]|[. ]$')
_RESERVED_BY_WINDOWS = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


class Upload(Struct, frozen=True):
    """One student's files, by reference: cheap to send to a worker process."""

    student: UploadLabel
    entries: tuple[Entry, ...]


class Download(Struct, frozen=True):
    """All the uploads that were found in what the instructor gave, and its layout."""

    layout: str  # "Canvas", "Moodle", ..., "plain folder" or "single file"
    uploads: list[Upload]  # sorted by key


def student_key(name: str, identifier: str) -> str:
    """Return a key like "Student-One_1234". The id keeps students with one name apart."""
    readable = "-".join(re.findall(r"\w+", name))[:_MAX_NAME_LENGTH]
    return "_".join(part for part in (readable, identifier) if part)


def combine(pieces: Iterable[Upload]) -> list[Upload]:
    """Join the pieces that share a key, keep the latest attempt, and make the keys safe."""
    by_student: dict[str, list[Upload]] = defaultdict(list)
    for piece in pieces:
        by_student[piece.student.key].append(piece)
    uses = Counter(safe_key(key).casefold() for key in by_student)
    uploads = []
    for key, theirs in by_student.items():
        # If two keys clash, both get a hash, so that a key never passes to another student.
        safe = safe_key(key) if uses[safe_key(key).casefold()] == 1 else _with_hash(key)
        upload = _latest_attempt(theirs)
        uploads.append(Upload(replace(upload.student, key=safe), upload.entries))
    return sorted(uploads, key=lambda upload: upload.student.key)


def _latest_attempt(pieces: list[Upload]) -> Upload:
    """Merge one student's pieces into an upload, keeping only those with the latest time."""
    times: set[datetime | None] = {piece.student.submitted_at for piece in pieces}
    # Where a time is missing, nothing says which is the latest, so every file stays a candidate.
    if len(times) > 1 and None not in times:
        last = max(time for time in times if time)
        pieces = [piece for piece in pieces if piece.student.submitted_at == last]
        remarks: tuple[str, ...] = (f"attempt {len(times)} of {len(times)}",)
    else:
        remarks = ()
    student = replace(
        pieces[0].student,
        flagged_late=any(piece.student.flagged_late for piece in pieces),
        file_number=min(piece.student.file_number for piece in pieces),
        return_to=tuple(sorted({name for p in pieces for name in p.student.return_to})),
        remarks=tuple(dict.fromkeys(r for p in pieces for r in p.student.remarks)) + remarks,
    )
    return Upload(student, tuple(entry for piece in pieces for entry in piece.entries))


def safe_key(key: str) -> str:
    """Return the key if it can name a folder on any system, and otherwise a form that can."""
    has_usable_length = 0 < len(key.encode()) <= _MAX_KEY_BYTES
    if not has_usable_length or _UNSAFE.search(key) or _RESERVED_BY_WINDOWS.match(key):
        return _with_hash(key)
    return key


def _with_hash(key: str) -> str:
    """Return the key's words and a short hash of it, so that different keys stay different."""
    return student_key(key, hashlib.sha256(key.encode()).hexdigest()[:8])
