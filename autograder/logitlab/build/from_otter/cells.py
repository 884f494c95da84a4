"""Rewrite the cells of otter's master as those of a lesson, changing as little as possible."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jupytext
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from otter.assign import blocks
from otter.assign.solutions import OTTER_INCLUDE_TAG, overwrite_seed_vars, strip_ignored_lines
from otter.assign.utils import has_tag, is_ignore_cell

from logitlab.build.lesson import CONFIG, FAILS, OTTER_SETTINGS, has_marked_solution, marker_of
from logitlab.build.otter_tests import with_output
from logitlab.kit.source.statements import Code, python_name, split
from logitlab.kit.written.cells import IGNORED, join_lines
from logitlab.support.errors import UserError

# The handout makes its own `grader`, and has its own cell for exporting.
_OTTER_SET_UP_LINE = re.compile(
    r"(?m)^(?:import otter|grader *= *otter\.Notebook\(.*\)|grader\.(?:check_all|export)\(.*\))"
    r" *(?:#.*)?$\n?"
)
_CHECK = re.compile(r"""grader\.check\( *(["'])(.+?)\1 *\)""")
_PLACE_TO_TYPE = re.compile(r"(?m)\.\.\.|\A(?:\s*#.*)*\s*\Z")  # a `...`, or a cell without code

_SCORING_SETTINGS: tuple[str, ...] = ("points", "all_or_nothing")

_Remarks = defaultdict[str, list[str]]  # each remark, with the questions that it is about


@dataclass
class _Question:
    """One question of a master."""

    settings: dict[str, Any]
    cells: list[tuple[str, Any]] = field(default_factory=list)  # each with its block, or ""

    def block(self, name: str) -> list[Any]:
        """Return the cells of the block with this name, such as "TESTS"."""
        return [cell for block, cell in self.cells if block == name]


def lesson_cells(
    cells: list[Any], settings: Any, name: str, notes: list[str]
) -> tuple[list[Any], dict[str, bytes]]:
    """Return the lesson's cells for a master's, and the pictures that were pasted into them.

    `settings` is otter's assignment config, and `name` the title if the master has none. Each
    change that a person could notice is appended to `notes`.
    """
    cells = [c for c in blocks.extract_all_fenced_otter_cells(cells) if not is_ignore_cell(c)]
    notebook = strip_ignored_lines({"cells": cells})
    if settings.seed.variable:
        notebook = overwrite_seed_vars(
            notebook, settings.seed.variable, settings.seed.student_value
        )
    pictures = _detach_pictures(notebook["cells"])
    lesson = []
    remarks: _Remarks = defaultdict(list)
    for part in _questions_and_other_cells(notebook["cells"]):
        if isinstance(part, _Question):
            lesson += _question_cells(part, settings.tests.ok_format, remarks)
        else:
            lesson += _clean_cell(part)
    notes += [f"{', '.join(names)}: {words}" for words, names in remarks.items()]
    if not any(map(marker_of, lesson)):
        raise UserError(
            "The notebook has no question with tests or `manual: true`. Is it the master, with "
            "`# BEGIN QUESTION` in raw cells?"
        )
    if instructions := getattr(settings.export_cell, "instructions", ""):
        lesson.append(new_markdown_cell(instructions))
    first_text = next((cell.source for cell in lesson if cell.cell_type == "markdown"), "")
    title = [] if first_text.startswith("# ") else [new_markdown_cell(f"# {name}")]
    return [*title, _config_cell(settings), *lesson], pictures


def lesson_text(cells: list[Any], master: Path) -> str:
    """Return the cells as a lesson.py. Raise `UserError` if that would read back otherwise."""
    options = {"notebook_metadata_filter": "-all", "cell_metadata_filter": "tags,-all"}
    notebook = new_notebook(cells=cells, metadata={"jupytext": options})
    text = str(jupytext.writes(notebook, fmt="py:percent"))
    read_back = jupytext.reads(text, fmt="py:percent").cells
    for cell, again in zip_longest(cells, read_back, fillvalue=cells[-1]):
        if cell.cell_type != again.cell_type or cell.source.split() != again.source.split():
            raise UserError(
                f"A cell of {master} cannot be kept as text. Look for an unclosed string, or a "
                f"line that starts with `# %%`, in the one that begins {cell.source[:60]!r}."
            )
    return text


def _config_cell(settings: Any) -> Any:
    """Return a `# TESTS CONFIG` cell with the parts of otter's config that grading needs."""
    seed, variable = settings.seed.autograder_value, settings.seed.variable
    if not variable and settings.generate:
        seed, variable = settings.generate.seed, settings.generate.seed_variable
    config = {
        "ok_format": settings.tests.ok_format,
        "show_hidden": bool(settings.generate and settings.generate.show_hidden),
        "seed": seed,
        "seed_variable": variable,
    }
    return _marker_cell(CONFIG, {key: value for key, value in config.items() if value is not None})


def _questions_and_other_cells(cells: list[Any]) -> Iterator[Any]:
    """Yield a `_Question` for each question, and each cell between them, in order."""
    question, block = None, ""
    for cell in cells:
        marker = _block_marker(cell)
        if marker == "BEGIN QUESTION":
            question = _Question(blocks.get_cell_config(cell))
        elif marker == "END QUESTION":
            yield question
            question = None
        elif marker:
            block = marker.removeprefix("BEGIN ") if marker.startswith("BEGIN") else ""
        elif question:
            question.cells.append((block, cell))
        elif not blocks.is_assignment_config_cell(cell):
            yield cell
    if question:
        raise UserError(f"The master's question {question.settings['name']} is never ended.")


def _block_marker(cell: Any) -> str:
    """Return the cell's marker, such as "BEGIN TESTS", however it is spelt, or else ""."""
    for block in blocks.BlockType:
        for word in ("BEGIN", "END"):
            if blocks.is_block_boundary_cell(cell, block, end=word == "END"):
                return f"{word} {block.name}"
    return ""


def _question_cells(question: _Question, ok_format: bool, remarks: _Remarks) -> list[Any]:
    """Return the lesson's cells for one question of the master.

    It stays ungraded, is marked by hand, or is judged by its tests. One that is manual and has
    tests becomes two questions.
    """
    settings, tests = question.settings, question.block("TESTS")
    name = python_name(str(settings["name"]))
    if name != settings["name"]:
        remarks[f"renamed from {settings['name']}, to suit Python."].append(name)
    for unknown in (key for key in settings if key not in (*OTTER_SETTINGS, "points")):
        remarks[f"otter has no setting {unknown!r}, so that is left out."].append(name)
    scoring = {key: settings[key] for key in _SCORING_SETTINGS if key in settings}
    body = _body_cells(question, name, remarks)
    if not tests and not (settings.get("points") or settings.get("manual")):
        remarks["not graded, as it has no tests and is not manual."].append(name)
        return _ungraded_cells(question)
    if not tests:
        if not settings.get("manual"):
            remarks["marked by hand, as it has points but no tests."].append(name)
        return _manual_question_cells(name, settings.get("points"), body, remarks)
    if settings.get("check_cell") is False:
        remarks["gets a check cell, which is where its tests are run."].append(name)
    tests = [new_code_cell(with_output(cell) if ok_format else cell.source) for cell in tests]
    opening = _marker_cell("BEGIN QUESTION", {"name": name, **scoring})
    closing = [
        _marker_cell("BEGIN TESTS"),
        *tests,
        _marker_cell("END TESTS"),
        _marker_cell("END QUESTION"),
    ]
    if not settings.get("manual"):
        return [opening, *body, *closing]
    remarks["manual, with tests. The marks go under that name with _by_hand."].append(name)
    manual = _manual_question_cells(f"{name}_by_hand", None, body, remarks)
    return [*manual, opening, *closing]


def _manual_question_cells(
    name: str, points: object, body: list[Any], remarks: _Remarks
) -> list[Any]:
    if not points:
        remarks["marked by hand, and worth 1 as it had no points."].append(name)
    settings = {"name": name, "manual": True, "points": points or 1}
    return [_marker_cell("BEGIN QUESTION", settings), *body, _marker_cell("END QUESTION")]


def _ungraded_cells(question: _Question) -> list[Any]:
    """Return a question's cells as ordinary ones, without the text of its solution."""
    shown = (c for block, c in question.cells if block != "SOLUTION" or not _is_secret_text(c))
    return [plain for cell in shown for plain in _clean_cell(cell)]


def _is_secret_text(cell: Any) -> bool:
    """Return whether it is Markdown that otter would take out of a solution block."""
    return bool(cell.cell_type == "markdown" and not has_tag(cell, OTTER_INCLUDE_TAG))


def _body_cells(question: _Question, name: str, remarks: _Remarks) -> list[Any]:
    """Return a question's cells apart from its tests, with the markers of their blocks.

    A cell of the solution that otter gives to students moves into a prompt block. But if no code is
    marked as the solution, the code stays there, and `build` refuses to hand it out.
    """
    solution = question.block("SOLUTION")
    has_answer = any(_is_secret_text(c) or has_marked_solution(c.source) for c in solution)
    cells, open_block = [], ""
    for block, cell in question.cells:
        if block == "TESTS":
            continue
        if block == "SOLUTION" and not (_is_secret_text(cell) or has_marked_solution(cell.source)):
            if cell.cell_type != "code" or _PLACE_TO_TYPE.search(cell.source):
                block = "PROMPT"
            elif has_answer:
                block, first_line = "PROMPT", cell.source.strip().partition("\n")[0]
                remarks[f"as under otter, students get all of `{first_line}`."].append(name)
            else:
                remarks["no code is marked `# SOLUTION`, so `build` will refuse it."].append(name)
        if block != open_block:
            if open_block:
                cells.append(_marker_cell(f"END {open_block}"))
            if block:
                cells.append(_marker_cell(f"BEGIN {block}"))
        cells += _clean_cell(cell)
        open_block = block
    return [*cells, _marker_cell(f"END {open_block}")] if open_block else cells


def _clean_cell(cell: Any) -> list[Any]:
    """Return a list of the cell without its outputs and editors' settings.

    The list is empty if the cell only set otter up, or is an empty raw cell.
    """
    if cell.cell_type == "markdown":
        return [new_markdown_cell(cell.source.strip("\n"))]
    if cell.cell_type != "code":  # a raw cell would be taken for a marker
        return [new_markdown_cell(f"```\n{cell.source}\n```")] if cell.source.strip() else []
    source = _OTTER_SET_UP_LINE.sub("", cell.source)
    if source != cell.source and not re.search(r"(?m)^ *[^#\s]", source):
        return []
    source = _CHECK.sub(lambda found: f'grader.check("{python_name(found[2])}")', source)
    is_ignored = has_tag(cell, IGNORED) or cell.metadata.get("otter", {}).get("ignore")
    shows_error = any(output.output_type == "error" for output in cell.outputs)
    is_unreadable = any(statement.syntax_error for statement in split(Code("", source)))
    metadata = {}
    if is_ignored:
        metadata["tags"] = [IGNORED]
    elif shows_error or is_unreadable:
        metadata["tags"] = [FAILS]
    return [new_code_cell(source, metadata=metadata)]


def _marker_cell(marker: str, settings: dict[str, Any] | None = None) -> Any:
    """Return one of otter's raw cells, with any settings as YAML below the marker."""
    text = yaml.safe_dump(settings, sort_keys=False) if settings else ""
    return new_raw_cell(f"# {marker}\n{text}".strip())


def _detach_pictures(cells: list[Any]) -> dict[str, bytes]:
    """Return the pasted pictures as files, and point the cells at those.

    One in a solution must not be handed out, so it stays in its cell, as a data address.
    """
    pictures, in_solution = {}, False
    for number, cell in enumerate(cells, start=1):
        if marker := _block_marker(cell):
            in_solution = marker == "BEGIN SOLUTION"
        for at, (name, forms) in enumerate(cell.get("attachments", {}).items(), start=1):
            kind, stored = next(iter(forms.items()))
            encoded = "".join(join_lines(stored).split())
            address = f"data:{kind};base64,{encoded}"
            if not in_solution:
                ending = re.sub(r"\W.*", "", kind.partition("/")[2])
                address = f"pictures/cell-{number}-{at}.{ending}"
                pictures[address] = base64.b64decode(encoded)
            for spelling in (name, quote(name)):
                cell.source = cell.source.replace(f"attachment:{spelling}", address)
    return pictures
