"""The `id` cell of a mark sheet, which says what the row showed when it was written.

Spreadsheets rewrite whatever looks like a number or a date, and this looks like neither:

    v2/question/student/digest of the answer/out of/ids of the marks shown, joined by dots/

In format 1 the last part is missing. If the answer had changed since it was marked, the earlier
answer's digest, mark and scale stand in its place.
"""

import re
from urllib.parse import quote, unquote

from msgspec import Struct

from logitlab.errors import UserError
from logitlab.sheets.marks import FORMAT

_NUMBER = r"(\d{1,9}(?:\.\d+)?(?:e-\d+)?)"
_DIGEST = "[0-9a-f]{12}"
_START = rf"/([^/]+)/([^/]+)/({_DIGEST})/{_NUMBER}/"
_FORMAT_1 = re.compile(rf"v1{_START}(?:({_DIGEST})/{_NUMBER}/{_NUMBER}/)?", re.IGNORECASE)
_FORMAT_2 = re.compile(rf"v2{_START}(new|{_DIGEST}(?:\.{_DIGEST})*)/", re.IGNORECASE)
VERSION = re.compile(r"v(\d{1,9})/", re.IGNORECASE)


class RowId(Struct, frozen=True):
    question: str
    student: str
    digest: str
    out_of: float
    shown: tuple[str, ...] = ()
    earlier: tuple[str, float, float] | None = None  # format 1 only

    def __str__(self) -> str:
        names = [quote(self.question, safe=""), quote(self.student, safe="")]
        parts = [*names, self.digest, f"{self.out_of:.15g}", ".".join(self.shown) or "new"]
        return f"v{FORMAT}/{'/'.join(parts)}/"  # the last slash shows up an id that was cut short


def parse_row_id(text: str) -> RowId:
    parts = _FORMAT_2.fullmatch(text) or _FORMAT_1.fullmatch(text)
    if parts is None:
        if (version := VERSION.match(text)) and int(version[1]) > FORMAT:
            raise UserError(f"it has format {version[1]}; upgrade logitlab, which reads {FORMAT}.")
        raise UserError("its id is missing or damaged. Undo that change, or delete the row.")
    start = unquote(parts[1]), unquote(parts[2]), parts[3].lower(), float(parts[4])
    if parts.re is _FORMAT_2:
        return RowId(*start, tuple(re.findall(_DIGEST, parts[5].lower())))
    if parts[5]:
        return RowId(*start, earlier=(parts[5].lower(), float(parts[6]), float(parts[7])))
    return RowId(*start)
