"""The cells and questions of a lesson, read quickly enough for every command to afford it.

jupytext takes half a second to import, so only `build` uses it. `build` also makes sure that both
readings find the same questions.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

# A line that starts a cell, in any of jupytext's spellings. The group is the cell's options.
_CELL_START = re.compile(r"(?m)^[ \t]*#[ \t]*(?:%%+(?=\s|$)|<codecell>|In\[[\d ]*\])(.*)")
_DEF_OR_ASSIGNMENT = re.compile(r"(?m)^(?:def (\w+)|(\w+) *=(?!=))")  # at the top level
_NAME_SETTING = re.compile(r"name *: *['\"]?(\w+)")


@dataclass
class Outline:
    """The lesson's text, cell by cell."""

    title: str = ""
    # All the cells of each question. A cell's first line is its kind: code, markdown or raw.
    questions: dict[str, list[str]] = field(default_factory=dict)
    shared: list[str] = field(default_factory=list)  # all code, and raw cells between questions
    # For each question, the Markdown cells above it that belong to no question.
    prose_above: dict[str, list[str]] = field(default_factory=dict)

    def names(self) -> set[str]:
        """Return the names of the questions and of their answers.

        Where a solution does not set its question's name, all the names that it sets count.
        """
        names = set(self.questions)
        for question, cells in self.questions.items():
            solution = [cell for cell in cells if cell.startswith("code") and "SOLUTION" in cell]
            matches = _DEF_OR_ASSIGNMENT.findall("\n".join(solution))
            defined = {function or variable for function, variable in matches}
            if question not in defined:
                names |= defined
        return names


def read_outline(lesson: Path) -> Outline:
    """Return the outline of a lesson.py, however malformed. `build` says what is wrong with one."""
    return _outline_of(lesson.read_text("utf-8-sig", errors="replace"))


@lru_cache(maxsize=64)  # one command asks for each lesson several times
def _outline_of(lesson: str) -> Outline:
    """Sort the cells of a lesson's text into its questions and its shared part."""
    outline = Outline()
    question: list[str] | None = None  # the cells of the question that is open
    prose: list[str] = []
    for kind, text in _cells(lesson):
        marker, *settings = _uncommented_lines(text) if kind == "raw" else [""]
        if marker == "BEGIN QUESTION":
            names = [found[1] for found in map(_NAME_SETTING.match, settings) if found]
            question = outline.questions.setdefault(names[0], []) if names else None
            if names:
                outline.prose_above[names[0]] = list(prose)
        if kind == "markdown" and not outline.title:
            outline.title = _uncommented_lines(text)[0]
        if question is not None:
            question.append(f"{kind}\n{text}")
        if kind == "code" or (question is None and not _is_prose(kind, text)):
            outline.shared.append(text)
        if kind == "markdown" and question is None:
            prose.append(text)
        if marker == "END QUESTION":
            question = None
    return outline


def _cells(lesson: str) -> Iterator[tuple[str, str]]:
    """Yield each cell's kind and text. A code or raw cell's options come last in its text."""
    top, *rest = _CELL_START.split(lesson)
    yield "code", top.strip()
    for options, text in zip(rest[::2], rest[1::2], strict=True):
        if "[markdown]" in options or "[md]" in options:
            yield "markdown", text.strip()
        else:
            kind = "raw" if "[raw]" in options else "code"
            yield kind, f"{text.strip()}\n{options}"


def _uncommented_lines(text: str) -> list[str]:
    """Return the lines that hold words, without the # or quotes around them, or else [""]."""
    return [bare for line in text.split("\n") if (bare := line.strip("#\"' "))] or [""]


def _is_prose(kind: str, text: str) -> bool:
    """Return whether it is a Markdown cell of comments alone, so that it holds no code."""
    return kind == "markdown" and all(line[0] == "#" for line in text.split("\n") if line)
