"""Read lesson.py: an otter master notebook with the model answers, kept as jupytext text."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jupytext
import msgspec
import yaml

from logitlab.assignment import paths
from logitlab.kit.kinds.otter import OtterConfig
from logitlab.kit.source.statements import UNPARSABLE, Code, split
from logitlab.kit.written.cells import IGNORED
from logitlab.support.errors import UserError

# The settings of a question that are for logitlab. otter and the handout never see them.
OWN_SETTINGS = ("points", "tolerance", "names", "ordered", "private", "hints", "rubric", "seconds")
OTTER_SETTINGS = ("name", "manual", "check_cell", "export", "all_or_nothing")

CONFIG = "TESTS CONFIG"  # the marker of the cell that says how otter's tests are run
FAILS = "raises-exception"  # Jupyter's tag for a cell that shows an error on purpose

_AFTER_A_BLOCK = ("END QUESTION", "BEGIN SOLUTION", "BEGIN TESTS", "BEGIN PROMPT")
_MAY_FOLLOW = {  # the usual one is first
    "END QUESTION": ("BEGIN QUESTION",),
    "BEGIN QUESTION": ("BEGIN SOLUTION", "BEGIN PROMPT", "BEGIN TESTS", "END QUESTION"),
    **{f"BEGIN {block}": (f"END {block}",) for block in ("PROMPT", "SOLUTION", "TESTS")},
    **{f"END {block}": _AFTER_A_BLOCK for block in ("PROMPT", "SOLUTION", "TESTS")},
}
_MARKER_LINE = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_TOP_LEVEL_SOLUTION = re.compile(r"^# BEGIN SOLUTION.*?^# END SOLUTION", re.MULTILINE | re.DOTALL)
_ANY_SOLUTION = re.compile(r"(?s:# BEGIN SOLUTION.*?# END SOLUTION)|(?m:^.*# ?SOLUTION.*)")
_MARKER_COMMENT = re.compile(r" *# ?SOLUTION(?: NO PROMPT)?$", re.MULTILINE)
_MISSPELT = re.compile(r"(?im)#\s*((begin|end)\s*)?solution\s*$")
_HAS_CONTENT = re.compile(r"(?m)^\s*[^#\s]|SOLUTION")
_SEED_LINE = re.compile(r"^.*# SEED[ \t]*$\n?", re.MULTILINE)


@dataclass
class Lesson:
    cells: list[Any]
    spans: dict[str, range] = field(default_factory=dict)  # each question's cells, in order
    prompts: dict[str, str] = field(default_factory=dict)
    solutions: dict[str, str] = field(default_factory=dict)  # with otter's markers
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # under `# BEGIN QUESTION`
    tests: dict[str, list[Any]] = field(default_factory=dict)  # the cells under `# BEGIN TESTS`
    solution_cells: dict[str, list[Any]] = field(default_factory=dict)
    config: OtterConfig = field(default_factory=OtterConfig)
    code: list[Code] = field(default_factory=list)  # as a student with the right answers has it
    answer_cells: dict[str, int] = field(default_factory=dict)  # positions in `code`

    @property
    def title(self) -> str:
        texts = (cell.source for cell in self.cells if cell.cell_type == "markdown")
        return str(next(texts, "")).partition("\n")[0].lstrip("# ")

    def answer(self, name: str) -> str:
        """The model code or response."""
        return without_markers(self.solutions[name])

    def response(self, name: str) -> str:
        """The model answer to a written question as Markdown, with any code set apart."""
        texts = []
        for cell in self.solution_cells[name]:
            text = without_markers(cell.source)
            texts.append(f"```python\n{text}\n```" if cell.cell_type == "code" else text)
        return "\n\n".join(texts).strip()

    def solution_code(self, name: str) -> list[str]:
        """The source of each code cell in the solution, with otter's markers."""
        return [cell.source for cell in self.solution_cells[name] if cell.cell_type == "code"]

    def shows_answer(self, name: str, *, is_written: bool) -> bool:
        """Whether otter would leave the model code in the handout, as far as its markers tell.

        `release` also grades the handout. That says nothing of a written answer, so each of its
        cells needs a marker. Beside otter's tests, a function or a line may be meant for students.
        """
        cells = [source for source in self.solution_code(name) if _HAS_CONTENT.search(source)]
        is_marked = (all if is_written else any)(map(has_marked_solution, cells))
        if not cells:
            return not (is_written or self.tests[name])
        definitions = {s.code.source for s in split(Code("", self.stub(name))) if s.is_definition}
        has_helper = bool(definitions.intersection(self.given_statements()))
        shows_part = has_helper or any(map(_marks_part_of_a_statement, cells))
        is_misspelt = bool(_MISSPELT.search(self.stub(name)))
        return not is_marked or is_misspelt or (shows_part and not self.tests[name])

    def stub(self, name: str) -> str:
        """What the student sees of the model code."""
        return _ANY_SOLUTION.sub("", self.solutions[name]) if name in self.answer_cells else ""

    def code_through(self, name: str) -> list[Code]:
        """The code cells from the top to the end of that question."""
        places = {f"cell {at + 1}" for at in range(self.spans[name].stop)}
        return [cell for cell in self.code if cell.place in places]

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
    _take_out_config_and_seeds(lesson, file)
    name, start, last = "", 0, "END QUESTION"  # `last` is the marker above the cell
    for at, cell in enumerate(lesson.cells):
        if not (marker := marker_of(cell)):
            _add_cell(lesson, at, name, last)
            continue
        if marker not in _MAY_FOLLOW[last]:
            after = f"after `name: {name}`" if name else "before the first question"
            expected = _MAY_FOLLOW[last][0]
            raise UserError(f"{file}: {after}, expected `# {expected}`, not `# {marker}`.")
        if marker == "BEGIN QUESTION":
            settings = _settings_in(cell, file)
            name, start = settings["name"], at
            if name in lesson.spans:
                raise UserError(f"{file} has two questions named {name}.")
            lesson.prompts[name] = lesson.solutions[name] = ""
            lesson.settings[name] = settings
            lesson.tests[name], lesson.solution_cells[name] = [], []
        elif marker == "END QUESTION":
            lesson.spans[name] = range(start, at + 1)
        last = marker
    if last != "END QUESTION" or not name:
        raise UserError(f"{file} ends where a raw cell with `# {_MAY_FOLLOW[last][0]}` is due.")
    return lesson


