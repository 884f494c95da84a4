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
_HANDOUT_LINE = re.compile(r"(?m)^(?:grader(?:\.\w+\(| = ).*|import labkit\b.*|\.\.\.)$")
_FUNCTION = re.compile(r"(?m)^def (\w+)")


class LessonCode:
    """The code cells of a lesson, each as the set of its lines."""

    def __init__(self, bank: Bank, lesson: str) -> None:
        """`lesson` is the text of the author's file."""
        _, *pieces = _CELL_START.split(lesson)
        headed = zip(pieces[::2], pieces[1::2], strict=True)
        sources = [source for head, source in headed if not re.search(r"\[(mark|raw)", head or "")]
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
        """An "edited" cell is mostly one of the lesson's. A "pieced together" one has its lines."""
        lines = _lines([source])
        resembles = any(2 * len(lines & cell) > len(cell) for cell in self._cells)
        if lines <= self._lines:
            return "lesson" if resembles else "pieced together"
        return "edited" if resembles else "new"

    def adds_lines(self, source: str) -> bool:
        """Whether it is the whole of a lesson's cell, and more."""
        lines = _lines([source])
        return any(lines > cell for cell in self._cells)

    def is_solution(self, cell: NotebookCell) -> bool:
        """Whether it sets a name that the lesson asks for, or defines a function without a plot."""
        statements = split(Code(cell.place, cell.source))
        if any(statement.binds & self._asked_for for statement in statements):
            return True
        return any(statement.is_definition for statement in statements) and not has_plot(cell)


def without_handout_lines(source: str) -> str:
    """The source without the lines that a handout adds, such as `grader.export()` and `...`."""
    return _HANDOUT_LINE.sub("", source.replace(UNDER_A_CHECK, ""))


def has_plot(cell: NotebookCell) -> bool:
    """Whether a picture is among its saved outputs."""
    return b'"image/' in bytes(cell.stored_outputs)


def is_only_comments(source: str) -> bool:
    """Whether there is nothing in it to run."""
    return all(line.lstrip().startswith("#") for line in source.split("\n") if line.strip())


def _lines(sources: Iterable[str]) -> set[str]:
    """Without spaces, and without the # that a lesson's file puts before a magic."""
    lines = (line for source in sources for line in source.split("\n"))
    return {"".join(line.split()).lstrip("#") for line in lines} - {""}
