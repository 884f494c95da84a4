"""The cells and questions of a lesson, read quickly enough for every command to afford it.

jupytext takes half a second to import, so only `build` uses it. `build` also makes sure that both
readings find the same questions.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

_CELL_START = re.compile(r"(?m)^[ \t]*#[ \t]*(?:%%+(?=\s|$)|<codecell>|In\[[\d ]*\])(.*)")
_SET = re.compile(r"(?m)^(?:def (\w+)|(\w+) *=(?!=))")
_NAME = re.compile(r"name *: *['\"]?(\w+)")


@dataclass
class Outline:
    """The lesson's text, cell by cell, without the prose between its questions."""

    title: str = ""
    questions: dict[str, list[str]] = field(default_factory=dict)  # all the cells of each
    shared: list[str] = field(default_factory=list)  # all code, and raw cells between questions

    def names(self) -> set[str]:
        """Each question's, and if its solution does not set that, those that it does set."""
        found = set(self.questions)
        for question, cells in self.questions.items():
            solution = [cell for cell in cells if cell.startswith("code") and "SOLUTION" in cell]
            own = {function or variable for function, variable in _SET.findall("\n".join(solution))}
            found |= set() if question in own else own
        return found


def read_outline(lesson: Path) -> Outline:
    """Never refuses a lesson. `build` says what is wrong with one."""
    return _outline_of(lesson.read_text("utf-8-sig", errors="replace"))


@lru_cache(maxsize=64)  # one command asks for each lesson several times
def _outline_of(lesson: str) -> Outline:
    outline = Outline()
    question: list[str] | None = None
    for kind, text in _cells(lesson):
        marker, *settings = _bare_lines(text) if kind == "raw" else [""]
        if marker == "BEGIN QUESTION":
            names = [found[1] for found in map(_NAME.match, settings) if found]
            question = outline.questions.setdefault(names[0], []) if names else None
        if kind == "markdown" and not outline.title:
            outline.title = _bare_lines(text)[0]
        if question is not None:
            question.append(f"{kind}\n{text}")
        if kind == "code" or (question is None and not _is_prose(kind, text)):
            outline.shared.append(text)
        if marker == "END QUESTION":
            question = None
    return outline


def _cells(lesson: str) -> Iterator[tuple[str, str]]:
    """The kind of each cell, and its text. A code or raw cell's options come last in its text."""
    top, *rest = _CELL_START.split(lesson)
    yield "code", top.strip()
    for options, text in zip(rest[::2], rest[1::2], strict=True):
        if "[markdown]" in options or "[md]" in options:
            yield "markdown", text.strip()
        else:
            yield "raw" if "[raw]" in options else "code", f"{text.strip()}\n{options}"


def _bare_lines(text: str) -> list[str]:
    """The lines that hold words, without the # or the quotes that keep Python from running them."""
    return [bare for line in text.split("\n") if (bare := line.strip("#\"' "))] or [""]


def _is_prose(kind: str, text: str) -> bool:
    return kind == "markdown" and all(line[0] == "#" for line in text.split("\n") if line)
