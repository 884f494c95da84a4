"""Keep each upload in the class folder, as one zip of the student's files under their own names.

The kept copy is the one that is graded, so a regrade sees the same bytes.
"""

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


def keep_upload(
    folder: ClassFolder, student: UploadLabel, digest: str, files: list[Entry] | None
) -> None:
    """Store the `files` that `fingerprint` gave for an upload, unless a good copy is there.

    `files` is None for an upload that cannot be read whole, which is not kept.
    """
    path = folder.kept_upload(student.key, digest)
    if files is not None and read_kept_upload(folder, student, digest) is None:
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


def read_kept_upload(folder: ClassFolder, student: UploadLabel, digest: str) -> Upload | None:
    """Return the kept upload with this digest, or None if it is missing or damaged."""
    path = folder.kept_upload(student.key, digest)
    try:
        upload = Upload(student, list_zip(path.name, str(path.absolute())))
    except Rejected:
        return None
    return upload if fingerprint(upload)[0] == digest else None


def fingerprint(upload: Upload) -> tuple[str, list[Entry] | None]:
    """Return a digest of the upload's file names and bytes, and the list of its files.

    The list is None if a file cannot be read, or if the upload is over a limit of size.
    """
    try:
        files = list(islice(_files(upload.entries), limits.UPLOAD_ENTRIES + 1))
    except OSError as error:
        raise_if_shortage(error, f"read the upload of {upload.student.key}")
        return "unreadable", None
    is_whole = len(files) <= limits.UPLOAD_ENTRIES
    bytes_left, zip_bytes_left = limits.UPLOAD_BYTES, limits.ZIP_BYTES
    lines = []
    for file in files:
        file_digest = ""
        if file.kind == "file" and min(bytes_left, zip_bytes_left) >= 0:
            with suppress(Rejected, OSError):
                if file.is_large_zip:
                    zip_bytes_left -= file.size
                    file_digest = _digest_in_pieces(file)
                else:
                    bytes_left -= file.size
                    file_digest = hashlib.sha256(read_bytes(file)).hexdigest()
        is_whole = is_whole and bool(file_digest) and min(bytes_left, zip_bytes_left) >= 0
        # An entry that was not read is identified by its kind, and by its checksum in the zip.
        stand_in = file.kind, file.info and file.info.CRC
        lines.append(f"{file.name}\0{file_digest or stand_in}")
    digest = hashlib.sha256("\0".join(sorted(lines)).encode()).hexdigest()[:16]
    if not is_whole:
        return digest, None
    return digest, sorted(files, key=lambda file: file.name)


def _digest_in_pieces(file: Entry) -> str:
    """Return a file's SHA-256, holding only a megabyte of it in memory at a time."""
    digest = hashlib.sha256()
    with open_entry(file) as stream:
        while piece := stream.read(2**20):
            digest.update(piece)
    return digest.hexdigest()


def _files(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yield every entry but the folders, each named by its path within the upload."""
    return (entry for entry in walk(entries) if entry.kind != "folder")
