"""The page on which staff read a student's whole work."""

import re
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from logitlab.assignment import editions
from logitlab.assignment.bank import Bank
from logitlab.classroom.storage.folder import ClassFolder
from logitlab.classroom.storage.state import Handin
from logitlab.classroom.storage.stored_pictures import stored_picture
from logitlab.grading.parts import MAX_PART, PartReader
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.kit.written import finding
from logitlab.kit.written.cells import NotebookCell
from logitlab.render.cells import parts_html
from logitlab.render.pages import render_page
from logitlab.render.pictures import Unshown, shrink_for_page
from logitlab.support.files import write_atomically

MAX_CHARACTERS = 1_000_000  # of one notebook or script
MAX_PICTURES = 100
MAX_DOCUMENTS = 5


class _RenderedDocument(NamedTuple):
    """One notebook or script, ready for the template."""

    document: Document
    cells: dict[str, Markup]  # by place
    places: dict[str, str]  # where each question is answered


def write_work_page(
    folder: ClassFolder, bank: Bank, handin: Handin, document: Document | Unreadable
) -> None:
    """Write the hand-in's work.html. This is done at each grading, before the result is stored."""
    kept_zip = folder.kept_upload(handin.key, handin.counting_digest)
    graded = [document] if isinstance(document, Document) else []
    page = render_page(
        "work",
        bank=bank,
        student=handin.student,
        feedback_key=handin.revises or handin.key,
        works=[
            _render_document(folder, bank, work)
            for work in [*graded, *document.others][:MAX_DOCUMENTS]
        ],
        reason=document.reason if isinstance(document, Unreadable) else "",
        kept=kept_zip.relative_to(folder.root).parts if kept_zip.exists() else (),
    )
    write_atomically(folder.work_page(handin.key), page)


def _render_document(folder: ClassFolder, bank: Bank, document: Document) -> _RenderedDocument:
    """Render a document's cells, without the handout's hidden comments."""
    reader = PartReader(document.pictures, MAX_CHARACTERS, MAX_PICTURES)
    edition = re.compile(rf"{re.escape(editions.comment_start(bank.assignment))}[^<>]*>")

    def picture(key: str) -> bytes | Unshown:
        return stored_picture(folder, key) or shrink_for_page(reader.pictures[key])

    cells = {}
    for cell in document.cells:
        if cell.kind == "markdown":
            cell = replace(cell, source=edition.sub("", finding.MARKER.sub("", cell.source)))
        if cell.source.strip() and not reader.is_full:
            cells[cell.place] = parts_html(reader.parts(_split_long_cell(cell)), picture)
    places = _answer_places(bank, document)
    return _RenderedDocument(
        document, cells, {name: at for name, at in places.items() if at in cells}
    )


def _split_long_cell(cell: NotebookCell) -> list[NotebookCell]:
    """Split a code cell without outputs into pieces that fit a part. A script is one long cell."""
    if cell.kind != "code" or cell.stored_outputs:
        return [cell]
    starts = range(0, len(cell.source), MAX_PART)
    return [replace(cell, source=cell.source[at : at + MAX_PART]) for at in starts]


def _answer_places(bank: Bank, document: Document) -> dict[str, str]:
    """Return the place of the cell to link to for each question.

    That is the cell that answers it, else a text cell with the answer typed in, else its stub.
    """
    program = Program(document.code)
    prose = finding.answer_cells(document.cells, list(bank.rubrics))
    kinds, places = bank.automatic(), {}
    for name in bank.points:
        names = kinds[name].answer_names(name) if name in kinds else [name]
        last_bindings = [
            statement.code for own in names for statement in program.bindings(own)[-1:]
        ]
        answered = [
            cell
            for code in last_bindings
            for cell in document.cells
            if _has_statement(cell, code, document)
        ]
        misplaced = [
            cell
            for cell in document.cells
            if cell.kind != "code" and finding.defines_in_prose(name, cell.source, ())
        ]
        stub_starts = (f"def {name}(", f"{name} =", finding.START.format(name))
        stubs = [
            cell for cell in document.cells if any(start in cell.source for start in stub_starts)
        ]
        if cells := prose.get(name) or answered[-1:] or misplaced or stubs:
            places[name] = cells[0].place
    return places


def _has_statement(cell: NotebookCell, statement: Code, document: Document) -> bool:
    """Return whether the statement is in this cell.

    A script's statements know only their file, so they are looked for by their text.
    """
    if statement.place == document.file_name:
        return cell.kind == "code" and statement.source in cell.source
    return statement.place == cell.place
