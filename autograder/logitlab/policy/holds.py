"""A hold: a reason why a grade waits for a person, and how they can settle it.

`classroom/grades/holding.py` decides which holds a grade has.
"""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct


class Code(StrEnum):
    """The kinds of hold. `grade --confirm` takes these values."""

    # The upload
    NOT_SUBMITTED = "not-submitted"
    UNREADABLE = "unreadable"
    OTHER_FILE = "other-file"
    OLDER_UPLOAD = "older-upload"
    SUPPLIED_FIRST = "supplied-first"
    SEVERAL_UPLOADS = "several-uploads"
    EARLIER_TERM = "earlier-term"
    REVISION = "revision"
    REFUSED_ROW = "refused-row"
    # The scores
    UNMARKED = "unmarked"
    NO_SCORE = "no-score"
    MARKS_DISAGREE = "marks-disagree"
    DISPUTED = "disputed"
    LIMIT = "limit"
    UNCLEAR = "unclear"
    OTHERS_ID = "others-id"
    EARLIER_CASES = "earlier-cases"
    LOWERED = "lowered"
    # Groups, course.toml and the gradebook
    GROUP_DIFFERS = "group-differs"
    NEW_GROUPS = "new-groups"
    BAD_ENTRY = "bad-entry"
    UNKNOWN_ID = "unknown-id"
    OLD_ENTRY = "old-entry"
    DRAFT = "draft"
    GRADEBOOK_CELL = "gradebook-cell"
    # Lateness
    HOW_LATE = "how-late"
    NO_DUE = "no-due"
    NO_WORKSHEET = "no-worksheet"
    SLIP_DAYS = "slip-days"
    # These ask for a look, and let the grade go out
    BLANK = "blank"
    SHARED_ID = "shared-id"
    SUPPLIED_FILE = "supplied-file"
    LOOK = "look"


ABOUT_LATENESS = {Code.HOW_LATE, Code.NO_DUE, Code.NO_WORKSHEET, Code.SLIP_DAYS}
_ONLY_A_LOOK = {Code.BLANK, Code.SHARED_ID, Code.SUPPLIED_FILE, Code.LOOK}
_OF_THE_CLASS = {Code.NO_DUE, Code.NO_WORKSHEET, Code.NEW_GROUPS, Code.UNKNOWN_ID}
_PERSONAL = {Code.LOWERED, Code.SLIP_DAYS}


class Hold(Struct, frozen=True):
    code: Code
    why: str
    how: str = ""  # to settle it
    question: str = ""
    # The facts that `--confirm` vouches for. If they change, the hold comes back.
    subject: str | None = None  # None if `--confirm` cannot settle it
    confirm_with: str = ""  # the word to give `--confirm`

    @property
    def blocks(self) -> bool:
        """Whether the grade stays out of the gradebook, the feedback zip and the term's total."""
        return self.code not in _ONLY_A_LOOK

    @property
    def is_of_class(self) -> bool:
        """Whether one step settles it for everyone, so that it is said only once."""
        return self.code in _OF_THE_CLASS

    @property
    def is_personal(self) -> bool:
        """Whether each member of a group must be confirmed apart, and not through its upload."""
        return self.code in _PERSONAL

    @property
    def confirmation(self) -> str:
        """What a class stores once the instructor has confirmed it."""
        return f"{self.code} {self.subject}"


def describe(holds: Sequence[Hold]) -> str:
    """Each reason, and then each way to settle one. No sentence is said twice."""
    names = (hold.confirm_with for hold in holds if hold.confirm_with)
    start = "Or, if all is well," if any(hold.how for hold in holds) else "If all is well,"
    confirming = [f"{start} grade with --confirm {name}." for name in names]
    sentences = [*(hold.why for hold in holds), *(hold.how for hold in holds), *confirming]
    return " ".join(_with_full_stop(text) for text in dict.fromkeys(sentences) if text)


def _with_full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
