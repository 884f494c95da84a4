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

_MARKERS_AFTER_A_BLOCK = ("END QUESTION", "BEGIN SOLUTION", "BEGIN TESTS", "BEGIN PROMPT")
_MAY_FOLLOW = {  # the markers that may come after each marker. The usual one is first
    "END QUESTION": ("BEGIN QUESTION",),
    "BEGIN QUESTION": ("BEGIN SOLUTION", "BEGIN PROMPT", "BEGIN TESTS", "END QUESTION"),
    **{f"BEGIN {block}": (f"END {block}",) for block in ("PROMPT", "SOLUTION", "TESTS")},
    **{f"END {block}": _MARKERS_AFTER_A_BLOCK for block in ("PROMPT", "SOLUTION", "TESTS")},
}
# otter marks model code by a block from `# BEGIN SOLUTION` to `# END SOLUTION`, or by `# SOLUTION`
# at the end of a line. `_ANY_SOLUTION` matches all such code, and `_MARKER_*` only the markers.
_MARKER_LINE = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_TOP_LEVEL_SOLUTION = re.compile(r"^# BEGIN SOLUTION.*?^# END SOLUTION", re.MULTILINE | re.DOTALL)
_ANY_SOLUTION = re.compile(r"(?s:# BEGIN SOLUTION.*?# END SOLUTION)|(?m:^.*# ?SOLUTION.*)")
_MARKER_COMMENT = re.compile(r" *# ?SOLUTION(?: NO PROMPT)?$", re.MULTILINE)
_MISSPELT_MARKER = re.compile(r"(?im)#\s*((begin|end)\s*)?solution\s*$")  # in any case
_HAS_CONTENT = re.compile(r"(?m)^\s*[^#\s]|SOLUTION")  # a line of code, or a marker
_SEED_LINE = re.compile(r"^.*# SEED[ \t]*$\n?", re.MULTILINE)


@dataclass
class Lesson:
    """A lesson's cells, sorted into its questions. Each dict is by the question's name."""

    cells: list[Any]  # nbformat's, with otter's raw marker cells
    spans: dict[str, range] = field(default_factory=dict)  # each question's positions in `cells`
    prompts: dict[str, str] = field(default_factory=dict)
    solutions: dict[str, str] = field(default_factory=dict)  # with otter's markers
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # under `# BEGIN QUESTION`
    tests: dict[str, list[Any]] = field(default_factory=dict)  # the cells under `# BEGIN TESTS`
    solution_cells: dict[str, list[Any]] = field(default_factory=dict)  # under `# BEGIN SOLUTION`
    config: OtterConfig = field(default_factory=OtterConfig)
    code: list[Code] = field(default_factory=list)  # as a student with the right answers has it
    answer_cells: dict[str, int] = field(default_factory=dict)  # each answer's position in `code`

    @property
    def title(self) -> str:
        """The first line of the first Markdown cell, without its #."""
        texts = (cell.source for cell in self.cells if cell.cell_type == "markdown")
        return str(next(texts, "")).partition("\n")[0].lstrip("# ")

    def answer(self, name: str) -> str:
        """Return a question's model answer, without otter's markers."""
        return without_markers(self.solutions[name])

    def response(self, name: str) -> str:
        """Return the model answer to a written question as Markdown, with any code fenced."""
        texts = []
        for cell in self.solution_cells[name]:
            text = without_markers(cell.source)
            texts.append(f"```python\n{text}\n```" if cell.cell_type == "code" else text)
        return "\n\n".join(texts).strip()

    def solution_code(self, name: str) -> list[str]:
        """Return the source of each code cell in a question's solution, with otter's markers."""
        return [cell.source for cell in self.solution_cells[name] if cell.cell_type == "code"]

    def shows_answer(self, name: str, *, is_written: bool) -> bool:
        """Return whether the markers would let otter leave model code in the handout.

        One marked cell is enough for most questions, because `release` also grades the handout.
        That says nothing of a written answer, so each of its code cells needs a marker.
        """
        cells = [source for source in self.solution_code(name) if _HAS_CONTENT.search(source)]
        has_tests = bool(self.tests[name])
        if not cells:
            return not (is_written or has_tests)
        marked = [has_marked_solution(source) for source in cells]
        is_marked = all(marked) if is_written else any(marked)
        stub = self.stub(name)
        if not is_marked or _MISSPELT_MARKER.search(stub):
            return True
        if has_tests:  # beside otter's tests, a function or a line may be meant for students
            return False
        definitions = {s.code.source for s in split(Code("", stub)) if s.is_definition}
        has_unmarked_helper = not definitions.isdisjoint(self.given_statements())
        return has_unmarked_helper or any(map(_marks_part_of_a_statement, cells))

    def stub(self, name: str) -> str:
        """Return a question's solution without its marked code, or "" if it has no code cell."""
        return _ANY_SOLUTION.sub("", self.solutions[name]) if name in self.answer_cells else ""

    def code_through(self, name: str) -> list[Code]:
        """Return the code cells from the top of the lesson to the end of that question."""
        places = {f"cell {at + 1}" for at in range(self.spans[name].stop)}
        return [cell for cell in self.code if cell.place in places]

    def given_statements(self) -> list[str]:
        """Return the source of each statement that reaches the handout unchanged."""
        cells = [Code(cell.place, _TOP_LEVEL_SOLUTION.sub("", cell.source)) for cell in self.code]
        statements = [statement.code.source for cell in cells for statement in split(cell)]
        return [source for source in statements if "SOLUTION" not in source]


