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
from logitlab.kit.written.cells import IGNORED, joined
from logitlab.support.errors import UserError

# The handout makes its own `grader`, and has its own cell for exporting.
_OTTERS_OWN = re.compile(
    r"(?m)^(?:import otter|grader *= *otter\.Notebook\(.*\)|grader\.(?:check_all|export)\(.*\))"
    r" *(?:#.*)?$\n?"
)
_CHECK = re.compile(r"""grader\.check\( *(["'])(.+?)\1 *\)""")
_PLACE_TO_TYPE = re.compile(r"(?m)\.\.\.|\A(?:\s*#.*)*\s*\Z")

_Said = defaultdict[str, list[str]]  # each remark, with the questions that it is about


@dataclass
class _Question:
    settings: dict[str, Any]
    cells: list[tuple[str, Any]] = field(default_factory=list)  # each with its block, or ""

    def block(self, name: str) -> list[Any]:
        return [cell for block, cell in self.cells if block == name]


def lesson_cells(
    cells: list[Any], settings: Any, name: str, notes: list[str]
) -> tuple[list[Any], dict[str, bytes]]:
    """The lesson's cells, and the pictures that were pasted into them.

    `settings` is otter's assignment config. Each change that a person could notice joins `notes`.
    """
    cells = [c for c in blocks.extract_all_fenced_otter_cells(cells) if not is_ignore_cell(c)]
    notebook = strip_ignored_lines({"cells": cells})
    if settings.seed.variable:
        notebook = overwrite_seed_vars(
            notebook, settings.seed.variable, settings.seed.student_value
        )
    pictures = _detach_pictures(notebook["cells"])
    lesson = []
    said: _Said = defaultdict(list)
    for part in _parts(notebook["cells"]):
        if isinstance(part, _Question):
            lesson += _question_cells(part, settings.tests.ok_format, said)
        else:
            lesson += _plain(part)
    notes += [f"{', '.join(names)}: {words}" for words, names in said.items()]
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
    """The cells as jupytext writes them, which must read back as the same cells."""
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
    """All of otter's assignment config that grading needs."""
    seed, variable = settings.seed.autograder_value, settings.seed.variable
    if not variable and settings.generate:
        seed, variable = settings.generate.seed, settings.generate.seed_variable
    config = {
        "ok_format": settings.tests.ok_format,
        "show_hidden": bool(settings.generate and settings.generate.show_hidden),
        "seed": seed,
        "seed_variable": variable,
    }
    return _raw(CONFIG, {key: value for key, value in config.items() if value is not None})


def _parts(cells: list[Any]) -> Iterator[Any]:
    """Each question, and each cell between them."""
    question, block = None, ""
    for cell in cells:
        marker = _boundary(cell)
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


def _boundary(cell: Any) -> str:
    """Such as "BEGIN TESTS", however the master spells it."""
    for block in blocks.BlockType:
        for word in ("BEGIN", "END"):
            if blocks.is_block_boundary_cell(cell, block, end=word == "END"):
                return f"{word} {block.name}"
    return ""


def _question_cells(question: _Question, ok_format: bool, said: _Said) -> list[Any]:
    settings, tests = question.settings, question.block("TESTS")
    name = python_name(str(settings["name"]))
    if name != settings["name"]:
        said[f"renamed from {settings['name']}, to suit Python."].append(name)
    for unknown in (key for key in settings if key not in (*OTTER_SETTINGS, "points")):
        said[f"otter has no setting {unknown!r}, so that is left out."].append(name)
    kept: dict[str, Any] = {
        key: settings[key] for key in ("points", "all_or_nothing") if key in settings
    }
    body = _body(question, name, said)
    if not tests and not (settings.get("points") or settings.get("manual")):
        said["not graded, as it has no tests and is not manual."].append(name)
        return _ungraded(question)
    if not tests:
        if not settings.get("manual"):
            said["marked by hand, as it has points but no tests."].append(name)
        return _by_hand(name, settings.get("points"), body, said)
    if settings.get("check_cell") is False:
        said["gets a check cell, which is where its tests are run."].append(name)
    tests = [new_code_cell(with_output(cell) if ok_format else cell.source) for cell in tests]
    opening = _raw("BEGIN QUESTION", {"name": name, **kept})
    closing = [_raw("BEGIN TESTS"), *tests, _raw("END TESTS"), _raw("END QUESTION")]
    if not settings.get("manual"):
        return [opening, *body, *closing]
    said["manual, with tests. The marks go under that name with _by_hand."].append(name)
    return [*_by_hand(f"{name}_by_hand", None, body, said), opening, *closing]


