"""Recognise the layout of what an instructor asks to have graded."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from logitlab.intake import lms
from logitlab.intake.entries import Entry, children, clean_name, list_zip, without_installed
from logitlab.intake.gradescope_export import gradescope
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import Download, Upload, combine
from logitlab.support.errors import UserError

_SYSTEMS = {
    "Gradescope": gradescope,
    "Moodle": lms.moodle,
    "Blackboard": lms.blackboard,
    "Brightspace": lms.brightspace,
    "Canvas": lms.canvas,
}
_MAX_WRAPPERS = 5
_UNZIP_IT = "If you trust it, unzip it, and give the folder instead."
_WORK = re.compile(r"(?i)\.(?:ipynb|py|zip)\b")


def find_uploads(source: Path, assignment: str, *, ignore: Path | None = None) -> Download:
    """Who handed in what. `ignore` is the output folder, in case it lies inside `source`."""
    try:
        if source.is_dir():
            output = str(ignore.resolve()) if ignore else None
            download = _in_folder(source.resolve(), assignment, output)
        elif source.is_file():
            file = Entry(clean_name(source.name), "file", str(source.resolve()))
            download = _in_file(file, assignment)
        else:
            raise UserError(f"There is no file or folder at {source}. Check the path.")
    except OSError as error:
        raise UserError(f"{error.filename or source} cannot be read: {error.strerror}.") from error
    if not download.uploads:
        raise UserError(f"{source} holds no submissions. Give the download, or a folder of work.")
    return download


def _in_folder(folder: Path, assignment: str, ignore: str | None) -> Download:
    levels = _levels(Entry("", "folder", str(folder)), ignore)
    if download := _from_lms(levels):
        return download
    entries = levels[0]
    if [entry.kind for entry in entries] == ["file"]:  # perhaps the download, still zipped
        with suppress(UserError):
            download = _in_file(entries[0], assignment)
            if download.layout in _SYSTEMS:
                return download
    entries = [entry for entry in entries if not _only_holds(entry, ignore)]
    return Download("plain folder", combine(map(_by_stem, entries)))


def _only_holds(entry: Entry, output: str | None) -> bool:
    """True of `out` when the output goes to out/hw1."""
    if entry.kind != "folder" or not output or not Path(output).is_relative_to(str(entry.location)):
        return False
    return all(_only_holds(inner, output) for inner in children(entry, output))


def _in_file(file: Entry, assignment: str) -> Download:
    alone = Download("single file", combine([_by_stem(file)]))
    if not file.name.lower().endswith(".zip"):
        return _from_lms([[file]]) or alone
    try:
        members = without_installed(list_zip(file.name, file.location, _UNZIP_IT))
    except Rejected as rejection:  # it may have been a whole class, so this is nobody's zero
        raise UserError(str(rejection)) from rejection
    if not members:
        return Download("single file", [])
    levels = _levels(Entry("", "folder", members=members), None)
    if download := _from_lms(levels):
        return download
    if not _looks_like_a_class(levels[-1], assignment):
        return _from_lms([[file]]) or alone
    return Download("plain folder", combine(map(_by_stem, levels[-1])))


def _levels(folder: Entry, ignore: str | None) -> list[list[Entry]]:
    """The folder's entries, and then those of each folder that merely wraps the rest."""
    levels = [sorted(children(folder, ignore), key=lambda entry: entry.name)]
    while len(levels) <= _MAX_WRAPPERS and [entry.kind for entry in levels[-1]] == ["folder"]:
        levels.append(sorted(children(levels[-1][0], ignore), key=lambda entry: entry.name))
    return levels


def _from_lms(levels: list[list[Entry]]) -> Download | None:
    for entries in levels:
        found = {layout: read(entries) for layout, read in _SYSTEMS.items()}
        # The best fit, since a student's own file name can look like another system's.
        layout = max(found, key=lambda layout: len(found[layout][0]))
        pieces, others = found[layout]
        if pieces:
            pieces = [replace(p, student=replace(p.student, system=layout)) for p in pieces]
            return Download(layout, combine(pieces + _strays(others, pieces, layout)))
    return None


def _strays(entries: list[Entry], pieces: list[Upload], layout: str) -> list[Upload]:
    """Work that the instructor added to a download. It never merges with a student's own."""
    taken = {piece.student.key.casefold() for piece in pieces}
    strays = []
    for upload in map(_by_stem, entries):
        key = upload.student.key
        student = replace(
            upload.student,
            key=f"{key} (added)" if key.casefold() in taken else key,
            remarks=(f"not named as {layout} names its files",),
        )
        strays.append(Upload(student, upload.entries))
    return strays


def _looks_like_a_class(entries: list[Entry], assignment: str) -> bool:
    lesson = rf"(?:hw\d+|{re.escape(assignment)})(?:\.ipynb|\.py)?(?:\.\w+)?"
    sign_of_one_student = re.compile(rf"(?i)__zip_filename__|labkit|tests|{lesson}")
    if any(sign_of_one_student.fullmatch(e.name) or e.kind == "escape" for e in entries):
        return False
    with_work = {_stem(e) for e in entries if any(_WORK.search(m.name) for m in (e, *e.members))}
    return len(with_work) > 1


def _by_stem(entry: Entry) -> Upload:
    stem = _stem(entry)
    inside = replace(entry, name="") if entry.kind == "folder" else entry
    return Upload(UploadLabel(stem, stem, (stem,)), (inside,))


def _stem(entry: Entry) -> str:
    if entry.kind == "folder":
        return entry.name
    return re.sub(r"(?i)(?<=.)(?:\.ipynb|\.py)?\.[^.]*$", "", entry.name, count=1)
