"""Keep each upload in the class folder, as one zip of the student's files under their own names."""

import hashlib
import shutil
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from logitlab.classroom.storage.folder import ClassFolder
from logitlab.intake import Upload, limits
from logitlab.intake.entries import Entry, list_zip, open_entry, read_bytes, walk
from logitlab.intake.limits import Rejected
from logitlab.intake.submission import UploadLabel
from logitlab.kit.environment.machine_fault import raise_if_shortage
from logitlab.support.files import replacing


def keep(folder: ClassFolder, student: UploadLabel, digest: str, files: list[Entry] | None) -> None:
    """Store what `fingerprint` found. An upload that cannot be read whole is not kept."""
    path = folder.kept_upload(student.key, digest)
    if files is not None and kept(folder, student, digest) is None:
        # Two attempts may hold files of one name, which zipfile warns of. Both are kept.
        with (
            replacing(path) as target,
            zipfile.ZipFile(target, "w") as archive,
            warnings.catch_warnings(action="ignore"),
        ):
            for file in files:
                with (
                    open_entry(file) as source,
                    archive.open(zipfile.ZipInfo(file.name), "w") as copy,
                ):
                    shutil.copyfileobj(source, copy)


def kept(folder: ClassFolder, student: UploadLabel, digest: str) -> Upload | None:
    """The kept upload with this digest, unless it is missing or damaged."""
    path = folder.kept_upload(student.key, digest)
    try:
        upload = Upload(student, list_zip(path.name, str(path.absolute())))
    except Rejected:
        return None
    return upload if fingerprint(upload)[0] == digest else None


def fingerprint(upload: Upload) -> tuple[str, list[Entry] | None]:
    """A digest of the upload's names and bytes, and its files if all of them can be read."""
    try:
        files = list(islice(_files(upload.entries), limits.UPLOAD_ENTRIES + 1))
    except OSError as error:
        raise_if_shortage(error, f"read the upload of {upload.student.key}")
        return "unreadable", None
    is_whole = len(files) <= limits.UPLOAD_ENTRIES
    room, room_for_zips = limits.UPLOAD_BYTES, limits.ZIP_BYTES
    lines = []
    for file in files:
        content = ""
        if file.kind == "file" and min(room, room_for_zips) >= 0:
            with suppress(Rejected, OSError):
                if file.is_large_zip:
                    room_for_zips -= file.size
                    content = _digest_in_pieces(file)
                else:
                    room -= file.size
                    content = hashlib.sha256(read_bytes(file)).hexdigest()
        is_whole = is_whole and bool(content) and min(room, room_for_zips) >= 0
        lines.append(f"{file.name}\0{content or (file.kind, file.info and file.info.CRC)}")
    digest = hashlib.sha256("\0".join(sorted(lines)).encode()).hexdigest()[:16]
    return digest, sorted(files, key=lambda file: file.name) if is_whole else None


def _digest_in_pieces(file: Entry) -> str:
    digest = hashlib.sha256()
    with open_entry(file) as stream:
        while piece := stream.read(2**20):
            digest.update(piece)
    return digest.hexdigest()


def _files(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Everything but the folders, each named by its path within the upload."""
    return (entry for entry in walk(entries) if entry.kind != "folder")
