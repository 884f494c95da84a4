"""How much intake will read, and how it stops. docs/intake.md lists the same figures."""

from typing import Literal

from logitlab.submission import Unreadable

MB = 1_000_000

FILE_BYTES = 100 * MB
CODE_CHARACTERS = 1 * MB
CODE_LINES = 30_000
NOTEBOOK_CELLS = 5_000
JSON_VALUES = 1_000_000  # that are built in memory; an ordinary notebook's outputs are not

UPLOAD_BYTES = 500 * MB  # with its zips expanded
UPLOAD_ENTRIES = 10_000
UPLOAD_DOCUMENTS = 200
UPLOAD_CODE = 5 * MB
ZIP_NESTING = 3

DOWNLOAD_ENTRIES = 200_000


class Rejected(Exception):
    """Ends the reading of a file or an upload. Callers outside intake get its `result`."""

    def __init__(self, status: Literal["empty", "unreadable", "refused"], reason: str) -> None:
        super().__init__(reason)
        self.result = Unreadable(status, reason)


def enforce(amount: int, limit: int, subject: str, unit: str, advice: str) -> None:
    if amount > limit:
        stated = f"{limit // MB} MB" if unit == "bytes" else f"{limit:,} {unit}"
        raise Rejected("refused", f"{subject} is over the limit of {stated}. {advice}")


def enforce_file_size(name: str, size: int) -> None:
    advice = "Clear the notebook's outputs, save it, and hand in that file alone."
    enforce(size, FILE_BYTES, name, "bytes", advice)
