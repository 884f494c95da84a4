"""Read a document's written answers in full: their cells, their outputs and their pictures."""

import re
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.grading.elsewhere import LessonText
from logitlab.grading.parts import Part, PartReader
from logitlab.intake.submission import Document
from logitlab.kit.written.cells import NotebookCell
from logitlab.kit.written.finding import answer_cells
from logitlab.kit.written.pictures import documents_named, may_hold_answer

MAX_TEXT = 20_000  # characters of an answer as text, which a spreadsheet's cell must hold
MAX_CHARACTERS = 100_000  # of an answer in a page
MAX_PICTURES = 40
MAX_OTHER_FILES = 20  # that the marker is told of
MAX_FILE_NAME = 200  # characters, counted from its end
FEW_WORDS = 20  # an answer with fewer may only point to another place: "see the bottom"

_TYPED = ("markdown", "code", "raw")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # differs from run to run


class Aside(Struct, frozen=True, omit_defaults=True):
    """A cell that is not the lesson's, and stands outside every answer's place."""

    place: str
    parts: list[Part]
    is_scratch: bool = False  # offered to the marker, but never counted as the answer


class Answer(Struct, frozen=True, omit_defaults=True):
    """One written answer, with its pictures named by their digests.

    A class folder keeps the pictures themselves, and sets the last three fields.
    """

    parts: list[Part]  # what stands in the answer's place
    asides: list[Aside] = []  # the student's cells elsewhere that may be meant for it
    is_cut_short: bool = False  # some of `parts` had to be left out
    other_files: list[str] = []  # the upload's documents and pictures that no answer shows
    file_digests: list[str] = []  # of those that it names, or of all if it has few words
    unshown: dict[str, str] = {}  # why a picture cannot be shown, by its digest
    upload: str = ""  # the path of the kept upload within the class folder
    marked_as: str = ""  # the text that stood for this very answer under an earlier release

    @property
    def is_few_words(self) -> bool:
        """Whether its own place holds next to nothing, so that it may be somewhere else."""
        words = sum(len(part.text.split()) for part in self.parts)
        return words < FEW_WORDS and not any(part.pictures for part in self.parts)

    @property
    def counted_asides(self) -> list[Aside]:
        """The asides that count as part of the answer. None do if its own place has enough."""
        return [aside for aside in self.asides if not aside.is_scratch] if self.is_few_words else []

    @property
    def text(self) -> str:
        """The answer as text, for a sheet. It differs whenever an output or a picture does."""
        blocks = list(map(_as_text, self.parts))
        for aside in self.counted_asides:
            blocks += ["[from elsewhere in the notebook]", *map(_as_text, aside.parts)]
        text = "\n\n".join(filter(None, blocks)).strip()
        if len(text) > MAX_TEXT:
            return f"{text[:MAX_TEXT]}\n[cut short here: {digest(*text[MAX_TEXT:].split())}]"
        return text


class WrittenReader:
    """Reads the answers to a bank's written questions."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        self.names = list(bank.rubrics)

    def read(self, document: Document) -> tuple[dict[str, str | None], dict[str, Answer]]:
        """Return what was typed in each answer's place (None if that is gone), and the answers."""
        typed: dict[str, str | None] = {}
        answers = {}
        found = self._read_answers(document)
        shown = {key for _, _, reader in found.values() for key in reader.pictures}
        for name, (cells, answer, _) in found.items():
            sources = [part.text for part in answer.parts if part.kind in _TYPED]
            typed[name] = None if cells is None else "\n\n".join(sources).strip()[:MAX_TEXT]
            answers[name] = self._with_other_files(document, answer, shown)
        return typed, answers

    def pictures(self, document: Document) -> dict[str, bytes]:
        """Return the pictures that the document's answers name, by digest."""
        readers = (reader for _, _, reader in self._read_answers(document).values())
        return {key: data for reader in readers for key, data in reader.pictures.items()}

    @cached_property
    def _lesson(self) -> LessonText:
        return LessonText(self.bank)

    def _with_other_files(self, document: Document, answer: Answer, shown: set[str]) -> Answer:
        """Add the upload's files that may hold this answer, with those that it names first.

        `shown` has the digests of the pictures in all answers, which need not be listed.
        """
        prose = [part.text for part in answer.parts if part.kind in ("markdown", "raw")]
        named = documents_named("\n".join(prose), document.file_names)
        unnamed = [
            name
            for name in document.file_names
            if may_hold_answer(name) and name not in named and name not in self.bank.data_files
            if name not in document.pictures or digest(document.pictures[name]) not in shown
        ]
        listed = [*named, *unnamed][:MAX_OTHER_FILES]
        counted = listed if answer.is_few_words else named
        return replace(
            answer,
            other_files=[name[-MAX_FILE_NAME:] for name in listed],
            file_digests=sorted(document.file_digests.get(name, "") for name in counted),
        )

    def _read_answers(
        self, document: Document
    ) -> dict[str, tuple[list[NotebookCell] | None, Answer, PartReader]]:
        """Return for each question its cells, its answer, and the reader that has its pictures."""
        prompts = {question.name: question.prompt for question in self.bank.questions}
        found = answer_cells(document.cells, self.names, prompts)
        taken = [cell for cells in found.values() for cell in cells or ()]
        answers = {}
        for name, cells in found.items():
            reader = PartReader(document.pictures, MAX_CHARACTERS, MAX_PICTURES)
            parts = reader.parts(cells or ())
            answer = Answer(parts, is_cut_short=reader.is_cut_short)
            asides = []
            own_cells = self._lesson.own_cells(document, name, taken)
            # Scratch comes last, so that it takes no room from the rest.
            for cell, is_scratch in sorted(own_cells, key=lambda own: own.is_scratch):
                asides.append(Aside(cell.place, reader.parts([cell]), is_scratch))
                if reader.is_full:
                    break
            answers[name] = cells, replace(answer, asides=asides), reader
        return answers


def _as_text(part: Part) -> str:
    """Return a part as plain text, with a placeholder for each picture."""
    if part.kind == "note":
        return ""
    text = part.text if part.kind in _TYPED else _ADDRESS.sub("", part.text)
    if part.kind == "html":
        text = " ".join(re.sub(r"<[^<>]*>", " ", text).split())
    lines = [f"[output] {text}" if text and part.kind not in _TYPED else text]
    for name, key in part.pictures.items():
        lines.append(f"[picture {key}]" if key else f"[picture missing: {name}]")
    return "\n".join(filter(None, lines))
