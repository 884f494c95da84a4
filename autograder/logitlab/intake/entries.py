"""Files and folders, on disk or inside a zip, behind one small picklable type."""

import io
import os
import re
import shutil
import stat
import struct
import tempfile
import unicodedata
import uuid
import weakref
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import IO, Literal

from msgspec import Struct
from msgspec.structs import replace

from logitlab.intake import clutter, limits
from logitlab.intake.limits import Rejected, enforce, enforce_file_size
from logitlab.kit.environment.machine_fault import raise_if_shortage

Kind = Literal["file", "folder", "link", "escape"]
# A zip on disk is named by its path and listing, which can be pickled. Any other is held open.
_Archive = tuple[str, uuid.UUID] | zipfile.ZipFile

_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flag bits of a zip entry
_DIRECTORY_RECORD = b"PK\x01\x02"
_RECORD_BYTES = 300  # what a zip's directory may spend on a file, on average
_MAX_PACKING = 10  # a zip is packed already, so one that shrinks more in another zip is a bomb


class Entry(Struct, frozen=True):
    """Where to find a file or folder. An "escape" is a zip entry whose path leaves the zip."""

    name: str  # parts are joined by "/"
    kind: Kind
    location: str = ""  # its path, if it is on disk
    archive: _Archive | None = None
    info: zipfile.ZipInfo | None = None
    members: tuple["Entry", ...] = ()  # everything below a folder in a zip

    @property
    def size(self) -> int:
        return self.info.file_size if self.info else os.path.getsize(self.location)

    @property
    def is_large_zip(self) -> bool:
        """Whether it is a zip that is allowed, but is too large to be read into memory."""
        if self.kind != "file" or not self.name.lower().endswith(".zip"):
            return False
        is_bomb = self.info is not None and self.size > _MAX_PACKING * self.info.compress_size
        return limits.FILE_BYTES < self.size <= limits.ZIP_BYTES and not is_bomb


def clean_name(name: str) -> str:
    """One spelling for accents (macOS has another), and no control characters."""
    name = unicodedata.normalize("NFC", name)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda m: f"%{ord(m[0]) % 256:02X}", name)


def children(folder: Entry, ignore: str | None = None) -> Iterator[Entry]:
    """What lies directly in a folder, without the clutter or the path `ignore`."""
    if not folder.location:
        yield from _top_level(folder.members)
        return
    place = os.fsdecode(folder.location)
    signs = (os.path.join(place, sign) for sign in clutter.ENVIRONMENT_SIGNS)
    in_environment = any(map(os.path.lexists, signs))
    for entry in _on_disk(place):
        if entry.location == ignore:
            continue
        if not clutter.is_installed(entry.name, in_environment=in_environment):
            yield entry
        elif entry.name in clutter.PROGRAM_FOLDERS and entry.kind == "folder":
            notebooks = (e for e in _on_disk(entry.location) if e.name.endswith(".ipynb"))
            yield from (replace(e, name=f"{entry.name}/{e.name}") for e in notebooks)


def _on_disk(folder: str) -> Iterator[Entry]:
    with os.scandir(folder) as found:
        for item in found:
            if clutter.is_clutter(item.name):
                continue
            kind: Kind = "link"  # pipes and devices are shunned like links
            if item.is_dir(follow_symlinks=False):
                kind = "folder"
            elif item.is_file(follow_symlinks=False):
                kind = "file"
            yield Entry(clean_name(item.name), kind, item.path)


def _top_level(members: tuple[Entry, ...]) -> Iterator[Entry]:
    folders: dict[str, list[Entry]] = defaultdict(list)
    for member in members:
        top, _, rest = member.name.partition("/")
        if rest:
            folders[top].append(replace(member, name=rest))
        elif member.kind == "folder":
            folders.setdefault(top, [])
        else:
            yield member
    for name, below in folders.items():
        yield Entry(name, "folder", members=tuple(below))


