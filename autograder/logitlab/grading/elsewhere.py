"""Find what a student wrote outside the places for answers, by leaving out the lesson's text."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from logitlab import editions, handout_text, paths
from logitlab.bank import Bank
from logitlab.kit import written
from logitlab.kit.cells import NotebookCell
from logitlab.kit.pictures import INLINE, PICTURE
from logitlab.submission import Document

RUN = 3  # words in a row that make a phrase of the lesson's
NEW_WORDS = 4  # in a line of the lesson's, fewer are a mended typo
WORDS_ABOVE = 8  # above the question, a shorter cell is a name or a heading
MAX_LINES = 2_000  # of one cell that are compared
MAX_LINE = 5_000  # characters

_SOLUTION = re.compile(r"(?s)%% \[raw\]\n# # BEGIN SOLUTION.*?# # END SOLUTION")
_POINTS_LINE = re.compile(r"\*[\d.]+ points?[^*\n]*\.\*")


class LessonText:
    """The lines and phrases that every handout of an assignment holds."""

    def __init__(self, bank: Bank) -> None:
        self.assignment = bank.assignment
        lesson = (bank.folder / paths.LESSON).read_text("utf-8-sig", errors="replace")
        texts = [_SOLUTION.sub("", lesson), *bank.handout_code, handout_text.CLOSING]
        texts += [handout_text.SUPPLIED.format(name=q.name) for q in bank.left_out]
        self.lines = {_words(line) for text in texts for line in text.splitlines()}
        self.phrases = {phrase for text in texts for phrase in _phrases(_words(text))}

    def own_cells(
        self, document: Document, question: str, answers: Sequence[NotebookCell]
    ) -> Iterator[NotebookCell]:
        """The student's text that could be meant for the question, apart from the `answers`."""
        if editions.comment_start(self.assignment) not in document.text:
            return  # not a handout whose text is known
        start = written.START.format(question)
        asked_at = next((at for at, c in enumerate(document.cells) if start in c.source), 0)
        for at, cell in enumerate(document.cells):
            source = cell.source
            for answer in answers:
                source = source.replace(answer.source, "") if answer.place == cell.place else source
            if editions.IN_EVERY_HANDOUT in source or not _could_answer(cell, at >= asked_at):
                continue
            source = written.MARKER.sub("", source.replace(written.PLACEHOLDER, ""))
            source = _POINTS_LINE.sub("", source).strip()
            own = self._own_part(source)
            is_long = len(own.split(maxsplit=WORDS_ABOVE)) >= WORDS_ABOVE or PICTURE.search(
                INLINE.sub("data:", own)
            )
            if own and (at >= asked_at or (own == source and is_long)):
                yield replace(cell, source=source if cell.kind == "code" else own)

    def _own_part(self, source: str) -> str:
        """From the first line that is the student's to the last, or all if none is the lesson's."""
        lines = source.split("\n", MAX_LINES)
        has_text = [at for at, line in enumerate(lines) if re.search(r"[^\W_]", line)]
        own = [at for at in has_text if self._is_own(lines[at])]
        if not own:
            return ""
        return source if own == has_text else "\n".join(lines[own[0] : own[-1] + 1])

    def _is_own(self, line: str) -> bool:
        words = _words(INLINE.sub("pasted", line[:MAX_LINE]))
        if words in self.lines:
            return False
        starts = [at for at, phrase in enumerate(_phrases(words)) if phrase in self.phrases]
        known = {at + step for at in starts for step in range(RUN)}
        return not known or len(words) - len(known) >= NEW_WORDS


def _could_answer(cell: NotebookCell, is_below_question: bool) -> bool:
    """Of code, only a plot or a cell of comments, and only below the question."""
    if cell.kind != "code":
        return True
    is_comment = all(line.lstrip().startswith("#") for line in cell.source.split("\n") if line)
    return is_below_question and (is_comment or b'"image/' in bytes(cell.stored_outputs))


def _words(text: str) -> tuple[str, ...]:
    """A heading's number is left out, since it changes when an exercise is."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?m)(#+ \w+) \d+\b", r"\1", text)))


def _phrases(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [words[at : at + RUN] for at in range(len(words) - RUN + 1)]