def _by_hand(name: str, points: object, body: list[Any], said: _Said) -> list[Any]:
    if not points:
        said["marked by hand, and worth 1 as it had no points."].append(name)
    settings = {"name": name, "manual": True, "points": points or 1}
    return [_raw("BEGIN QUESTION", settings), *body, _raw("END QUESTION")]


def _ungraded(question: _Question) -> list[Any]:
    shown = (c for block, c in question.cells if block != "SOLUTION" or not _is_secret_text(c))
    return [plain for cell in shown for plain in _plain(cell)]


def _is_secret_text(cell: Any) -> bool:
    """Whether otter takes this cell of a solution out of the handout."""
    return bool(cell.cell_type == "markdown" and not has_tag(cell, OTTER_INCLUDE_TAG))


def _body(question: _Question, name: str, said: _Said) -> list[Any]:
    """The cells apart from the tests. What otter gives students leaves the solution's block.

    If no code is marked as the solution, it stays there, and `build` refuses to hand it out.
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
                said[f"as under otter, students get all of `{first_line}`."].append(name)
            else:
                said["no code is marked `# SOLUTION`, so `build` will refuse it."].append(name)
        if block != open_block:
            cells += [_raw(f"END {open_block}")] if open_block else []
            cells += [_raw(f"BEGIN {block}")] if block else []
        cells += _plain(cell)
        open_block = block
    return [*cells, _raw(f"END {open_block}")] if open_block else cells


def _plain(cell: Any) -> list[Any]:
    """The cell without outputs and editors' settings. None, if it only set otter up."""
    if cell.cell_type == "markdown":
        return [new_markdown_cell(cell.source.strip("\n"))]
    if cell.cell_type != "code":  # a raw cell would be taken for a marker
        return [new_markdown_cell(f"```\n{cell.source}\n```")] if cell.source.strip() else []
    source = _OTTERS_OWN.sub("", cell.source)
    if source != cell.source and not re.search(r"(?m)^ *[^#\s]", source):
        return []
    source = _CHECK.sub(lambda found: f'grader.check("{python_name(found[2])}")', source)
    is_ignored = has_tag(cell, IGNORED) or cell.metadata.get("otter", {}).get("ignore")
    shows_error = any(output.output_type == "error" for output in cell.outputs)
    is_unreadable = any(statement.syntax_error for statement in split(Code("", source)))
    tags = [IGNORED] if is_ignored else [FAILS] if shows_error or is_unreadable else []
    return [new_code_cell(source, metadata={"tags": tags} if tags else {})]


def _raw(marker: str, settings: dict[str, Any] | None = None) -> Any:
    text = yaml.safe_dump(settings, sort_keys=False) if settings else ""
    return new_raw_cell(f"# {marker}\n{text}".strip())


def _detach_pictures(cells: list[Any]) -> dict[str, bytes]:
    """Makes files of the pasted pictures. One in a solution stays in its cell, as text."""
    pictures, in_solution = {}, False
    for number, cell in enumerate(cells, start=1):
        if marker := _boundary(cell):
            in_solution = marker == "BEGIN SOLUTION"
        for at, (name, forms) in enumerate(cell.get("attachments", {}).items(), start=1):
            kind, stored = next(iter(forms.items()))
            encoded = "".join(joined(stored).split())
            address = f"data:{kind};base64,{encoded}"
            if not in_solution:
                ending = re.sub(r"\W.*", "", kind.partition("/")[2])
                address = f"pictures/cell-{number}-{at}.{ending}"
                pictures[address] = base64.b64decode(encoded)
            for spelling in (name, quote(name)):
                cell.source = cell.source.replace(f"attachment:{spelling}", address)
    return pictures