def read_lesson(folder: Path) -> Lesson:
    """Read an assignment's lesson.py. Raise `UserError` if its markers or settings are wrong."""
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
    """Move the `# TESTS CONFIG` cell into `lesson.config`, and delete the `# SEED` lines.

    No student gets a line that ends in `# SEED`, so the model answers do without it too.
    """
    for cell in [cell for cell in lesson.cells if marker_of(cell) == CONFIG]:
        try:
            lesson.config = msgspec.convert(_yaml_in(cell, file) or {}, OtterConfig)
        except msgspec.ValidationError as error:
            raise UserError(f"{file}, under `# {CONFIG}`: {error}.") from error
        lesson.cells.remove(cell)
    for above, cell in with_markers_above(lesson.cells):
        if cell.cell_type != "code" or above == "BEGIN TESTS":
            continue
        if line := _SEED_LINE.search(cell.source):
            if lesson.config.seed is None:
                raise UserError(
                    f"{file}: `{line[0].strip()}` would be left out of the handout, so students "
                    "would draw other numbers. Delete `# SEED`, and they get the line."
                )
            cell.source = _SEED_LINE.sub("", cell.source)


def _add_cell(lesson: Lesson, at: int, name: str, marker_above: str) -> None:
    """File the cell at this position under its question's prompt, solution or tests.

    A code cell that students run also joins `lesson.code`.
    """
    cell = lesson.cells[at]
    if marker_above == "BEGIN TESTS":
        lesson.tests[name].append(cell)
        return
    if marker_above == "BEGIN SOLUTION":
        lesson.solution_cells[name].append(cell)
    if cell.cell_type == "code" and IGNORED not in (tags := cell.metadata.get("tags", ())):
        # The answer is the solution's last marked cell, or else its first.
        is_answer = name not in lesson.answer_cells or has_marked_solution(cell.source)
        if marker_above == "BEGIN SOLUTION" and is_answer:
            lesson.answer_cells[name] = len(lesson.code)
        lesson.code.append(Code(f"cell {at + 1}", cell.source, shows_error=FAILS in tags))
    if marker_above in ("BEGIN QUESTION", "BEGIN SOLUTION"):
        part = lesson.prompts if marker_above == "BEGIN QUESTION" else lesson.solutions
        part[name] = f"{part[name]}\n\n{cell.source}".strip()


def marker_of(cell: Any) -> str:
    """Return the first line of a raw cell, such as "BEGIN QUESTION", or "" for another cell."""
    return str(cell.source).partition("\n")[0].strip("# ") if cell.cell_type == "raw" else ""


def with_markers_above(cells: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """Yield (the nearest marker above it, the cell) for each cell that is no marker."""
    above = ""
    for cell in cells:
        if marker := marker_of(cell):
            above = marker
        else:
            yield above, cell


def _settings_in(cell: Any, file: Path) -> dict[str, Any]:
    """Return the settings of a `# BEGIN QUESTION` cell. They must be known, and hold a name."""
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
    """Return whether `# SOLUTION` is on a statement's first or last line, but not on all.

    otter takes out only the marked lines, so the rest would reach the handout.
    """
    for statement in split(Code("", source)):
        lines = statement.code.source.split("\n")
        with suppress(*UNPARSABLE):
            for node in ast.walk(ast.parse(statement.code.source)):
                if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr):
                    own_lines = lines[node.lineno - 1 : node.end_lineno]
                    marked = ["# SOLUTION" in line for line in own_lines]
                    if (marked[0] or marked[-1]) and not all(marked):
                        return True
    return False


def without_markers(source: str) -> str:
    """Return the source with its model code, but without otter's solution markers."""
    return _MARKER_COMMENT.sub("", _MARKER_LINE.sub("", source)).rstrip()


def has_marked_solution(source: str) -> bool:
    """Return whether the source has code that is marked for otter to take out."""
    return bool(_ANY_SOLUTION.search(source))
