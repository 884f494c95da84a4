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
from logitlab.render.pictures import Unshown, lightened
from logitlab.support.files import explaining_failure, write_atomically


def stored_picture(folder: ClassFolder, key: str) -> bytes | None:
    """`key` is the digest of the picture as it was handed in."""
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
    """Each answer then says which of its pictures cannot be shown, and where the upload is kept."""
    reasons = {}
    if isinstance(document, Document) and any(map(_pictures_of, result.answers.values())):
        for key, data in WrittenReader(bank).pictures(document).items():
            if not _path(folder, key).is_file():
                if isinstance(light := lightened(data), Unshown):
                    reasons[key] = light.reason
                else:
                    _store(_path(folder, key), light)
    kept = folder.kept_upload(upload.student.key, digest)
    place = kept.relative_to(folder.root).as_posix() if kept.exists() else ""
    answers = {
        name: replace(
            answer,
            unshown={key: reasons[key] for key in _pictures_of(answer) if key in reasons},
            upload=place,
        )
        for name, answer in result.answers.items()
    }
    return replace(result, answers=answers)


def _pictures_of(answer: Answer) -> list[str]:
    parts = [*answer.parts, *(part for aside in answer.asides for part in aside.parts)]
    return [key for part in parts for key in part.pictures.values()]


def _path(folder: ClassFolder, key: str) -> Path:
    return folder.root / "state" / "pictures" / key


def _store(path: Path, picture: bytes) -> None:
    """Two workers may store the same plot at once, so each writes under a name of its own."""
    own = path.with_name(f".{path.name}-{os.getpid()}")
    write_atomically(own, picture)
    with explaining_failure(path):
        own.replace(path)
