"""Look through one upload for notebooks and scripts, within the limits."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.intake import limits
from logitlab.intake.documents import WHAT_TO_HAND_IN, read_document
from logitlab.intake.entries import Entry, list_inner_zip, read_bytes, walk, without_installed
from logitlab.intake.limits import Rejected, enforce
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.handing_in import companions
from logitlab.kit.written.pictures import pictures_named

_ADVICE = limits.HAND_IN_LESS
_HANDOUT_SUPPORT = re.compile(r"(?:^|/)(?:labkit/|tests/[^/]*\.py$)")
_LIKELY = re.compile(r"(?i)\.(?:ipynb|py)\b[^./]*+(?:\.txt|\.json)?$")
_POSSIBLE = re.compile(r"(?i)(?:\.txt|\.json|(?:^|/)[^./]*)$")
_NO_COMPANION = re.compile(r"(?i)\.(?:ipynb|zip|pdf|html)$|__zip_filename__$")
_CANVAS_NUMBER = re.compile(r"-\d+(?=\.\w+$)")  # of a file that is handed in a second time
_OFFICE = (".docx", ".xlsx", ".pptx", ".odt", ".pages", ".npz")  # these are zips too


class Candidate(NamedTuple):
    name: str
    depth: int  # the number of zips around it
    outcome: Document | Unreadable

    @property
    def is_named_as_work(self) -> bool:
        return bool(_LIKELY.search(self.name)) or self.name.lower().endswith(".zip")


class Search:
    """The limits hold for the upload as a whole, however it is divided into zips."""

    def __init__(self) -> None:
        self.entries = self.bytes = self.documents = self.characters = 0
        self.listed = self.in_large_zips = 0  # entries and bytes, with all that is skipped
        self.passed_over: list[str] = []
        self._seen: list[Entry] = []

    def files_beside(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        """Those in its folder or below, and any module that lies further out, as far as they fit.

        Modules come first, then the files that its code names. Also returns the names of those
        that are left out although the code may reach them.
        """
        folder = "".join(document.file_name.rpartition("/")[:2])
        code = "\n".join(cell.source for cell in document.code)
        named: dict[str, Entry] = {}
        for file in self._seen:
            if file.kind != "file" or file.name == document.file_name:
                continue
            is_wanted = not _NO_COMPANION.search(file.name) or companions.is_named_in(
                code, file.name
            )
            if file.name.startswith(folder) and is_wanted:
                named[file.name.removeprefix(folder)] = file
            elif file.name.endswith(".py"):
                named.setdefault(file.name.rpartition("/")[2], file)
        for name in list(named):
            named.setdefault(_CANVAS_NUMBER.sub("", name), named[name])
        ranked = sorted(
            named, key=lambda name: (not name.endswith(".py"), name.rpartition("/")[2] not in code)
        )
        files, room = {}, companions.MAX_BYTES
        for name in ranked[: companions.MAX_FILES]:
            with suppress(Rejected, OSError):
                if named[name].size <= min(room, companions.MAX_FILE_BYTES):
                    files[name] = read_bytes(named[name])
                    room -= len(files[name])
        modules = (data.decode("latin-1") for name, data in files.items() if name.endswith(".py"))
        code = "\n".join([code, *modules])
        missing = [name for name in ranked if name not in files]
        return files, companions.within_reach(code, missing)

    def pictures_beside(self, document: Document) -> dict[str, bytes]:
        """The files that its prose shows or mentions as pictures. One that is damaged is empty."""
        files = self._files_around(document)
        for name in list(files):
            files.setdefault(_CANVAS_NUMBER.sub("", name), files[name])
        named = pictures_named(document.text, files).values()
        pictures, room = dict.fromkeys(filter(None, named), b""), limits.UPLOAD_BYTES
        for name in pictures:
            with suppress(Rejected, OSError):
                if (room := room - files[name].size) >= 0:
                    pictures[name] = read_bytes(files[name])
        return pictures

    def names_beside(self, document: Document, pictures: Collection[str]) -> tuple[str, ...]:
        """The names of all other files. One of the `pictures` has the name that it has there."""
        files = self._files_around(document)
        renamed = set(pictures) - set(files)
        plain = {name: _CANVAS_NUMBER.sub("", name) for name in files}
        return tuple(sorted({plain[name] if plain[name] in renamed else name for name in files}))

    def _files_around(self, document: Document) -> dict[str, Entry]:
        folder = "".join(document.file_name.rpartition("/")[:2])
        others = (f for f in self._seen if f.kind == "file" and f.name != document.file_name)
        return {file.name.removeprefix(folder): file for file in others}

    def levels(self, entries: Iterable[Entry]) -> Iterator[list[Candidate]]:
        """The loose files, then the files in zips, and so on, for as long as the caller asks."""
        files = self._files(entries)
        for depth in range(limits.ZIP_NESTING + 1):
            found, zips = [], []
            for file in files:
                if file.kind == "link":
                    reason = f"{file.name} is a link, and links are not followed. {_ADVICE}"
                    found.append(Candidate(file.name, depth, Unreadable("refused", reason)))
                elif file.name.lower().endswith(".zip"):
                    zips.append(file)
                elif len(files) > 1 and not _worth_reading(file.name):
                    self.passed_over.append(file.name)
                elif outcome := self._read(file, alone=len(files) == 1):
                    found.append(Candidate(file.name, depth, outcome))
                else:
                    zips.append(file)
            yield found
            if not zips:
                return
            enforce(depth + 1, limits.ZIP_NESTING, "The upload", "zips within zips", _ADVICE)
            members: list[Entry] = []
            for file in zips:
                inside = self._unzip(file)
                if isinstance(inside, list):
                    members += inside
                else:
                    yield [Candidate(file.name, depth, inside)]
            files = self._files(members)

    def _files(self, entries: Iterable[Entry]) -> list[Entry]:
        files: list[Entry] = []
        for entry in walk(entries):
            self.entries += 1
            enforce(self.entries, limits.UPLOAD_ENTRIES, "The upload", "files", _ADVICE)
            if entry.kind == "escape":
                raise Rejected("refused", f"The path of {entry.name} leaves its zip. {_ADVICE}")
            if entry.kind == "link" and entry.info:
                raise Rejected("refused", f"The zip holds a link, {entry.name}. {_ADVICE}")
            if entry.kind != "folder" and not _HANDOUT_SUPPORT.search(entry.name):
                files.append(entry)
        self.bytes += sum(file.size for file in files if file.info and not file.is_large_zip)
        self._enforce_bytes()
        self._seen += files
        return sorted(files, key=lambda file: file.name)

    def _bytes(self, file: Entry) -> bytes:
        data = read_bytes(file)
        self.bytes += 0 if file.info else len(data)  # a zip's files were counted on listing it
        return data

    def _enforce_bytes(self) -> None:
        enforce(self.bytes, limits.UPLOAD_BYTES, "The upload, unzipped,", "bytes", _ADVICE)

    def _read(self, file: Entry, *, alone: bool) -> Document | Unreadable | None:
        """None for a zip under another name."""
        self.documents += bool(_LIKELY.search(file.name))
        enforce(self.documents, limits.UPLOAD_DOCUMENTS, "The upload", "code files", _ADVICE)
        try:
            data = self._bytes(file)
        except Rejected as rejection:
            return rejection.result
        self._enforce_bytes()
        if data.startswith(b"PK\x03\x04") and not file.name.lower().endswith(_OFFICE):
            return None
        if not (alone or _LIKELY.search(file.name) or b"def " in data):  # notes, or data
            return Unreadable("unreadable", f"{file.name} holds no code. {WHAT_TO_HAND_IN}")
        outcome = read_document(file.name, data)
        if isinstance(outcome, Document):
            in_cells = sum(len(code.source) for code in outcome.code)
            self.characters += len(outcome.text) if file.name.endswith(".py") else in_cells
            enforce(self.characters, limits.UPLOAD_CODE, "The upload's code", "characters", _ADVICE)
        return outcome

    def _unzip(self, file: Entry) -> list[Entry] | Unreadable:
        try:
            data = self._unless_large(file)
            # It may be a notebook that was renamed to .zip, or nothing.
            if data is not None and not data.startswith(b"PK"):
                outcome = read_document(file.name, data)
                if isinstance(outcome, Unreadable):
                    return outcome
                return [replace(file, name=f"{file.name}.ipynb")]
            members, listed = list_inner_zip(file, data, self.listed)
            self.listed += listed
        except Rejected as rejection:
            return rejection.result
        self._enforce_bytes()
        return [replace(m, name=f"{file.name[-300:]}/{m.name}") for m in without_installed(members)]

    def _unless_large(self, file: Entry) -> bytes | None:
        """The bytes of a zip, or None if it must be read from the disk."""
        enforce(file.size, limits.ZIP_BYTES, file.name, "bytes", _ADVICE)
        if not file.is_large_zip:
            return self._bytes(file)
        self.in_large_zips += file.size
        enforce(self.in_large_zips, limits.ZIP_BYTES, "The upload", "bytes", _ADVICE)
        return None


def _worth_reading(name: str) -> bool:
    is_otters = name.endswith("__zip_filename__")
    return bool(_LIKELY.search(name) or _POSSIBLE.search(name)) and not is_otters
