"""Whose file is whose, by the names that Canvas, Moodle, Blackboard and Brightspace give them.

Each reader takes the top level of a download, and returns its pieces and the entries left over.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from logitlab.intake.documents import decode_text
from logitlab.intake.entries import Entry, clean_name, open_entry
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import Upload, student_key

Sorted = tuple[list[Upload], list[Entry]]

_NOT_A_DATE = r"(?!20\d\d_\d\d?_\d\d?(?!\d))"  # otter's exports are named hw1_2026_10_24T...
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<file_number>\d{1,18})_)?(?P<file>.+)"
)
# A name may itself end in a number ("group_7"), so ids of several digits are tried first.
_CANVAS = [
    re.compile(
        rf"(?P<name>{name})_(?P<late>LATE_|late_)?{_NOT_A_DATE}(?P<id>{number})_"
        rf"(?:(?P<file_number>{number})_|(?=(?:text|link)\.html$))(?P<file>.+)"
    )
    for name, number in [(r"[^\s.]*?", r"[1-9]\d{2,}"), (r"[^\s._]*", r"[1-9]\d*")]
]
_CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
# The number is a participant's or a group's. The default group has none.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?:(?P<login>\S+) - (?P<after_login>.*?\S)|(?P<name>.+?) ?)"
    r"- (?P<date>[^-]*\d{4}|\d{4}-\d\d-\d\d),?\s"
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)\s?(?P<half>[AaPp]\.?[Mm]\.?)?(?: ?- ?(?P<file>.+))?"
)


def canvas(entries: list[Entry]) -> Sorted:
    forms = [_CANVAS_QUIZ, *_CANVAS]

    def parse(entry: Entry) -> Upload | None:
        if entry.kind == "folder":
            return None
        if match := _CANVAS_ANONYMOUS.fullmatch(entry.name):
            student = UploadLabel(f"anon_{match['id']}", remarks=("anonymous",))
        elif match := next(filter(None, (form.fullmatch(entry.name) for form in forms)), None):
            student = _numbered(match)
        else:
            return None
        is_late = bool(match.groupdict().get("late"))
        number = int((match.groupdict().get("file_number") or "0")[:18])
        names = (_canvas_feedback_name(match),) if number else ()
        student = replace(student, flagged_late=is_late, file_number=number, return_to=names)
        return _piece(student, entry, match)

    pieces, others = _sort(entries, parse)
    # Such a name can arise by chance, unlike those of the other systems.
    return (pieces, others) if len(pieces) >= len(others) else ([], entries)


def _canvas_feedback_name(match: re.Match[str]) -> str:
    """Canvas takes the first two numbers between underscores for the user's and the file's.

    The upload's own name follows, by which `feedback_files.name_for` picks among several.
    """
    name = re.sub(r"(?:^|_)(?=\d+(?:_|$))", "n", match.groupdict().get("name", ""))
    prefix = name + match.string[len(match.groupdict().get("name", "")) : match.start("file")]
    return f"{prefix}feedback on {match['file']}"


def moodle(entries: list[Entry]) -> Sorted:
    def parse(entry: Entry) -> Upload | None:
        if not (match := _MOODLE.fullmatch(entry.name)):
            return None
        return _piece(_numbered(match), entry, match)

    return _sort(entries, parse)


def blackboard(entries: list[Entry]) -> Sorted:
    # An owner is <assignment>_<username>, and either may hold underscores. Receipts settle it.
    matches = [(entry, m) for entry in entries if (m := _BLACKBOARD.fullmatch(entry.name))]
    receipts = {m["owner"]: _receipt(entry) for entry, m in matches if not m["file"]}
    shared = os.path.commonprefix([m["owner"] for _, m in matches])  # noqa: RUF071 (not paths)

    def parse(entry: Entry) -> Upload | None:
        if not (match := _BLACKBOARD.fullmatch(entry.name)):
            return None
        name, username = receipts.get(match["owner"], ("", ""))
        if not match["owner"].endswith(f"_{username}"):
            name, username = "", match["owner"][shared.rfind("_") + 1 :]
        time = _time(match["time"], "%Y-%m-%d-%H-%M-%S")
        student = UploadLabel(username, name, (username,), time)
        return _piece(student, entry, match) if match["file"] else Upload(student, ())

    return _sort(entries, parse)


def brightspace(entries: list[Entry]) -> Sorted:
    def parse(entry: Entry) -> Upload | None:
        if not (match := _BRIGHTSPACE.fullmatch(entry.name)):
            return None
        time = _brightspace_time(match)
        remarks = () if time else (f"the date {match['date']} could not be read",)
        # The first numbers are not the gradebook's, and could equal a classmate's id there.
        name, ids = match["name"] or match["after_login"], filter(None, [match["login"]])
        student = UploadLabel(
            student_key(name, match["id"]), name, tuple(ids), time, remarks=remarks
        )
        folder = entry.name[: match.start("file")] if match["file"] else f"{entry.name}/"
        return _piece(replace(student, return_to=(f"{folder}feedback.html",)), entry, match)

    return _sort([entry for entry in entries if entry.name != "index.html"], parse)


def _sort(entries: list[Entry], parse: Callable[[Entry], Upload | None]) -> Sorted:
    parsed = [(entry, parse(entry)) for entry in entries]
    return [piece for _, piece in parsed if piece], [entry for entry, p in parsed if not p]


def _numbered(match: re.Match[str]) -> UploadLabel:
    name, number = match["name"], match["id"] or ""
    return UploadLabel(student_key(name, number), name, (number,) if number else ())


def _piece(student: UploadLabel, entry: Entry, match: re.Match[str]) -> Upload:
    """The entry under the name that the student gave it."""
    name = match["file"] or ("" if entry.kind == "folder" else entry.name)
    return Upload(student, (replace(entry, name=name),))


def _receipt(entry: Entry) -> tuple[str, str]:
    """The name and username on a receipt's first line, which reads `Name: Full Name (username)`."""
    if entry.kind == "file":
        with suppress(Rejected), open_entry(entry) as file:
            line = decode_text(file.readline(500))
            if match := re.match(r"[^:\n]+: *(.*) \((.+)\)\s*$", line):
                return clean_name(match[1]), clean_name(match[2])
    return "", ""


def _brightspace_time(match: re.Match[str]) -> datetime | None:
    date = re.sub(r"([A-Za-z]{3})[a-z]*\.?", r"\1", match["date"]).replace(",", "")
    half = (match["half"] or "").replace(".", "")
    clock = "%I:%M%p" if half else "%H:%M"
    text = f"{date} {match['hour']}:{match['minute']}{half}"
    return _time(text, *(f"{day} {clock}" for day in ("%b %d %Y", "%d %b %Y", "%Y-%m-%d")))


def _time(text: str, *formats: str) -> datetime | None:
    for spelling in formats:
        with suppress(ValueError):
            return datetime.strptime(text, spelling)
    return None