@contextmanager
def _explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*_ZIP_DAMAGE, ValueError, OverflowError) as error:
        reason = f"{name} is damaged or cut short, and cannot be unzipped. Hand it in again."
        raise Rejected("unreadable", reason) from error
    except OSError as error:
        raise_if_shortage(error, f"read {name}")
        raise Rejected("unreadable", f"{name} cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=4)
def _open_zip(path: str, listing: uuid.UUID) -> zipfile.ZipFile:
    """A process reads the directory once for each listing, since the file may change between."""
    return zipfile.ZipFile(path)


@contextmanager
def open_entry(entry: Entry) -> Iterator[IO[bytes]]:
    """A stream of the file's bytes."""
    info, archive = entry.info, entry.archive
    if info and info.flag_bits & _ENCRYPTED:
        raise Rejected("unreadable", f"{entry.name} has a password. Hand it in without one.")
    # zipfile expands the other methods without any bound.
    if info and info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        reason = f"{entry.name} is compressed by an unusual method. Use an ordinary zip."
        raise Rejected("refused", reason)
    with _explaining_damage(entry.name):
        archive = _open_zip(*archive) if isinstance(archive, tuple) else archive
        with archive.open(info) if archive and info else open(entry.location, "rb") as file:
            yield file


def read_bytes(entry: Entry) -> bytes:
    with open_entry(entry) as file:
        enforce_file_size(entry.name, entry.size)
        return file.read(entry.size + 1)  # reaching the end makes zipfile test the checksum


def list_zip(name: str, path: str, advice: str = "") -> tuple[Entry, ...]:
    """Everything in a zip on disk but the clutter. `advice` is for one with too many files."""
    with _explaining_damage(name):
        _open_within_limit(name, io.FileIO(path), 0, advice).close()
        archive = (path, uuid.uuid4())
        return _members(_open_zip(*archive), archive)


def list_inner_zip(file: Entry, data: bytes | None, listed: int) -> tuple[tuple[Entry, ...], int]:
    """The same for a zip in an upload, whose other zips have `listed` so many entries.

    `data` has its bytes, unless it is a large zip. Also returns how many entries it lists itself.
    """
    with _explaining_damage(file.name):
        raw = _with_random_access(file) if data is None else io.BytesIO(data)
        archive = _open_within_limit(file.name, raw, listed, limits.HAND_IN_LESS)
        return _members(archive, archive), len(archive.infolist())


def _with_random_access(file: Entry) -> io.FileIO:
    """The open file. One in a zip is first copied to a temporary file."""
    if file.location:
        return io.FileIO(file.location)
    with tempfile.TemporaryFile() as copy, open_entry(file) as source:
        shutil.copyfileobj(source, copy)
        return io.FileIO(os.dup(copy.fileno()))  # the copy lasts until this is closed too


def _open_within_limit(
    name: str, raw: io.FileIO | io.BytesIO, listed: int, advice: str
) -> zipfile.ZipFile:
    """Refuses a zip whose entries, with those `listed` before, are too many. It owns `raw`."""

    def enforce_entries(count: int) -> None:
        enforce(listed + count, limits.ZIP_ENTRIES, name, "files", advice)

    class Counting(io.BufferedReader):
        """zipfile reads the directory in one piece: measure it before it becomes objects."""

        is_listed = False

        def read(self, size: int | None = -1, /) -> bytes:
            if self.is_listed:
                return super().read(size)
            enforce_entries((size or 0) // _RECORD_BYTES)
            data = super().read(size)
            enforce_entries(data.count(_DIRECTORY_RECORD))
            return data

    file = Counting(raw)
    try:
        archive = zipfile.ZipFile(file)
    except BaseException:
        file.close()
        raise
    file.is_listed = True
    weakref.finalize(archive, file.close)
    return archive


def _members(listed: zipfile.ZipFile, archive: _Archive) -> tuple[Entry, ...]:
    every = (_member(info, archive) for info in listed.infolist())
    return tuple(
        m for m in every if m.kind == "escape" or (m.name and not clutter.is_clutter(m.name))
    )


def without_installed(members: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """A zip's members, less what `children` would skip of its environments."""
    environments = clutter.environments_among([member.name for member in members])
    return tuple(
        member
        for member in members
        if member.kind == "escape" or not clutter.lies_in_installed(member.name, environments)
    )


def _member(info: zipfile.ZipInfo, archive: _Archive) -> Entry:
    path = info.filename.replace("\\", "/")
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
            path = path.encode("cp437").decode("utf-8")
    parts = path.split("/")
    name = clean_name("/".join(part for part in parts if part not in ("", ".", "..")))
    if ".." in parts or re.match(r"/+[^/]|[A-Za-z]:/", path):
        return Entry(name or "..", "escape")
    if stat.S_ISLNK(info.external_attr >> 16 & 0xFFFF):
        return Entry(name, "link", info=info)
    if path.endswith("/"):
        return Entry(name, "folder")
    return Entry(name, "file", archive=archive, info=info)


def walk(entries: Iterable[Entry]) -> Iterator[Entry]:
    """These and all that their folders hold, each named by its path from here."""
    pending = [("", iter(entries))]
    while pending:
        folder, inside = pending.pop()
        for entry in inside:
            name = f"{folder}/{entry.name}" if folder else entry.name
            yield replace(entry, name=name)
            if entry.kind == "folder":
                pending.append((name, children(entry) if entry.location else iter(entry.members)))
