"""What intake hands to the rest of the engine."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from logitlab.kit.kernel.saved_verdicts import SavedVerdict
from logitlab.kit.source.statements import Code
from logitlab.kit.written.cells import NotebookCell


class UploadLabel(Struct, frozen=True):
    """What a download says of one upload. Whose it is, is for the roster to say (people.py)."""

    key: str  # unique in the class whatever the letter case, and safe as a folder name
    name: str = ""
    ids: tuple[str, ...] = ()  # what a gradebook may know them by: user id, login, email
    submitted_at: datetime | None = None  # naive where the download gives no time zone
    flagged_late: bool = False  # Canvas says whether work is late, never how late
    remarks: tuple[str, ...] = ()  # for the instructor, such as "attempt 2 of 2"
    file_number: int = 0  # Canvas numbers files as they arrive, so a later upload has a higher one
    system: str = ""  # the LMS that named the upload
    return_to: tuple[str, ...] = ()  # the names under which it would take a feedback file

    @property
    def is_loose(self) -> bool:
        """Whether only a file's name, and no LMS, says whose it is."""
        return self.ids == (self.name,) and not self.submitted_at

    @property
    def lacks_logins(self) -> bool:
        """Whether the student may have more ids, which only the gradebook's export shows."""
        return self.system not in ("", "Gradescope")

    def is_before(self, other: "UploadLabel") -> bool:
        """Whether both have a time, and this one's is the earlier."""
        first, second = self.submitted_at, other.submitted_at
        return bool(
            first and second and bool(first.tzinfo) == bool(second.tzinfo) and first < second
        )

    @property
    def lateness(self) -> str:
        """All that the download says of when it came, to compare with another upload's."""
        return f"{self.submitted_at} {self.flagged_late}"


class Document(Struct, frozen=True):
    """A notebook or script that could be read."""

    file_name: str
    code: tuple[Code, ...]  # a script has one cell for each statement
    text: str  # every cell in order, prose included
    verdicts: tuple[SavedVerdict, ...] = ()  # what its check cells showed, by its own account
    files: dict[str, bytes] = {}  # handed in beside it, by their paths from its folder
    remarks: tuple[str, ...] = ()  # for staff: other work in the upload, or a damaged file
    cells: tuple[NotebookCell, ...] = ()  # prose and outputs included, for people to read
    pictures: dict[str, bytes] = {}  # the files that its prose names, by their paths like `files`
    file_names: tuple[str, ...] = ()  # of all else in the upload, named like `pictures`
    others: "tuple[Document, ...]" = ()  # different work in the same upload, which was not graded


class Unreadable(Struct, frozen=True):
    """An upload that holds nothing to grade."""

    status: Literal["empty", "unreadable", "wrong assignment", "ambiguous", "refused"]
    reason: str  # for the student and the instructor: the cause, and what to hand in instead
    others: tuple[Document, ...] = ()  # the files between which it could not choose
