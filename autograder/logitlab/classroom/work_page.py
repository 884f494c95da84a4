"""The page on which staff read a student's whole work."""

from logitlab.bank import Bank
from logitlab.classroom.folder import ClassFolder
from logitlab.files import write_atomically
from logitlab.intake import Upload
from logitlab.render.pages import render_page
from logitlab.submission import Document, Unreadable


def write_work_page(
    folder: ClassFolder, bank: Bank, upload: Upload, digest: str, document: Document | Unreadable
) -> None:
    """Called once each time that an upload is graded, before its record is stored."""
    kept = folder.kept_upload(upload.student.key, digest)
    page = render_page(
        "work",
        bank=bank,
        student=upload.student,
        document=document if isinstance(document, Document) else None,
        reason=document.reason if isinstance(document, Unreadable) else "",
        kept=kept.relative_to(folder.root).parts if kept.exists() else (),
    )
    write_atomically(folder.work_page(upload.student.key), page)
