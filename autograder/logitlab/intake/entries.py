"""List and read files and folders in the same way, whether they are on disk or inside a zip."""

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
# A zip on disk is given by its path and by an id for the time that it was listed, so that it can be
# pickled and sent to a worker. A zip inside an upload is held open.
_Archive = tuple[str, uuid.UUID] | zipfile.ZipFile

_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flag bits of a zip entry
_DIRECTORY_RECORD = b"PK\x01\x02"  # starts the record of each file in a zip's directory
_RECORD_BYTES = 300  # what a zip's directory may spend on a file, on average
_MAX_COMPRESSION = 10  # a zip is packed already, so one that shrinks more in another zip is a bomb


class Entry(Struct, frozen=True):
    """Where to find a file or folder. An "escape" is a zip entry whose path leaves the zip."""

    name: str  # parts are joined by "/"
    kind: Kind
    location: str = ""  # its path, if it is on disk
    archive: _Archive | None = None  # the zip that it is in
    info: zipfile.ZipInfo | None = None  # its record in that zip
    members: tuple["Entry", ...] = ()  # everything below a folder in a zip

    @property
    def size(self) -> int:
        """Return the file's size in bytes. For a file in a zip, it is what the zip states."""
        return self.info.file_size if self.info else os.path.getsize(self.location)

    @property
    def is_large_zip(self) -> bool:
        """Say whether it is a zip that is allowed, but is too large to be read into memory."""
        if self.kind != "file" or not self.name.lower().endswith(".zip"):
            return False
        is_bomb = self.info is not None and self.size > _MAX_COMPRESSION * self.info.compress_size
        return limits.FILE_BYTES < self.size <= limits.ZIP_BYTES and not is_bomb


def clean_name(name: str) -> str:
    """Return the name with accents in one spelling (macOS has another), and controls as %XX."""
    name = unicodedata.normalize("NFC", name)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda m: f"%{ord(m[0]) % 256:02X}", name)


def children(folder: Entry, ignore: str | None = None) -> Iterator[Entry]:
    """Yield what lies directly in a folder, without clutter, installed parts or path `ignore`.

    Notebooks that were saved in an environment's bin or Scripts are yielded too.
    """
    if not folder.location:
        yield from _top_level_of_zip(folder.members)
        return
    place = os.fsdecode(folder.location)
    signs = (os.path.join(place, sign) for sign in clutter.ENVIRONMENT_SIGNS)
    in_environment = any(map(os.path.lexists, signs))
    for entry in _list_folder(place):
        if entry.location == ignore:
            continue
        if not clutter.is_installed(entry.name, in_environment=in_environment):
            yield entry
        elif entry.name in clutter.PROGRAM_FOLDERS and entry.kind == "folder":
            notebooks = (e for e in _list_folder(entry.location) if e.name.endswith(".ipynb"))
            yield from (replace(e, name=f"{entry.name}/{e.name}") for e in notebooks)


def _list_folder(folder: str) -> Iterator[Entry]:
    """Yield the entries of a folder on disk, without the clutter. Links are not followed."""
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


def _top_level_of_zip(members: tuple[Entry, ...]) -> Iterator[Entry]:
    """Yield the outermost files and folders among a zip's members, which are listed flat."""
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
    """Turn a failure to read the file or zip `name` into a `Rejected` for the student."""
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
    """Open a zip on disk, once per process for each `listing`.

    `listing` is only part of the cache's key. It makes a zip that is listed again be opened afresh,
    since the file may have changed.
    """
    return zipfile.ZipFile(path)


@contextmanager
def open_entry(entry: Entry) -> Iterator[IO[bytes]]:
    """Open a file for reading. Raises `Rejected` if it has a password, or cannot be read."""
    info, archive = entry.info, entry.archive
    if info and info.flag_bits & _ENCRYPTED:
        raise Rejected("unreadable", f"{entry.name} has a password. Hand it in without one.")
    # zipfile expands the other methods without any bound.
    if info and info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        reason = f"{entry.name} is compressed by an unusual method. Use an ordinary zip."
        raise Rejected("refused", reason)
    with _explaining_damage(entry.name):
        if isinstance(archive, tuple):
            archive = _open_zip(*archive)
        if archive and info:
            with archive.open(info) as file:
                yield file
        else:
            with open(entry.location, "rb") as file:
                yield file


def read_bytes(entry: Entry) -> bytes:
    """Return a file's bytes. Raises `Rejected` if it is too large, or cannot be read."""
    with open_entry(entry) as file:
        enforce_file_size(entry.name, entry.size)
        return file.read(entry.size + 1)  # reaching the end makes zipfile test the checksum


