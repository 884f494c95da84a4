"""Find what a student wrote outside the places for answers, by leaving out the lesson's text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from logitlab.assignment import editions, handout_text, paths
from logitlab.assignment.bank import Bank
from logitlab.grading.own_code import LessonCode, has_plot, is_only_comments, without_handout_lines
from logitlab.intake.submission import Document
from logitlab.kit.written import finding
from logitlab.kit.written.cells import NotebookCell
from logitlab.kit.written.pictures import INLINE, PICTURE

PHRASE_WORDS = 3  # words in a row that make a phrase of the lesson's
NEW_WORDS = 4  # that make a lesson's line the student's own. Fewer are a mended typo
WORDS_ABOVE = 8  # that a cell above the question needs. A shorter one is a name or a heading
MAX_LINES = 2_000  # of one cell that are compared
MAX_LINE = 5_000  # characters

_SOLUTION = re.compile(r"(?s)%% \[raw\]\n# # BEGIN SOLUTION.*?# # END SOLUTION")
_POINTS_LINE = re.compile(r"\*[\d.]+ points?[^*\n]*\.\*")  # such as "*2 points.*"


class OwnCell(NamedTuple):
    """A cell that the student wrote, or the part of a lesson's cell that they added."""

    cell: NotebookCell
    is_scratch: bool = False  # more likely a trial than an answer


class LessonText:
    """The lines and phrases that an assignment's handouts hold, earlier ones included."""

    def __init__(self, bank: Bank) -> None:
        self.assignment = bank.assignment
        lesson = (bank.folder / paths.LESSON).read_text("utf-8-sig", errors="replace")
        if (cut := bank.folder / paths.CUT_CELLS).is_file():
            lesson += "\n" + cut.read_text("utf-8-sig", errors="replace")
        texts = [_SOLUTION.sub("", lesson), *bank.handout_code, handout_text.CLOSING]
        texts += [handout_text.SUPPLIED.format(name=q.name) for q in bank.left_out]
        self.code = LessonCode(bank, lesson)
        self.lines = {_words(line) for text in texts for line in text.splitlines()}
        self.phrases = {phrase for text in texts for phrase in _phrases(_words(text))}

    def own_cells(
        self, document: Document, question: str, answers: Sequence[NotebookCell]
    ) -> Iterator[OwnCell]:
        """Yield the student's cells that could be meant for the question, apart from `answers`."""
        if editions.comment_start(self.assignment) not in document.text:
            return  # not a handout whose text is known
        start = finding.START.format(question)
        asked_at = next((at for at, c in enumerate(document.cells) if start in c.source), 0)
        for at, cell in enumerate(document.cells):
            source = cell.source
            for answer in answers:
                if answer.place == cell.place:
                    source = source.replace(answer.source, "")
            if editions.IN_EVERY_HANDOUT in source:
                continue
            source = finding.MARKER.sub("", source.replace(finding.PLACEHOLDER, ""))
            rest = replace(cell, source=_POINTS_LINE.sub("", source).strip())
            find = self._own_code if cell.kind == "code" else self._own_prose
            if own := find(rest, is_below_question=at >= asked_at):
                yield own

    def _own_prose(self, cell: NotebookCell, *, is_below_question: bool) -> OwnCell | None:
        """Return the student's part of a Markdown or raw cell, or None.

        Above the question, only a cell that is all theirs counts, with enough words or a picture.
        """
        own = self._own_part(cell.source)
        has_enough_words = len(own.split(maxsplit=WORDS_ABOVE)) >= WORDS_ABOVE
        is_substantial = has_enough_words or PICTURE.search(INLINE.sub("data:", own))
        if own and (is_below_question or (own == cell.source and is_substantial)):
            return OwnCell(replace(cell, source=own))
        return None

    def _own_code(self, cell: NotebookCell, *, is_below_question: bool) -> OwnCell | None:
        """Return a code cell if it is the student's plot, printout or comments, or else None.

        Comments count only below the question.
        """
        source = without_handout_lines(cell.source).strip()
        if is_only_comments(source):  # none of the student's code is left, so drop the output
            is_own = is_below_question and self._own_part(source)
            return OwnCell(NotebookCell(cell.place, "code", source)) if is_own else None
        origin = self.code.origin(source)
        if origin == "lesson" or cell.outputs() == [] or self.code.is_solution(cell):
            return None
        if not has_plot(cell):
            return OwnCell(cell, is_scratch=not is_below_question) if origin == "new" else None
        if origin == "edited" and not self._own_part(source):  # perhaps only a mended typo
            return OwnCell(cell, is_scratch=True) if self.code.adds_lines(source) else None
        return OwnCell(cell, is_scratch=origin != "new" and not is_below_question)

    def _own_part(self, source: str) -> str:
        """Return the text from the first line that is not the lesson's to the last such, or ""."""
        lines = source.split("\n", MAX_LINES)
        has_text = [at for at, line in enumerate(lines) if re.search(r"[^\W_]", line)]
        own = [at for at in has_text if self._is_own(lines[at])]
        if not own:
            return ""
        return source if own == has_text else "\n".join(lines[own[0] : own[-1] + 1])

    def _is_own(self, line: str) -> bool:
        """Return whether a line has none of the lesson's phrases, or enough words beside them."""
        words = _words(INLINE.sub("pasted", line[:MAX_LINE]))
        if words in self.lines:
            return False
        starts = [at for at, phrase in enumerate(_phrases(words)) if phrase in self.phrases]
        known = {at + step for at in starts for step in range(PHRASE_WORDS)}
        return not known or len(words) - len(known) >= NEW_WORDS


def _words(text: str) -> tuple[str, ...]:
    """Return the text's words, without headings' numbers, which shift if an exercise is cut."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?m)(#+ \w+) \d+\b", r"\1", text)))


def _phrases(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Return every run of `PHRASE_WORDS` words in a row."""
    return [words[at : at + PHRASE_WORDS] for at in range(len(words) - PHRASE_WORDS + 1)]
