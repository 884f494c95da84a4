"""Keep the pictures of written answers in the class folder: scaled, and named by their digests."""

import os
from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.grading.results import Result
from logitlab.grading.written import Answer, WrittenReader
from logitlab.intake import Upload
from logitlab.intake.submission import Document, Unreadable
from logitlab.render.pictures import Unshown, shrink_for_page
from logitlab.support.files import explaining_failure, write_atomically


def stored_picture(folder: ClassFolder, key: str) -> bytes | None:
    """Return the scaled picture, if it is stored. `key` is the digest of the original."""
    path = _path(folder, key)
    return path.read_bytes() if path.is_file() else None


def with_pictures_stored(
    folder: ClassFolder,
    bank: Bank,
    upload: Upload,
    digest: str,
    result: Result,
    document: Document | Unreadable,
) -> Result:
    """Store the pictures of the document's written answers, and return the result updated.

    Each answer then says which of its pictures cannot be shown, and where the upload is kept.
    """
    why_unshown = {}
    if isinstance(document, Document) and any(map(_picture_keys, result.answers.values())):
        for key, data in WrittenReader(bank).pictures(document).items():
            if not _path(folder, key).is_file():
                if isinstance(scaled := shrink_for_page(data), Unshown):
                    why_unshown[key] = scaled.reason
                else:
                    _store(_path(folder, key), scaled)
    kept_zip = folder.kept_upload(upload.student.key, digest)
    zip_path = kept_zip.relative_to(folder.root).as_posix() if kept_zip.exists() else ""
    answers = {
        name: replace(
            answer,
            unshown={key: why_unshown[key] for key in _picture_keys(answer) if key in why_unshown},
            upload=zip_path,
        )
        for name, answer in result.answers.items()
    }
    return replace(result, answers=answers)


def _picture_keys(answer: Answer) -> list[str]:
    parts = [*answer.parts, *(part for aside in answer.asides for part in aside.parts)]
    return [key for part in parts for key in part.pictures.values()]


def _path(folder: ClassFolder, key: str) -> Path:
    return folder.root / "state" / "pictures" / key


def _store(path: Path, picture: bytes) -> None:
    """Write a picture under a name of this process's own, and then move it into place.

    Two workers may be storing the same plot at once.
    """
    temporary = path.with_name(f".{path.name}-{os.getpid()}")
    write_atomically(temporary, picture)
    with explaining_failure(path):
        temporary.replace(path)
