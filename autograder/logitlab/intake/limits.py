"""The limits on what intake reads, and the error that ends a reading.

docs/intake.md lists the same figures.
"""

from typing import Literal, NamedTuple

from logitlab.intake.submission import Unreadable

MB = 1_000_000

# For one file.
FILE_BYTES = 100 * MB
CODE_CHARACTERS = 1 * MB
CODE_LINES = 30_000
NOTEBOOK_CELLS = 5_000
JSON_VALUES = 1_000_000  # that are built in memory; an ordinary notebook's outputs are not

# For all that one student handed in.
UPLOAD_BYTES = 500 * MB  # with its zips expanded
UPLOAD_ENTRIES = 10_000  # files and folders
UPLOAD_DOCUMENTS = 200  # files that are named as notebooks or scripts
UPLOAD_CODE = 5 * MB  # characters
ZIP_NESTING = 3  # zips within zips

# For a download, and for the zips of one upload together. These count what is skipped as well, and
# leave room for an environment: a handout's has about 30,000 entries, and zips to 300 MB.
ZIP_ENTRIES = 200_000
ZIP_BYTES = 1_000 * MB  # not for a download

HAND_IN_LESS = "Hand in only the notebook, or the zip that its last cell exports."


class Advice(NamedTuple):
    """What to do about a rejected file. A student hands it in, but a self-learner only checks."""

    for_student: str
    for_learner: str


def advice_to_retry(step: str) -> Advice:
    """Return the advice to take this step, such as "Save your work", and then try again."""
    return Advice(f"{step} and hand it in again.", f"{step} and try again.")


class Rejected(Exception):
    """Ends the reading of a file or an upload. `read_upload` turns it into an `Unreadable`."""

    def __init__(
        self,
        status: Literal["empty", "unreadable", "refused"],
        problem: str,
        advice: Advice | str = "",
    ) -> None:
        advice = Advice(advice, advice) if isinstance(advice, str) else advice
        self.result = Unreadable(status, f"{problem} {advice.for_student}".rstrip())
        self.result_for_learner = Unreadable(status, f"{problem} {advice.for_learner}".rstrip())
        super().__init__(self.result.reason)


def enforce(amount: int, limit: int, subject: str, unit: str, advice: Advice | str) -> None:
    """Raise `Rejected` if a count is over its limit. `subject` and `unit` word the message."""
    if amount > limit:
        raise Rejected("refused", f"{subject} is over the limit of {limit:,} {unit}.", advice)


def enforce_bytes(size: int, limit: int, subject: str, advice: Advice | str) -> None:
    """Raise `Rejected` if a size in bytes is over its limit, which the message gives in MB."""
    if size > limit:
        raise Rejected("refused", f"{subject} is over the limit of {limit // MB:,} MB.", advice)


def enforce_file_size(name: str, size: int) -> None:
    """Raise `Rejected` if one file is too large to be read into memory."""
    step = "Clear the notebook's outputs, save it,"
    advice = Advice(f"{step} and hand in that file alone.", f"{step} and check that file alone.")
    enforce_bytes(size, FILE_BYTES, name, advice)
