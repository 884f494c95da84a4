"""The `id` cell of a mark sheet, which says what the row showed when it was written.

Spreadsheets rewrite whatever looks like a number or a date, and this looks like neither:

    v3/question/student/digest of the answer/out of/ids of the marks shown, joined by dots/points/

The points are those that the row showed, which depend on the rubric's weights at that time. Format
2 lacks them. Format 1 lacks the ids too. If its answer had changed since it was marked, the earlier
answer's digest, mark and scale stand in their place.
"""

import re
from urllib.parse import quote, unquote

from msgspec import Struct

from logitlab.sheets.marks.record import FORMAT
from logitlab.support.errors import UserError

_NUMBER = r"(\d{1,9}(?:\.\d+)?(?:e-\d+)?)"
_DIGEST = "[0-9a-f]{12}"
_START = rf"/([^/]+)/([^/]+)/({_DIGEST})/{_NUMBER}/"  # question, student, digest and out of
_FORMAT_1 = re.compile(rf"v1{_START}(?:({_DIGEST})/{_NUMBER}/{_NUMBER}/)?", re.IGNORECASE)
_SHOWN = rf"(new|{_DIGEST}(?:\.{_DIGEST})*)/"
_FORMAT_2 = re.compile(rf"v2{_START}{_SHOWN}", re.IGNORECASE)
_FORMAT_3 = re.compile(rf"v3{_START}{_SHOWN}(?:none|{_NUMBER})/", re.IGNORECASE)
VERSION = re.compile(r"v(\d{1,9})/", re.IGNORECASE)  # how an id of any format starts


class RowId(Struct, frozen=True):
    """Which answer a row of a mark sheet is for, and which marks it showed when it was written."""

    question: str
    student: str
    digest: str  # of the answer
    out_of: float
    shown: tuple[str, ...] = ()  # the ids of the marks
    points: float | None = None  # what the row showed; from format 3 on
    format: int = FORMAT
    earlier: tuple[str, float, float] | None = None  # format 1: digest, points and out_of

    def __str__(self) -> str:
        """Return the text of the `id` cell, in the latest format."""
        names = [quote(self.question, safe=""), quote(self.student, safe="")]
        parts = [*names, self.digest, f"{self.out_of:.15g}", ".".join(self.shown) or "new"]
        parts.append("none" if self.points is None else f"{self.points:.15g}")
        return f"v{FORMAT}/{'/'.join(parts)}/"  # the last slash shows up an id that was cut short


def parse_row_id(text: str) -> RowId:
    """Read an `id` cell of format 1, 2 or 3. Raises a `UserError` for any other text."""
    parts = _FORMAT_3.fullmatch(text) or _FORMAT_2.fullmatch(text) or _FORMAT_1.fullmatch(text)
    if parts is None:
        if (version := VERSION.match(text)) and int(version[1]) > FORMAT:
            raise UserError(f"it has format {version[1]}; upgrade logitlab, which reads {FORMAT}.")
        raise UserError("its id is missing or damaged. Undo that change, or delete the row.")
    start = unquote(parts[1]), unquote(parts[2]), parts[3].lower(), float(parts[4])
    if parts.re is _FORMAT_1:
        earlier = (parts[5].lower(), float(parts[6]), float(parts[7])) if parts[5] else None
        return RowId(*start, format=1, earlier=earlier)
    shown = tuple(re.findall(_DIGEST, parts[5].lower()))
    if parts.re is _FORMAT_2:
        return RowId(*start, shown, format=2)
    return RowId(*start, shown, float(parts[6]) if parts[6] else None)
