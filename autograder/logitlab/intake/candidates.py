"""Look through one upload for notebooks and scripts, within the limits."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.assignment.digests import digest
from logitlab.intake import limits
from logitlab.intake.documents import WHAT_TO_HAND_IN, read_document
from logitlab.intake.entries import Entry, list_inner_zip, read_bytes, walk, without_installed
from logitlab.intake.limits import Rejected, enforce, enforce_bytes
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.handing_in import companions
from logitlab.kit.written.pictures import documents_named, may_hold_answer, pictures_named

_ADVICE = limits.HAND_IN_LESS
_ZIP_SIGNATURE = b"PK\x03\x04"
_MAX_ZIP_PATH = 300  # characters of a zip's own path that are kept in the names of its files
# The handout's own kit and otter's tests, which are never the student's work.
_HANDOUT_SUPPORT = re.compile(r"(?:^|/)(?:labkit/|tests/[^/]*\.py$)")
# "hw1.ipynb" or "hw1.py", and what browsers make of them, such as "hw1.ipynb (2).json".
_NAMED_AS_CODE = re.compile(r"(?i)\.(?:ipynb|py)\b[^./]*+(?:\.txt|\.json)?$")
# A text file, a JSON file, or a file without an extension.
_MAY_HOLD_CODE = re.compile(r"(?i)(?:\.txt|\.json|(?:^|/)[^./]*)$")
# Files that the student's code gets only if it names them.
_UNLIKELY_COMPANION = re.compile(r"(?i)\.(?:ipynb|zip|pdf|html)$|__zip_filename__$")
_CANVAS_COPY_NUMBER = re.compile(r"-\d+(?=\.\w+$)")  # "data-1.csv", if handed in a second time
_OTHER_ZIP_FORMATS = (".docx", ".xlsx", ".pptx", ".odt", ".pages", ".npz")


class Candidate(NamedTuple):
    """A file of an upload that may be the student's work, and what came of reading it."""

    name: str
    depth: int  # the number of zips around it
    outcome: Document | Unreadable

    @property
    def is_named_as_work(self) -> bool:
        """Say whether its name is that of a notebook, a script or a zip."""
        return bool(_NAMED_AS_CODE.search(self.name)) or self.name.lower().endswith(".zip")


