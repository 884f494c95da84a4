"""Read lesson.py: an otter master notebook with the model answers, kept as jupytext text."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jupytext

from logitlab import paths
from logitlab.errors import UserError
from logitlab.kit.statements import Code, split

_MARKERS = ("BEGIN QUESTION", "BEGIN SOLUTION", "END SOLUTION", "END QUESTION")
_MARKER_LINE = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_TOP_LEVEL_SOLUTION = re.compile(r"^# BEGIN SOLUTION.*?^# END SOLUTION", re.MULTILINE | re.DOTALL)
_ANY_SOLUTION = re.compile(r"(?s:# BEGIN SOLUTION.*?# END SOLUTION)|(?m:^.*# SOLUTION.*)")
_MARKER_COMMENT = re.compile(r" *# SOLUTION$", re.MULTILINE)


@dataclass
class Lesson:
    cells: list[Any]
    spans: dict[str, range] = field(default_factory=dict)  # each question's cells, in order
    prompts: dict[str, str] = field(default_factory=dict)
    solutions: dict[str, str] = field(default_factory=dict)  # with otter's markers
    code: list[Code] = field(default_factory=list)
    answer_cells: dict[str, int] = field(default_factory=dict)  # positions in `code`

    @property
    def title(self) -> str:
        return str(self.cells[0].source).partition("\n")[0].lstrip("# ")

    def answer(self, name: str) -> str:
        """The model code or response."""
        return without_markers(self.solutions[name])

    def response(self, name: str) -> str:
        """The model answer to a written question as Markdown, with any code set apart."""
        cells = [self.cells[at] for at in self.spans[name]]
        markers = list(map(marker_of, cells))
        texts = []
        for cell in cells[markers.index("BEGIN SOLUTION") + 1 : markers.index("END SOLUTION")]:
            text = without_markers(cell.source)
            texts.append(f"```python\n{text}\n```" if cell.cell_type == "code" else text)
        return "\n\n".join(texts).strip()

    def stub(self, name: str) -> str:
        """What the student sees of the model code."""
        return _ANY_SOLUTION.sub("", self.solutions[name]) if name in self.answer_cells else ""

    def given_statements(self) -> list[str]:
        """The statements that reach the handout unchanged."""
        cells = [Code(cell.place, _TOP_LEVEL_SOLUTION.sub("", cell.source)) for cell in self.code]
        statements = [statement.code.source for cell in cells for statement in split(cell)]
        return [source for source in statements if "SOLUTION" not in source]


def read_lesson(folder: Path) -> Lesson:
    file = folder / paths.LESSON
    try:
        lesson = Lesson(jupytext.reads(file.read_text("utf-8-sig"), fmt="py:percent").cells)
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from error
    name, start, due = "", 0, 0  # `due` is the position in _MARKERS of the next marker
    for at, cell in enumerate(lesson.cells):
        marker = marker_of(cell)
        if cell.cell_type == "code":
            is_answer = name not in lesson.answer_cells or has_marked_solution(cell.source)
            if _MARKERS[due] == "END SOLUTION" and is_answer:
                lesson.answer_cells[name] = len(lesson.code)
            lesson.code.append(Code(f"cell {at + 1}", cell.source))
        if marker and marker != _MARKERS[due]:
            after = f"after `name: {name}`" if name else "before the first question"
            raise UserError(f"{file}: {after}, expected `# {_MARKERS[due]}`, not `# {marker}`.")
        if marker == "BEGIN QUESTION":
            name, start = _question_name(cell, file), at
            if name in lesson.spans:
                raise UserError(f"{file} has two questions named {name}.")
            lesson.prompts[name] = lesson.solutions[name] = ""
        elif marker == "END QUESTION":
            lesson.spans[name] = range(start, at + 1)
        elif not marker and _MARKERS[due] in ("BEGIN SOLUTION", "END SOLUTION"):
            part = lesson.prompts if _MARKERS[due] == "BEGIN SOLUTION" else lesson.solutions
            part[name] = f"{part[name]}\n\n{cell.source}".strip()
        due = (due + bool(marker)) % len(_MARKERS)
    if due or not name:
        raise UserError(f"{file} ends where a raw cell with `# {_MARKERS[due]}` is due.")
    return lesson


def marker_of(cell: Any) -> str:
    """The first line of one of otter's raw cells, such as "BEGIN QUESTION"."""
    return str(cell.source).partition("\n")[0].strip("# ") if cell.cell_type == "raw" else ""


def _question_name(cell: Any, file: Path) -> str:
    if found := re.search(r"(?m)^name: *['\"]?([A-Za-z]\w*)['\"]? *$", cell.source):
        return found[1]
    raise UserError(f"{file}: {cell.source!r} needs a line `name: NAME`, with a name for Python.")


def without_markers(source: str) -> str:
    return _MARKER_COMMENT.sub("", _MARKER_LINE.sub("", source)).rstrip()


def has_marked_solution(source: str) -> bool:
    return bool(_ANY_SOLUTION.search(source))
