"""Find the cells of written answers in a notebook.

A handout puts an HTML comment before and after each answer's place, since comments survive any
editor and any export. These two and otter's own pair are the markers.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from .cells import NotebookCell

START = "<!-- answer {} -->"
END = "<!-- end of answer -->"
PLACEHOLDER = "_Type your answer here, replacing this text._"
IN_PROSE = (
    "Your answer stands in a Markdown or raw cell, and only code cells are run. "
    "Change that cell's type to Code."
)

# These two are otter's. The second stands at the top of the lesson's next cell.
_BEGIN_QUESTION = "<!-- BEGIN QUESTION -->"
_END_QUESTION = "<!-- END QUESTION -->"
MARKER = re.compile(rf"({START.format('[A-Za-z0-9_]+')}|{END}|{_BEGIN_QUESTION}|{_END_QUESTION})")

_OTTERS_POINTS = re.compile(r"_Points:_ [\d.]+")  # a line that otter adds to a prompt
# A line that is blank, or that calls the grader for a drill or to mark one's own answer.
_PRACTICE = re.compile(r"\s*(grader\.(drill|answer|mastery|mark)\(.*)?")
_MAX_COPIES = 50  # of one answer's place that are looked at

_Piece = str | NotebookCell  # a marker, or what a cell has between its markers


def answer_cells(
    cells: Sequence[NotebookCell], names: Sequence[str], prompts: Mapping[str, str] | None = None
) -> dict[str, list[NotebookCell] | None]:
    """Return the cells of each question's answer: [] if it is blank, None if its place is gone.

    A notebook that otter made never had our comments, so its answers are found by their `prompts`.
    For answers that are still lost, the unused cells that the handout tagged for answers are
    taken in order, but only if just as many of those are filled in.
    """
    found = {name: between_comments(cells, name) for name in names}
    if prompts and not any(END in cell.source for cell in cells):
        found |= {n: _below_prompt(cells, prompts[n]) for n in names if found[n] is None}
    lost = [name for name in names if found[name] is None]
    taken = {cell.place for answer in found.values() for cell in answer or ()}
    tagged = [cell for cell in cells if cell.is_for_answer and cell.kind != "code"]
    spare = _cells_with_content([cell for cell in tagged if cell.place not in taken])
    if len(spare) == len(lost):
        found |= {name: [cell] for name, cell in zip(lost, spare, strict=True)}
    return found


def between_comments(cells: Sequence[NotebookCell], name: str) -> list[NotebookCell] | None:
    """Return the cells of one answer: [] if it is blank, None if the comments round it are gone.

    Cells that the student added between the closing comment and the question's end belong to it.
    If the student has copied the answer's place, the last copy that is filled in counts.
    """
    pieces = list(_split_at_markers(cells))
    starts = [at for at, piece in enumerate(pieces) if piece == START.format(name)]
    copies = [
        copy for at in starts[-_MAX_COPIES:] if (copy := _answer_from(pieces[at + 1 :])) is not None
    ]
    if not copies:
        return None
    return next((copy for copy in reversed(copies) if copy), [])


def text_of(cells: Sequence[NotebookCell]) -> str:
    """Return the sources of these cells as one text."""
    return "\n\n".join(cell.source for cell in cells).strip()


def defines_in_prose(name: str, text: str, code: Sequence[str]) -> bool:
    """Return whether the name is defined in a cell that is not code, and so is never run.

    `text` is that of all the notebook's cells, and `code` has the source of each code cell.
    """
    # A line that starts with `def name(`, or with `name =` and a value other than `...`.
    definition = re.compile(rf"(?m)^[ \t]*(?:def +{name} *\(|{name} *= *[\"'\[{{(\w])")
    return len(definition.findall(text)) > sum(len(definition.findall(cell)) for cell in code)


def _split_at_markers(cells: Sequence[NotebookCell]) -> Iterator[_Piece]:
    """Cut the cells at their markers, and yield the markers and the parts of cells in order."""
    for cell in cells:
        parts = MARKER.split(cell.source)
        if len(parts) > 1 and not cell.stored_outputs:  # as in a script, which is one cell
            cell = replace(cell, kind="markdown")
        for at, part in enumerate(parts):
            if at % 2:  # `split` puts the markers at the odd indices
                yield part
            elif at and parts[at - 1] == END:  # the handout draws a rule below this marker
                yield replace(cell, source=part.lstrip().removeprefix("---"))
            else:
                yield replace(cell, source=part)


def _below_prompt(cells: Sequence[NotebookCell], prompt: str) -> list[NotebookCell] | None:
    """Return the cells below this prompt, or None unless just one of otter's questions has it."""

    def words(text: str) -> str:
        return " ".join(_OTTERS_POINTS.sub("", text).split())

    def is_part_of_prompt(cell: NotebookCell) -> bool:
        return not cell.is_for_answer and words(cell.source) in asked

    asked = words(prompt)
    matching = [
        question
        for question in _otters_questions(cells)
        if question and asked.startswith(words(question[0].source))
    ]
    if len(matching) != 1:
        return None
    return _cells_with_content(list(dropwhile(is_part_of_prompt, matching[0])))


def _otters_questions(cells: Sequence[NotebookCell]) -> list[list[NotebookCell]]:
    """Return the cells of each question, from otter's opening comment to the next marker."""
    questions: list[list[NotebookCell]] = []
    is_open = False
    for piece in _split_at_markers(cells):
        if isinstance(piece, str):
            is_open = piece == _BEGIN_QUESTION
            if is_open:
                questions.append([])
        elif is_open and piece.source.strip():
            questions[-1].append(piece)
    return questions


def _answer_from(pieces: Sequence[_Piece]) -> list[NotebookCell] | None:
    """Return the answer in the pieces that follow its opening comment, or None if nothing ends it.

    Normally our closing comment comes first, and the answer runs on to otter's. If only one of
    the two is left, the answer ends there.
    """
    cells: list[NotebookCell] = []
    up_to_our_end: list[NotebookCell] | None = None
    up_to_otters_end: list[NotebookCell] | None = None
    for piece in pieces:
        if isinstance(piece, NotebookCell):
            cells.append(piece)
        elif piece == END:
            if up_to_our_end is None:
                up_to_our_end = list(cells)
        elif piece == _END_QUESTION:
            if up_to_our_end is not None:
                return _cells_with_content(cells)
            if up_to_otters_end is None:
                up_to_otters_end = list(cells)
        elif piece != _BEGIN_QUESTION or up_to_our_end is not None:
            break  # another answer starts, or the next question after this answer has ended
    answer = up_to_otters_end if up_to_our_end is None else up_to_our_end
    return None if answer is None else _cells_with_content(answer)


def _cells_with_content(cells: Sequence[NotebookCell]) -> list[NotebookCell]:
    """Remove the handout's placeholder, and return the cells that then hold part of an answer."""
    cells = [replace(c, source=c.source.replace(PLACEHOLDER, "").strip("\n")) for c in cells]
    return [c for c in cells if c.source.strip() and not (c.kind == "code" and _is_no_answer(c))]


def _is_no_answer(code: NotebookCell) -> bool:
    """Return whether a code cell holds only `...`, or only calls for practice."""
    return code.source.strip() == "..." or all(map(_PRACTICE.fullmatch, code.source.splitlines()))