class UploadSearch:
    """One pass through an upload, which remembers the files that it has seen.

    Call `levels` first. Once a document has been chosen, the `..._beside` methods give the files
    around it. The limits apply to the upload as a whole, however it is divided into zips.
    """

    def __init__(self) -> None:
        self.passed_over: list[str] = []  # the files that were not read, because of their names
        self._seen: list[Entry] = []
        # Running totals, which are checked against limits.py.
        self._entry_count = 0
        self._byte_count = 0
        self._document_count = 0
        self._character_count = 0
        self._zip_entry_count = 0  # all that its zips list, even what is skipped
        self._large_zip_bytes = 0

    def files_beside(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        """Return the files to give the document's code, and those that it may need but won't get.

        Files are read for as long as they fit the limits: modules first, then the files that the
        code names, and then the rest.
        """
        code = "\n".join(cell.source for cell in document.code)
        available = self._companions(document, code)

        def priority(name: str) -> tuple[bool, bool]:
            return not name.endswith(".py"), _base_name(name) not in code

        names = sorted(available, key=priority)
        files, bytes_left = {}, companions.MAX_BYTES
        for name in names[: companions.MAX_FILES]:
            with suppress(Rejected, OSError):
                if available[name].size <= min(bytes_left, companions.MAX_FILE_BYTES):
                    files[name] = read_bytes(available[name])
                    bytes_left -= len(files[name])
        modules = (data.decode("latin-1") for name, data in files.items() if name.endswith(".py"))
        left_out = [name for name in names if name not in files]
        return files, companions.files_code_may_open("\n".join([code, *modules]), left_out)

    def _companions(self, document: Document, code: str) -> dict[str, Entry]:
        """Return the files in the document's folder or below it, and modules from anywhere.

        Each has the path by which the document's `code` would open it.
        """
        folder = _folder_of(document)
        found: dict[str, Entry] = {}
        for file in self._seen:
            if file.kind != "file" or file.name == document.file_name:
                continue
            is_unlikely = _UNLIKELY_COMPANION.search(file.name)
            is_wanted = not is_unlikely or companions.is_named_in(code, file.name)
            if file.name.startswith(folder) and is_wanted:
                found[file.name.removeprefix(folder)] = file
            elif file.name.endswith(".py"):
                found.setdefault(_base_name(file.name), file)
        return _with_original_names(found)

    def pictures_beside(self, document: Document) -> dict[str, bytes]:
        """Return the files that the document's prose shows or mentions as pictures.

        One that is damaged, or that does not fit the limit, has no bytes.
        """
        files = _with_original_names(self._other_files(document))
        names = pictures_named(document.text, files).values()
        pictures = {name: b"" for name in names if name}
        total_bytes = 0
        for name in pictures:
            with suppress(Rejected, OSError):
                total_bytes += files[name].size
                if total_bytes <= limits.UPLOAD_BYTES:
                    pictures[name] = read_bytes(files[name])
        return pictures

    def digests_beside(self, document: Document, pictures: Collection[str]) -> dict[str, str]:
        """Return the digest of each picture and document, such as a PDF, that may hold an answer.

        `pictures` are those from `pictures_beside`. For a file that is damaged, or that does not
        fit the limit, the size stands in.
        """
        own_names = self._other_files(document)
        files = _with_original_names(own_names)
        named = [*pictures, *documents_named(document.text, files)]
        digests, total_bytes = {}, 0
        for name in dict.fromkeys([*named, *filter(may_hold_answer, own_names)]):
            with suppress(Rejected, OSError):
                digests[name] = digest(str(files[name].size))
                total_bytes += files[name].size
                if total_bytes <= limits.UPLOAD_BYTES:
                    digests[name] = digest(read_bytes(files[name]))
        return digests

    def names_beside(self, document: Document, in_use: Collection[str]) -> tuple[str, ...]:
        """Return the names of all the upload's other files, sorted.

        A file that Canvas has renamed is listed under its original name if that is `in_use`.
        """
        files = self._other_files(document)
        renamed = set(in_use) - set(files)
        names = set()
        for name in files:
            original = _CANVAS_COPY_NUMBER.sub("", name)
            names.add(original if original in renamed else name)
        return tuple(sorted(names))

    def _other_files(self, document: Document) -> dict[str, Entry]:
        """Return all files but the document. Those in or below its folder are named from there."""
        folder = _folder_of(document)
        others = (f for f in self._seen if f.kind == "file" and f.name != document.file_name)
        return {file.name.removeprefix(folder): file for file in others}

    def levels(self, entries: Iterable[Entry]) -> Iterator[list[Candidate]]:
        """Yield the candidates among the loose files, then those inside zips, and so on inwards.

        Raises `Rejected` when the upload exceeds a limit. What has been yielded by then still
        holds.
        """
        files = self._list_files(entries)
        for depth in range(limits.ZIP_NESTING + 1):
            found, zips = self._read_level(files, depth)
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
            files = self._list_files(members)

    def _read_level(self, files: list[Entry], depth: int) -> tuple[list[Candidate], list[Entry]]:
        """Read the files that may be work. Return them, and the zips that are still to open."""
        found, zips = [], []
        for file in files:
            if file.kind == "link":
                reason = f"{file.name} is a link, and links are not followed. {_ADVICE}"
                found.append(Candidate(file.name, depth, Unreadable("refused", reason)))
            elif file.name.lower().endswith(".zip"):
                zips.append(file)
            elif len(files) > 1 and not _is_worth_reading(file.name):
                self.passed_over.append(file.name)
            elif outcome := self._read_candidate(file, alone=len(files) == 1):
                found.append(Candidate(file.name, depth, outcome))
            else:
                zips.append(file)
        return found, zips

    def _list_files(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return the files in and below these entries, sorted. They count against the limits."""
        files: list[Entry] = []
        for entry in walk(entries):
            self._entry_count += 1
            enforce(self._entry_count, limits.UPLOAD_ENTRIES, "The upload", "files", _ADVICE)
            if entry.kind == "escape":
                raise Rejected("refused", f"The path of {entry.name} leaves its zip. {_ADVICE}")
            if entry.kind == "link" and entry.info:
                raise Rejected("refused", f"The zip holds a link, {entry.name}. {_ADVICE}")
            if entry.kind != "folder" and not _HANDOUT_SUPPORT.search(entry.name):
                files.append(entry)
        self._byte_count += sum(file.size for file in files if file.info and not file.is_large_zip)
        self._enforce_total_bytes()
        self._seen += files
        return sorted(files, key=lambda file: file.name)

    def _read_counted(self, file: Entry) -> bytes:
        data = read_bytes(file)
        if not file.info:  # a file in a zip was counted when the zip was listed
            self._byte_count += len(data)
        return data

    def _enforce_total_bytes(self) -> None:
        enforce_bytes(self._byte_count, limits.UPLOAD_BYTES, "The upload, unzipped,", _ADVICE)

    def _read_candidate(self, file: Entry, *, alone: bool) -> Document | Unreadable | None:
        """Read one file as a document. Return None if it is a zip under another name.

        `alone` says that it is the only file, which is then taken for the work whatever its name.
        """
        is_named_as_code = bool(_NAMED_AS_CODE.search(file.name))
        if is_named_as_code:
            self._document_count += 1
        enforce(self._document_count, limits.UPLOAD_DOCUMENTS, "The upload", "code files", _ADVICE)
        try:
            data = self._read_counted(file)
        except Rejected as rejection:
            return rejection.result
        self._enforce_total_bytes()
        if data.startswith(_ZIP_SIGNATURE) and not file.name.lower().endswith(_OTHER_ZIP_FORMATS):
            return None
        if not (alone or is_named_as_code or b"def " in data):  # notes, or data
            return Unreadable("unreadable", f"{file.name} holds no code. {WHAT_TO_HAND_IN}")
        outcome = read_document(file.name, data)
        if isinstance(outcome, Document):
            in_cells = sum(len(code.source) for code in outcome.code)
            self._character_count += len(outcome.text) if file.name.endswith(".py") else in_cells
            enforce(
                self._character_count,
                limits.UPLOAD_CODE,
                "The upload's code",
                "characters",
                _ADVICE,
            )
        return outcome

    def _unzip(self, file: Entry) -> list[Entry] | Unreadable:
        """Return the entries of a zip, named as if it were a folder, or why it cannot be read."""
        try:
            data = self._bytes_unless_large(file)
            # It may be a notebook that was renamed to .zip, or nothing.
            if data is not None and not data.startswith(b"PK"):
                outcome = read_document(file.name, data)
                if isinstance(outcome, Unreadable):
                    return outcome
                return [replace(file, name=f"{file.name}.ipynb")]
            members, listed = list_inner_zip(file, data, self._zip_entry_count)
            self._zip_entry_count += listed
        except Rejected as rejection:
            return rejection.result
        self._enforce_total_bytes()
        folder = file.name[-_MAX_ZIP_PATH:]
        return [replace(m, name=f"{folder}/{m.name}") for m in without_installed(members)]

    def _bytes_unless_large(self, file: Entry) -> bytes | None:
        """Return the bytes of a zip, or None if it is so large that it is read from the disk."""
        enforce_bytes(file.size, limits.ZIP_BYTES, file.name, _ADVICE)
        if not file.is_large_zip:
            return self._read_counted(file)
        self._large_zip_bytes += file.size
        enforce_bytes(self._large_zip_bytes, limits.ZIP_BYTES, "The upload", _ADVICE)
        return None


def _is_worth_reading(name: str) -> bool:
    """Say whether a file with this name could hold a notebook or a script."""
    if name.endswith("__zip_filename__"):  # otter puts this into each export
        return False
    return bool(_NAMED_AS_CODE.search(name) or _MAY_HOLD_CODE.search(name))


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]


def _folder_of(document: Document) -> str:
    """Return the path of the document's folder with its last slash, or "" if it is in none."""
    return document.file_name.removesuffix(_base_name(document.file_name))


def _with_original_names(files: dict[str, Entry]) -> dict[str, Entry]:
    """Return the files, with each "data-1.csv" also under "data.csv" if that name is free."""
    result = dict(files)
    for name, file in files.items():
        result.setdefault(_CANVAS_COPY_NUMBER.sub("", name), file)
    return result
