"""What intake hands to the rest of the engine."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class Student(Struct, frozen=True):
    """Whose work this is, as far as the download tells."""

    key: str  # unique in the class whatever the letter case, and safe as a folder name
    name: str = ""
    ids: tuple[str, ...] = ()  # what a gradebook may know them by: user id, login, email
    submitted_at: datetime | None = None  # naive where the download gives no time zone
    flagged_late: bool = False  # Canvas says whether work is late, never how late
    remarks: tuple[str, ...] = ()  # for the instructor, such as "attempt 2 of 2"


class Code(Struct, frozen=True):
    """A notebook cell or a whole script, as plain Python that keeps its line numbers."""

    place: str  # "cell 7", or the script's name
    source: str
    first_line: int = 1  # 2 for the body of a %%time cell


class Document(Struct, frozen=True):
    """A notebook or script that could be read."""

    file_name: str
    code: tuple[Code, ...]
    text: str  # every cell in order, prose included: written answers are found in it


class Unreadable(Struct, frozen=True):
    """An upload that holds nothing to grade."""

    status: Literal["empty", "unreadable", "wrong assignment", "ambiguous", "refused"]
    reason: str  # for the student and the instructor: the cause, and what to hand in instead
