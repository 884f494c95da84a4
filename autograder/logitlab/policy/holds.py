"""Holds: the reasons why a grade waits for a person, and how each can be settled.

classroom/grades/__init__.py says how to add a kind of hold.
"""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct


class Code(StrEnum):
    """The kinds of hold. Classes store these values with confirmations, so never change one."""

    # The upload
    NOT_SUBMITTED = "not-submitted"  # no work of theirs has been found
    UNREADABLE = "unreadable"  # the upload cannot be graded, or its result is missing
    OTHER_FILE = "other-file"  # points were lost, and some code is damaged or was not run
    OLDER_UPLOAD = "older-upload"  # it may be older than the upload that it replaced
    SUPPLIED_FIRST = "supplied-first"  # it has replaced a file that the instructor supplied
    SEVERAL_UPLOADS = "several-uploads"  # one student has uploads under several keys
    EARLIER_TERM = "earlier-term"  # it may be from another term's download
    REVISION = "revision"  # it is in doubt whether new work is a revision or replaces the old
    REFUSED_ROW = "refused-row"  # a quiz's row that was refused may be theirs
    # The scores
    UNMARKED = "unmarked"  # a written answer has no mark yet
    NO_SCORE = "no-score"  # a question could not be graded, as when it is of another edition
    MARKS_DISAGREE = "marks-disagree"  # a written answer has different marks
    OTHER_RUBRIC = "other-rubric"  # a mark came from ticks, and the rubric has gained an item since
    DISPUTED = "disputed"  # a check passed in the student's notebook, but not here
    LIMIT = "limit"  # points may have been lost to a limit, or to code that the grader skipped
    UNCLEAR = "unclear"  # a quiz's answer may have been typed in wrongly
    OTHERS_ID = "others-id"  # the id that picked their data belongs to somebody else
    EARLIER_CASES = "earlier-cases"  # graded on other cases, limits or versions than the class
    LOWERED = "lowered"  # a grade that has gone out would fall, and nobody asked for that
    # Groups, course.toml and the gradebook
    GROUP_DIFFERS = "group-differs"  # a group's members have handed in different work
    NEW_GROUPS = "new-groups"  # the groups have changed since the class was graded
    BAD_ENTRY = "bad-entry"  # a setting cannot be applied, or contradicts another
    UNKNOWN_ID = "unknown-id"  # course.toml names a student whose upload has not been found
    OLD_ENTRY = "old-entry"  # the work has changed since an override or a time was set for it
    DRAFT = "draft"  # Moodle calls the work a draft
    GRADEBOOK_CELL = "gradebook-cell"  # their cell is locked, or may hold somebody's decision
    # Lateness
    HOW_LATE = "how-late"  # the number of late days cannot be told
    NO_DUE = "no-due"  # the uploads have times, but the assignment has no `due`
    NO_WORKSHEET = "no-worksheet"  # Moodle's worksheet, which says who is late, is needed
    SLIP_DAYS = "slip-days"  # the slip days spent on an earlier assignment are not known
    # These ask for a look, and let the grade go out
    BLANK = "blank"  # no question has been started
    SHARED_ID = "shared-id"  # another upload used the same id to pick its data
    SUPPLIED_FILE = "supplied-file"  # the instructor's file still counts, but may be out of date
    LOOK = "look"  # anything else that is worth a look


# While a grade has one of these, its late penalty is not known.
PENALTY_UNKNOWN = {Code.HOW_LATE, Code.NO_DUE, Code.NO_WORKSHEET, Code.SLIP_DAYS}
# These let the grade go out.
_NOT_BLOCKING = {Code.BLANK, Code.SHARED_ID, Code.SUPPLIED_FILE, Code.LOOK}
# These are listed once for the class. If one can be confirmed, its message offers `--confirm CODE`.
_CLASS_WIDE = {Code.NO_DUE, Code.NO_WORKSHEET, Code.NEW_GROUPS, Code.UNKNOWN_ID, Code.OTHER_RUBRIC}
# These are confirmed for one member of a group, and not for all who share the upload.
_CONFIRMED_PER_MEMBER = {Code.LOWERED, Code.SLIP_DAYS}


class Hold(Struct, frozen=True):
    """One reason why a grade waits for the instructor, or is worth their look."""

    code: Code
    why: str  # a sentence for the instructor
    how: str = ""  # a sentence that says how to settle it
    question: str = ""  # the name of the question, if it is about only one
    # The facts that `--confirm` vouches for, such as an upload's key and digest. If they change,
    # the hold comes back. None if `--confirm` cannot settle it.
    subject: str | None = None
    confirm_with: str = ""  # the word to give `--confirm`, which holding.py fills in

    @property
    def blocks(self) -> bool:
        """Say whether it keeps the grade out of the gradebook, feedback zip and term's total."""
        return self.code not in _NOT_BLOCKING

    @property
    def is_class_wide(self) -> bool:
        """Say whether one step settles it for the whole class, so that it is listed once."""
        return self.code in _CLASS_WIDE

    @property
    def is_confirmed_per_member(self) -> bool:
        """Say whether it must be confirmed separately for each member of a group."""
        return self.code in _CONFIRMED_PER_MEMBER

    @property
    def confirmation(self) -> str:
        """Return the text that a class stores when the instructor confirms this hold."""
        return f"{self.code} {self.subject}"


def describe(holds: Sequence[Hold]) -> str:
    """Return one paragraph with every reason, and then every way to settle one, without repeats."""
    reasons = [hold.why for hold in holds]
    remedies = [hold.how for hold in holds if hold.how]
    start = "Or, if all is well," if remedies else "If all is well,"
    for hold in holds:
        if hold.confirm_with:
            remedies.append(f"{start} grade with --confirm {hold.confirm_with}.")
    return " ".join(_with_full_stop(text) for text in dict.fromkeys(reasons + remedies) if text)


def _with_full_stop(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
