"""Tell whose file is whose, by the names that Canvas, Moodle, Blackboard and Brightspace give.

Each LMS has a reader. It is given the entries at the top of a download, which may be from any LMS,
and returns what it has `Recognised`. It makes a piece of each entry whose name fits: an `Upload`
with the student's label and that one entry. It must not raise an error for a name that does not
fit.

All of a student's pieces need the same key. `uploads.combine` later joins them, keeps the latest
attempt, and makes the keys safe. downloads.py lists the readers.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.intake.documents import decode_text
from logitlab.intake.entries import Entry, clean_name, open_entry
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import Upload, student_key


class Recognised(NamedTuple):
    """What one LMS's reader makes of the entries of a download."""

    pieces: list[Upload]  # empty if the download is not from this LMS
    left_over: list[Entry]  # those that the LMS has not named


_NOT_A_DATE = r"(?!20\d\d_\d\d?_\d\d?(?!\d))"  # otter's exports are named hw1_2026_10_24T...
# "LATE_anon_aB3xZ_98765_hw1.ipynb"
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<file_number>\d{1,18})_)?(?P<file>.+)"
)
# "studentone_LATE_1234_98765_hw1.ipynb", or "studentone_1234_text.html" for a text entry.
# A name may itself end in a number ("group_7"), so ids of several digits are tried first.
_CANVAS = [
    re.compile(
        rf"(?P<name>{name})_(?P<late>LATE_|late_)?{_NOT_A_DATE}(?P<id>{number})_"
        rf"(?:(?P<file_number>{number})_|(?=(?:text|link)\.html$))(?P<file>.+)"
    )
    for name, number in [(r"[^\s.]*?", r"[1-9]\d{2,}"), (r"[^\s._]*", r"[1-9]\d*")]
]
# "one_student1234_question_55_98765_hw1.ipynb"
_CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
# "Student One_1234_assignsubmission_file_", as a folder or before the name of a file.
# The number is a participant's or a group's. The default group has none.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# "HW 1_login_attempt_2026-10-02-00-05-00_hw1.ipynb". The attempt's receipt ends in "-00.txt".
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
# "1234-2557 - Student One - Sep 4, 2026 926 PM", as a folder or before " - hw1.ipynb".
# A login may stand before the name.
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?:(?P<login>\S+) - (?P<after_login>.*?\S)|(?P<name>.+?) ?)"
    r"- (?P<date>[^-]*\d{4}|\d{4}-\d\d-\d\d),?\s"
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)\s?(?P<half>[AaPp]\.?[Mm]\.?)?(?: ?- ?(?P<file>.+))?"
)


def read_canvas(entries: list[Entry]) -> Recognised:
    """Recognise Canvas's files. Their names say whether work is late, but not when it came."""
    recognised = _parse_entries(entries, _parse_canvas_entry)
    # Such a name can arise by chance, unlike those of the other systems, so half must fit.
    if len(recognised.pieces) < len(recognised.left_over):
        return Recognised([], entries)
    return recognised


def _parse_canvas_entry(entry: Entry) -> Upload | None:
    if entry.kind == "folder":
        return None
    for form in (_CANVAS_ANONYMOUS, _CANVAS_QUIZ, *_CANVAS):
        if match := form.fullmatch(entry.name):
            break
    else:
        return None
    if form is _CANVAS_ANONYMOUS:
        student = UploadLabel(f"anon_{match['id']}", remarks=("anonymous",))
    else:
        student = _label_from_name_and_id(match)
    parts = match.groupdict()  # not every form has every part
    file_number = int((parts.get("file_number") or "0")[:18])  # so that it fits into 64 bits
    student = replace(
        student,
        flagged_late=bool(parts.get("late")),
        file_number=file_number,
        return_to=(_canvas_feedback_name(match),) if file_number else (),
    )
    return _piece(student, entry, match)


def _canvas_feedback_name(match: re.Match[str]) -> str:
    """Return the name under which Canvas takes a feedback file for the file that was matched.

    It ends with that file's own name, by which the feedback zip picks among several.
    """
    name = match.groupdict().get("name", "")
    ids = match.string[len(name) : match.start("file")]
    # Canvas takes the first two numbers between underscores for the user's and the file's. So a
    # number in the name is disguised: "group_7" becomes "groupn7".
    name = re.sub(r"(?:^|_)(?=\d+(?:_|$))", "n", name)
    return f"{name}{ids}feedback on {match['file']}"


def read_moodle(entries: list[Entry]) -> Recognised:
    """Recognise Moodle's files or folders. Their names have no time."""

    def parse(entry: Entry) -> Upload | None:
        if not (match := _MOODLE.fullmatch(entry.name)):
            return None
        return _piece(_label_from_name_and_id(match), entry, match)

    return _parse_entries(entries, parse)


