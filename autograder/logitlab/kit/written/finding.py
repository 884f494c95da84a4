"""Find the cells of written answers by two comments, which survive any editor and any export."""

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

_OTTERS_POINTS = re.compile(r"_Points:_ [\d.]+")
_PRACTICE = re.compile(r"\s*(grader\.(drill|answer|mastery|mark)\(.*)?")
_MAX_COPIES = 50

_Piece = str | NotebookCell  # a marker, or what a cell has between its markers


def answer_cells(
    cells: Sequence[NotebookCell], names: Sequence[str], prompts: Mapping[str, str] | None = None
) -> dict[str, list[NotebookCell] | None]:
    """The cells of each question's answer: none if it is blank, and None if its place is gone.

    Where the comments are gone, the cells that the handout tagged for answers stand in, in order.
    A notebook that otter made never had them, so its answers are found by their `prompts`.
    """
    found = {name: between_comments(cells, name) for name in names}
    if prompts and not any(END in cell.source for cell in cells):
        found |= {n: _below_prompt(cells, prompts[n]) for n in names if found[n] is None}
    lost = [name for name in names if found[name] is None]
    taken = {cell.place for answer in found.values() for cell in answer or ()}
    tagged = [cell for cell in cells if cell.is_for_answer and cell.kind != "code"]
    spare = _filled([cell for cell in tagged if cell.place not in taken])
    if len(spare) == len(lost):
        found |= {name: [cell] for name, cell in zip(lost, spare, strict=True)}
    return found


def between_comments(cells: Sequence[NotebookCell], name: str) -> list[NotebookCell] | None:
    """The answer, or None if the comments around it are gone. Of copies, the last filled in.

    It goes on in any cells that the student added below the rule that closes it.
    """
    pieces = list(_pieces(cells))
    starts = [at for at, piece in enumerate(pieces) if piece == START.format(name)]
    copies = [
        copy for at in starts[-_MAX_COPIES:] if (copy := _answer_from(pieces[at + 1 :])) is not None
    ]
    return next(filter(None, reversed(copies)), []) if copies else None


def text_of(cells: Sequence[NotebookCell]) -> str:
    """What was typed into these cells."""
    return "\n\n".join(cell.source for cell in cells).strip()


def defines_in_prose(name: str, text: str, code: Sequence[str]) -> bool:
    """Whether a notebook's `text` defines the name outside its `code`, where nothing is run."""
    definition = re.compile(rf"(?m)^[ \t]*(?:def +{name} *\(|{name} *= *[\"'\[{{(\w])")
    return len(definition.findall(text)) > sum(len(definition.findall(cell)) for cell in code)


def _pieces(cells: Sequence[NotebookCell]) -> Iterator[_Piece]:
    for cell in cells:
        parts = MARKER.split(cell.source)
        if len(parts) > 1 and not cell.stored_outputs:  # as in a script, which is one cell
            cell = replace(cell, kind="markdown")
        for at, part in enumerate(parts):
            if at % 2:
                yield part
            elif at and parts[at - 1] == END:
                yield replace(cell, source=part.lstrip().removeprefix("---"))
            else:
                yield replace(cell, source=part)


def _below_prompt(cells: Sequence[NotebookCell], prompt: str) -> list[NotebookCell] | None:
    """The rest of the one question, between otter's comments, whose first cell starts so."""
    questions: list[list[NotebookCell]] = []
    is_open = False
    for piece in _pieces(cells):
        if isinstance(piece, str):
            is_open = piece == _BEGIN_QUESTION
            questions += [[]] if is_open else []
        elif is_open and piece.source.strip():
            questions[-1].append(piece)

    def words(text: str) -> str:
        return " ".join(_OTTERS_POINTS.sub("", text).split())

    def is_asking(cell: NotebookCell) -> bool:
        return not cell.is_for_answer and words(cell.source) in asked

    asked = words(prompt)
    alike = [own for own in questions if own and asked.startswith(words(own[0].source))]
    if len(alike) != 1:
        return None
    return _filled(list(dropwhile(is_asking, alike[0])))


def _answer_from(pieces: Sequence[_Piece]) -> list[NotebookCell] | None:
    """`pieces` follow the opening comment. Either closing comment is enough."""
    cells: list[NotebookCell] = []
    closed: list[NotebookCell] | None = None
    before_next_cell: list[NotebookCell] | None = None
    for piece in pieces:
        if isinstance(piece, NotebookCell):
            cells.append(piece)
        elif piece == END:
            closed = list(cells) if closed is None else closed
        elif piece == _END_QUESTION:
            if closed is not None:
                return _filled(cells)
            before_next_cell = list(cells) if before_next_cell is None else before_next_cell
        elif piece != _BEGIN_QUESTION or closed is not None:
            break
    answer = before_next_cell if closed is None else closed
    return None if answer is None else _filled(answer)


def _filled(cells: Sequence[NotebookCell]) -> list[NotebookCell]:
    """Those that hold more than the handout's placeholders, and are not for practice."""
    cells = [replace(c, source=c.source.replace(PLACEHOLDER, "").strip("\n")) for c in cells]
    return [c for c in cells if c.source.strip() and not (c.kind == "code" and _is_no_answer(c))]


def _is_no_answer(code: NotebookCell) -> bool:
    return code.source.strip() == "..." or all(map(_PRACTICE.fullmatch, code.source.splitlines()))
