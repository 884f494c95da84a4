"""Recognise the layout of what an instructor asks to have graded, and divide it by student."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from logitlab.intake import lms
from logitlab.intake.entries import Entry, children, clean_name, list_zip, without_installed
from logitlab.intake.gradescope_export import read_gradescope
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import Download, Upload, combine
from logitlab.support.errors import UserError

# Every reader is tried. The one that recognises most wins, and in a tie the one listed first.
_READERS = {
    "Gradescope": read_gradescope,
    "Moodle": lms.read_moodle,
    "Blackboard": lms.read_blackboard,
    "Brightspace": lms.read_brightspace,
    "Canvas": lms.read_canvas,
}
_MAX_WRAPPERS = 5  # folders around a download that hold nothing else
_UNZIP_IT = "If you trust it, unzip it, and give the folder instead."
_WORK = re.compile(r"(?i)\.(?:ipynb|py|zip)\b")


def find_uploads(source: Path, assignment: str, *, ignore: Path | None = None) -> Download:
    """Return the uploads in a download, in a folder of work, or in a single file.

    `ignore` is the output folder, in case it lies inside `source`.
    """
    try:
        if source.is_dir():
            output = str(ignore.resolve()) if ignore else None
            download = _read_folder(source.resolve(), assignment, output)
        elif source.is_file():
            file = Entry(clean_name(source.name), "file", str(source.resolve()))
            download = _read_file(file, assignment)
        else:
            raise UserError(f"There is no file or folder at {source}. Check the path.")
    except OSError as error:
        raise UserError(f"{error.filename or source} cannot be read: {error.strerror}.") from error
    if not download.uploads:
        raise UserError(f"{source} holds no submissions. Give the download, or a folder of work.")
    return download


def _read_folder(folder: Path, assignment: str, ignore: str | None) -> Download:
    """Read a folder as an LMS's download, or else as holding a file or folder for each student."""
    levels = _wrapper_levels(Entry("", "folder", str(folder)), ignore)
    if download := _as_lms_download(levels):
        return download
    entries = levels[0]
    if [entry.kind for entry in entries] == ["file"]:  # perhaps the download, still zipped
        with suppress(UserError):
            download = _read_file(entries[0], assignment)
            if download.layout in _READERS:
                return download
    entries = [entry for entry in entries if not _holds_only_output(entry, ignore)]
    return Download("plain folder", combine(map(_upload_named_by_stem, entries)))


def _holds_only_output(entry: Entry, output: str | None) -> bool:
    """Say whether a folder holds nothing but the output, as `out` does for out/hw1."""
    if entry.kind != "folder" or not output or not Path(output).is_relative_to(str(entry.location)):
        return False
    return all(_holds_only_output(inner, output) for inner in children(entry, output))


def _read_file(file: Entry, assignment: str) -> Download:
    """Read a file as an LMS's download, a zip of several students' work, or one student's."""
    alone = Download("single file", combine([_upload_named_by_stem(file)]))
    if not file.name.lower().endswith(".zip"):
        return _as_lms_download([[file]]) or alone
    try:
        members = without_installed(list_zip(file.name, file.location, _UNZIP_IT))
    except Rejected as rejection:  # it may have been a whole class, so this is nobody's zero
        raise UserError(str(rejection)) from rejection
    if not members:
        return Download("single file", [])
    levels = _wrapper_levels(Entry("", "folder", members=members), None)
    if download := _as_lms_download(levels):
        return download
    if not _looks_like_a_class(levels[-1], assignment):
        return _as_lms_download([[file]]) or alone
    return Download("plain folder", combine(map(_upload_named_by_stem, levels[-1])))


def _wrapper_levels(folder: Entry, ignore: str | None) -> list[list[Entry]]:
    """Return the folder's entries. While those are one folder, also return that one's."""
    levels = [sorted(children(folder, ignore), key=lambda entry: entry.name)]
    while len(levels) <= _MAX_WRAPPERS and [entry.kind for entry in levels[-1]] == ["folder"]:
        levels.append(sorted(children(levels[-1][0], ignore), key=lambda entry: entry.name))
    return levels


def _as_lms_download(levels: list[list[Entry]]) -> Download | None:
    """Read the outermost level that some LMS's reader recognises. Return None if none does."""
    for entries in levels:
        found = {layout: read(entries) for layout, read in _READERS.items()}
        # The best fit, since a student's own file name can look like another system's.
        layout = max(found, key=lambda layout: len(found[layout].pieces))
        pieces, left_over = found[layout]
        if pieces:
            pieces = [replace(p, student=replace(p.student, system=layout)) for p in pieces]
            return Download(layout, combine(pieces + _added_uploads(left_over, pieces, layout)))
    return None


def _added_uploads(entries: list[Entry], pieces: list[Upload], layout: str) -> list[Upload]:
    """Make an upload of each entry that the instructor has added to an LMS's download.

    Its key differs from those of the `pieces`, so it never merges with a student's own upload.
    """
    taken = {piece.student.key.casefold() for piece in pieces}
    added = []
    for upload in map(_upload_named_by_stem, entries):
        key = upload.student.key
        student = replace(
            upload.student,
            key=f"{key} (added)" if key.casefold() in taken else key,
            remarks=(f"not named as {layout} names its files",),
        )
        added.append(Upload(student, upload.entries))
    return added


def _looks_like_a_class(entries: list[Entry], assignment: str) -> bool:
    """Say whether a zip's entries are the work of several students, and not one's own files."""
    lesson = rf"(?:hw\d+|{re.escape(assignment)})(?:\.ipynb|\.py)?(?:\.\w+)?"
    sign_of_one_student = re.compile(rf"(?i)__zip_filename__|labkit|tests|{lesson}")
    if any(sign_of_one_student.fullmatch(e.name) or e.kind == "escape" for e in entries):
        return False
    with_work = {_stem(e) for e in entries if any(_WORK.search(m.name) for m in (e, *e.members))}
    return len(with_work) > 1


def _upload_named_by_stem(entry: Entry) -> Upload:
    """Make an upload of one file or folder, whose name stands for the student's key and id."""
    stem = _stem(entry)
    inside = replace(entry, name="") if entry.kind == "folder" else entry
    return Upload(UploadLabel(stem, stem, (stem,)), (inside,))


def _stem(entry: Entry) -> str:
    """Return a folder's name, or a file's without its extension: "a" for "a.ipynb.json"."""
    if entry.kind == "folder":
        return entry.name
    return re.sub(r"(?i)(?<=.)(?:\.ipynb|\.py)?\.[^.]*$", "", entry.name, count=1)
