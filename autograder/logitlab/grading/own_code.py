"""Tell a student's own plots and calculations from the lesson's code and from their solutions."""

import re
from collections.abc import Iterable
from typing import Literal

from logitlab.assignment.bank import Bank
from logitlab.assignment.handout_text import UNDER_A_CHECK
from logitlab.kit.source.statements import Code, split
from logitlab.kit.written.cells import NotebookCell

Origin = Literal["lesson", "edited", "pieced together", "new"]

_CELL_START = re.compile(r"(?m)^# %%(?: (.*))?$")
_NOT_CODE = re.compile(r"\[(mark|raw)")  # in the heading of a Markdown or raw cell
_HANDOUT_LINE = re.compile(r"(?m)^(?:grader(?:\.\w+\(| = ).*|import labkit\b.*|\.\.\.)$")
_FUNCTION = re.compile(r"(?m)^def (\w+)")


class LessonCode:
    """The code cells of a lesson, each as the set of its lines."""

    def __init__(self, bank: Bank, lesson: str) -> None:
        """Read the code cells out of `lesson`, which is the text of the author's file."""
        _, *pieces = _CELL_START.split(lesson)
        cells = zip(pieces[::2], pieces[1::2], strict=True)  # each one's heading and its source
        sources = [source for heading, source in cells if not _NOT_CODE.search(heading or "")]
        self._cells = [lines for source in sources if (lines := _lines([source]))]
        self._lines = _lines([*sources, *bank.handout_code])
        to_solve = "\n".join(source for source in sources if "SOLUTION" in source)
        self._asked_for = {question.name for question in (*bank.questions, *bank.left_out)}
        self._asked_for |= {
            bank.identity_variable,
            *bank.answer_names,
            *_FUNCTION.findall(to_solve),
        }

    def origin(self, source: str) -> Origin:
        """Return how a cell's code relates to the lesson's.

        A cell that has over half the lines of one of the lesson's is "lesson", or "edited" if it
        also has new lines. Any other is "pieced together", or "new" if it has new lines.
        """
        lines = _lines([source])
        resembles = any(2 * len(lines & cell) > len(cell) for cell in self._cells)
        if lines <= self._lines:
            return "lesson" if resembles else "pieced together"
        return "edited" if resembles else "new"

    def adds_lines(self, source: str) -> bool:
        """Return whether the source has all the lines of one of the lesson's cells, and more."""
        lines = _lines([source])
        return any(lines > cell for cell in self._cells)

    def is_solution(self, cell: NotebookCell) -> bool:
        """Return whether a cell sets a name that is asked for, or has a `def` and no plot."""
        statements = split(Code(cell.place, cell.source))
        if any(statement.binds & self._asked_for for statement in statements):
            return True
        return any(statement.is_definition for statement in statements) and not has_plot(cell)


def without_handout_lines(source: str) -> str:
    """Return the source without the lines that a handout adds, such as `grader.export()`."""
    return _HANDOUT_LINE.sub("", source.replace(UNDER_A_CHECK, ""))


def has_plot(cell: NotebookCell) -> bool:
    """Return whether a picture is among the cell's saved outputs."""
    return b'"image/' in bytes(cell.stored_outputs)


def is_only_comments(source: str) -> bool:
    """Return whether the source has nothing in it to run."""
    return all(line.lstrip().startswith("#") for line in source.split("\n") if line.strip())


def _lines(sources: Iterable[str]) -> set[str]:
    """Return the set of lines, without spaces or the # that a lesson's file puts before a magic."""
    lines = (line for source in sources for line in source.split("\n"))
    return {"".join(line.split()).lstrip("#") for line in lines} - {""}