def read_blackboard(entries: list[Entry]) -> Recognised:
    """Recognise Blackboard's files, and the receipt that it adds for each attempt.

    A name starts with its owner, <assignment>_<username>, and either part may hold underscores.
    The receipt gives the username. Without one, what all owners start with is the assignment.
    """
    matches = [(entry, m) for entry in entries if (m := _BLACKBOARD.fullmatch(entry.name))]
    receipts = {m["owner"]: _read_receipt(entry) for entry, m in matches if not m["file"]}
    shared = os.path.commonprefix([m["owner"] for _, m in matches])  # noqa: RUF071 (not paths)

    def parse(entry: Entry) -> Upload | None:
        if not (match := _BLACKBOARD.fullmatch(entry.name)):
            return None
        name, username = receipts.get(match["owner"], ("", ""))
        if not match["owner"].endswith(f"_{username}"):
            name, username = "", match["owner"][shared.rfind("_") + 1 :]
        time = _parse_time(match["time"], "%Y-%m-%d-%H-%M-%S")
        student = UploadLabel(username, name, (username,), time)
        return _piece(student, entry, match) if match["file"] else Upload(student, ())

    return _parse_entries(entries, parse)


def read_brightspace(entries: list[Entry]) -> Recognised:
    """Recognise Brightspace's files or folders, and drop the index.html that it adds."""

    def parse(entry: Entry) -> Upload | None:
        if not (match := _BRIGHTSPACE.fullmatch(entry.name)):
            return None
        time = _brightspace_time(match)
        remarks = () if time else (f"the date {match['date']} could not be read",)
        name = match["name"] or match["after_login"]
        # The first numbers are not the gradebook's, and could equal a classmate's id there.
        ids = (match["login"],) if match["login"] else ()
        student = UploadLabel(student_key(name, match["id"]), name, ids, time, remarks=remarks)
        folder = entry.name[: match.start("file")] if match["file"] else f"{entry.name}/"
        return _piece(replace(student, return_to=(f"{folder}feedback.html",)), entry, match)

    return _parse_entries([entry for entry in entries if entry.name != "index.html"], parse)


def _parse_entries(entries: list[Entry], parse: Callable[[Entry], Upload | None]) -> Recognised:
    """Turn each entry into a piece with `parse`. One for which it returns None is left over."""
    recognised = Recognised([], [])
    for entry in entries:
        if piece := parse(entry):
            recognised.pieces.append(piece)
        else:
            recognised.left_over.append(entry)
    return recognised


def _label_from_name_and_id(match: re.Match[str]) -> UploadLabel:
    """Return the label of the student in the match's groups `name` and `id`."""
    name, number = match["name"], match["id"] or ""
    return UploadLabel(student_key(name, number), name, (number,) if number else ())


def _piece(student: UploadLabel, entry: Entry, match: re.Match[str]) -> Upload:
    """Return an upload of this one entry, under the name that the student gave it.

    That name is the match's group `file`. A folder that the LMS made gets no name.
    """
    fallback = "" if entry.kind == "folder" else entry.name
    return Upload(student, (replace(entry, name=match["file"] or fallback),))


def _read_receipt(entry: Entry) -> tuple[str, str]:
    """Return the name and username in a receipt's first line, `Name: Full Name (username)`.

    Both are "" if the line cannot be read.
    """
    if entry.kind == "file":
        with suppress(Rejected), open_entry(entry) as file:
            line = decode_text(file.readline(500))
            if match := re.match(r"[^:\n]+: *(.*) \((.+)\)\s*$", line):
                return clean_name(match[1]), clean_name(match[2])
    return "", ""


def _brightspace_time(match: re.Match[str]) -> datetime | None:
    """Return the time in a Brightspace name, or None if its date is spelt in an unknown way."""
    # "Sept. 4, 2026" becomes "Sep 4 2026".
    date = re.sub(r"([A-Za-z]{3})[a-z]*\.?", r"\1", match["date"]).replace(",", "")
    half = (match["half"] or "").replace(".", "")  # AM or PM
    clock = "%I:%M%p" if half else "%H:%M"
    text = f"{date} {match['hour']}:{match['minute']}{half}"
    return _parse_time(text, *(f"{day} {clock}" for day in ("%b %d %Y", "%d %b %Y", "%Y-%m-%d")))


def _parse_time(text: str, *formats: str) -> datetime | None:
    """Read the text in the first of the formats that fits, or return None."""
    for spelling in formats:
        with suppress(ValueError):
            return datetime.strptime(text, spelling)
    return None