def list_zip(name: str, path: str, advice: str = "") -> tuple[Entry, ...]:
    """Return all that a zip on disk holds, except clutter.

    `advice` ends the message if the zip is refused for having too many files.
    """
    with _explaining_damage(name):
        _open_within_limit(name, io.FileIO(path), 0, advice).close()
        archive = (path, uuid.uuid4())
        return _zip_members(_open_zip(*archive), archive)


def list_inner_zip(file: Entry, data: bytes | None, listed: int) -> tuple[tuple[Entry, ...], int]:
    """Return all that a zip in an upload holds, except clutter, and its full count of entries.

    `data` has its bytes, or is None for a large zip. `listed` is the count for the upload's other
    zips, which share the limit.
    """
    with _explaining_damage(file.name):
        raw = _with_random_access(file) if data is None else io.BytesIO(data)
        archive = _open_within_limit(file.name, raw, listed, limits.HAND_IN_LESS)
        return _zip_members(archive, archive), len(archive.infolist())


def _with_random_access(file: Entry) -> io.FileIO:
    """Open a file so that it can be read at any position. One in a zip is first copied out."""
    if file.location:
        return io.FileIO(file.location)
    with tempfile.TemporaryFile() as copy, open_entry(file) as source:
        shutil.copyfileobj(source, copy)
        return io.FileIO(os.dup(copy.fileno()))  # the copy lasts until this is closed too


def _open_within_limit(
    name: str, raw: io.FileIO | io.BytesIO, listed: int, advice: str
) -> zipfile.ZipFile:
    """Open a zip, unless its entries and the `listed` ones of other zips are too many.

    `raw` is closed if this fails, and otherwise when the returned zip is discarded.
    """

    def enforce_entries(count: int) -> None:
        enforce(listed + count, limits.ZIP_ENTRIES, name, "files", advice)

    class CountingReader(io.BufferedReader):
        """A file that counts a zip's entries while zipfile reads its directory.

        zipfile reads that in one piece, so it can be refused before it becomes many objects.
        """

        is_listed = False  # set once the directory has been read

        def read(self, size: int | None = -1, /) -> bytes:
            if self.is_listed:
                return super().read(size)
            enforce_entries((size or 0) // _RECORD_BYTES)
            data = super().read(size)
            enforce_entries(data.count(_DIRECTORY_RECORD))
            return data

    file = CountingReader(raw)
    try:
        archive = zipfile.ZipFile(file)
    except BaseException:
        file.close()
        raise
    file.is_listed = True
    weakref.finalize(archive, file.close)
    return archive


def _zip_members(listed: zipfile.ZipFile, archive: _Archive) -> tuple[Entry, ...]:
    """Return a zip's entries without the clutter. An escape stays, so that it can be refused."""
    every = (_zip_member(info, archive) for info in listed.infolist())
    return tuple(
        m for m in every if m.kind == "escape" or (m.name and not clutter.is_clutter(m.name))
    )


def without_installed(members: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Return a zip's members without what installers made, such as an environment's libraries."""
    environments = clutter.environments_among([member.name for member in members])
    return tuple(
        member
        for member in members
        if member.kind == "escape" or not clutter.lies_in_installed(member.name, environments)
    )


def _zip_member(info: zipfile.ZipInfo, archive: _Archive) -> Entry:
    """Turn one record of a zip into an `Entry` of the right kind, with a clean name."""
    path = info.filename.replace("\\", "/")
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
            path = path.encode("cp437").decode("utf-8")
    parts = path.split("/")
    name = clean_name("/".join(part for part in parts if part not in ("", ".", "..")))
    is_absolute = re.match(r"/+[^/]|[A-Za-z]:/", path)
    if ".." in parts or is_absolute:
        return Entry(name or "..", "escape")
    unix_mode = info.external_attr >> 16 & 0xFFFF
    if stat.S_ISLNK(unix_mode):
        return Entry(name, "link", info=info)
    if path.endswith("/"):
        return Entry(name, "folder")
    return Entry(name, "file", archive=archive, info=info)


def walk(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yield these entries and all that their folders hold, each named by its path from here."""
    pending = [("", iter(entries))]
    while pending:
        folder, inside = pending.pop()
        for entry in inside:
            name = f"{folder}/{entry.name}" if folder else entry.name
            yield replace(entry, name=name)
            if entry.kind == "folder":
                pending.append((name, children(entry) if entry.location else iter(entry.members)))
