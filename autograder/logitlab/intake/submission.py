"""The records that intake hands to the rest of the engine: labels, documents and refusals."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from logitlab.kit.kernel.saved_verdicts import SavedVerdict
from logitlab.kit.source.statements import Code
from logitlab.kit.written.cells import NotebookCell


class UploadLabel(Struct, frozen=True):
    """What a download says of one upload. The roster (course/people.py) decides whose it is."""

    key: str  # unique in the class whatever the letter case, and safe as a folder name
    name: str = ""
    ids: tuple[str, ...] = ()  # what a gradebook may know them by: user id, login, email
    submitted_at: datetime | None = None  # naive where the download gives no time zone
    flagged_late: bool = False  # Canvas says whether work is late, never how late
    remarks: tuple[str, ...] = ()  # for the instructor, such as "attempt 2 of 2"
    file_number: int = 0  # Canvas numbers files as they arrive, so a later upload has a higher one
    system: str = ""  # the LMS that named the upload, or ""
    return_to: tuple[str, ...] = ()  # the file names under which that LMS takes feedback for it

    @property
    def is_named_by_file_only(self) -> bool:
        """Say whether only a file's name, and no LMS, tells whose upload it is."""
        return self.ids == (self.name,) and not self.submitted_at

    @property
    def may_have_more_ids(self) -> bool:
        """Say whether the student may have more ids, which only a gradebook's export shows."""
        return self.system not in ("", "Gradescope")

    def is_before(self, other: "UploadLabel") -> bool:
        """Say whether this upload came before the other. False if their times cannot tell."""
        first, second = self.submitted_at, other.submitted_at
        if first is None or second is None or bool(first.tzinfo) != bool(second.tzinfo):
            return False
        return first < second

    @property
    def lateness(self) -> str:
        """Return its time and its late flag as one text, which changes if either does."""
        return f"{self.submitted_at} {self.flagged_late}"


class Document(Struct, frozen=True):
    """A notebook or script that could be read."""

    file_name: str
    code: tuple[Code, ...]  # a script has one cell for each statement
    text: str  # every cell in order, prose included
    verdicts: tuple[SavedVerdict, ...] = ()  # what its saved check cells show; not to be trusted
    files: dict[str, bytes] = {}  # handed in beside it, by their paths from its folder
    remarks: tuple[str, ...] = ()  # for staff: code in the upload that was not run, or damage
    cells: tuple[NotebookCell, ...] = ()  # prose and outputs included, for people to read
    pictures: dict[str, bytes] = {}  # the files that its prose names, by their paths like `files`
    file_names: tuple[str, ...] = ()  # of all other files in the upload, as paths like those
    others: "tuple[Document, ...]" = ()  # different work in the same upload, which was not graded
    file_digests: dict[str, str] = {}  # of those `file_names` that may hold a written answer


class Unreadable(Struct, frozen=True):
    """An upload that holds nothing to grade."""

    status: Literal["empty", "unreadable", "wrong assignment", "ambiguous", "refused"]
    reason: str  # for the student and the instructor: the cause, and what to hand in instead
    others: tuple[Document, ...] = ()  # if "ambiguous": the files that hold different work