def _take_out_config_and_seeds(lesson: Lesson, file: Path) -> None:
    """No student gets a line that ends in `# SEED`, so the model answers do without it too."""
    for cell in [cell for cell in lesson.cells if marker_of(cell) == CONFIG]:
        try:
            lesson.config = msgspec.convert(_yaml_in(cell, file) or {}, OtterConfig)
        except msgspec.ValidationError as error:
            raise UserError(f"{file}, under `# {CONFIG}`: {error}.") from error
        lesson.cells.remove(cell)
    for above, cell in with_markers_above(lesson.cells):
        line = cell.cell_type == "code" and _SEED_LINE.search(cell.source)
        if line and above != "BEGIN TESTS":
            if lesson.config.seed is None:
                raise UserError(
                    f"{file}: `{line[0].strip()}` would be left out of the handout, so students "
                    "would draw other numbers. Delete `# SEED`, and they get the line."
                )
            cell.source = _SEED_LINE.sub("", cell.source)


def _add_cell(lesson: Lesson, at: int, name: str, marker_above: str) -> None:
    cell = lesson.cells[at]
    if marker_above == "BEGIN TESTS":
        lesson.tests[name].append(cell)
        return
    if marker_above == "BEGIN SOLUTION":
        lesson.solution_cells[name].append(cell)
    if cell.cell_type == "code" and IGNORED not in (tags := cell.metadata.get("tags", ())):
        is_answer = name not in lesson.answer_cells or has_marked_solution(cell.source)
        if marker_above == "BEGIN SOLUTION" and is_answer:
            lesson.answer_cells[name] = len(lesson.code)
        lesson.code.append(Code(f"cell {at + 1}", cell.source, shows_error=FAILS in tags))
    if marker_above in ("BEGIN QUESTION", "BEGIN SOLUTION"):
        part = lesson.prompts if marker_above == "BEGIN QUESTION" else lesson.solutions
        part[name] = f"{part[name]}\n\n{cell.source}".strip()


def marker_of(cell: Any) -> str:
    """The first line of one of otter's raw cells, such as "BEGIN QUESTION"."""
    return str(cell.source).partition("\n")[0].strip("# ") if cell.cell_type == "raw" else ""


def with_markers_above(cells: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """Each cell that is no marker, after the nearest marker above it."""
    above = ""
    for cell in cells:
        if marker := marker_of(cell):
            above = marker
        else:
            yield above, cell


def _settings_in(cell: Any, file: Path) -> dict[str, Any]:
    """The YAML of a `# BEGIN QUESTION` cell, which must hold a name."""
    where, settings = f"{file}: {cell.source!r}", _yaml_in(cell, file)
    name = settings.get("name") if isinstance(settings, dict) else None
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w*", name):
        raise UserError(f"{where} needs a line `name: NAME`, with a name for Python.")
    if unknown := [key for key in settings if key not in (*OTTER_SETTINGS, *OWN_SETTINGS)]:
        known = ", ".join([*OTTER_SETTINGS, *OWN_SETTINGS])
        raise UserError(f"{where}: there is no setting {unknown[0]!r}. Choose from {known}.")
    return dict(settings)


def _yaml_in(cell: Any, file: Path) -> Any:
    try:
        return yaml.safe_load(cell.source.partition("\n")[2])
    except yaml.YAMLError as error:
        raise UserError(
            f"{file}: {cell.source!r} is not YAML: {getattr(error, 'problem', error)}. Write one "
            "`key: value` a line, and put text that holds a colon in quotes."
        ) from error


def _marks_part_of_a_statement(source: str) -> bool:
    """otter takes out only the line that ends with the marker."""
    for statement in split(Code("", source)):
        lines = statement.code.source.split("\n")
        with suppress(*UNPARSABLE):
            for node in ast.walk(ast.parse(statement.code.source)):
                if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr):
                    marked = [
                        "# SOLUTION" in line for line in lines[node.lineno - 1 : node.end_lineno]
                    ]
                    if (marked[0] or marked[-1]) and not all(marked):
                        return True
    return False


def without_markers(source: str) -> str:
    return _MARKER_COMMENT.sub("", _MARKER_LINE.sub("", source)).rstrip()


def has_marked_solution(source: str) -> bool:
    return bool(_ANY_SOLUTION.search(source))
