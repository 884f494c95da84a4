"""Read a master: the lesson with its model answers, in otter's format as jupytext text."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import jupytext
import yaml

from logitlab import paths
from logitlab.errors import UserError
from logitlab.kit.statements import Code, split

_MARKER_LINE = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_TOP_LEVEL_SOLUTION = re.compile(r"^# BEGIN SOLUTION.*?^# END SOLUTION", re.MULTILINE | re.DOTALL)
_MARKER_COMMENT = re.compile(r" *# SOLUTION$", re.MULTILINE)


@dataclass(frozen=True)
class Master:
    title: str
    prompts: dict[str, str]  # by question, in the lesson's order
    answers: dict[str, str]  # the model code or response, without otter's markers
    code: list[Code]
    answer_cells: dict[str, int]  # where in `code` each model answer stands


def master_notebook(assignment: str) -> Any:
    return jupytext.read(paths.MASTERS / f"{assignment}.py", fmt="py:percent")


@cache
def read_master(assignment: str) -> Master:
    cells = master_notebook(assignment).cells
    prompts: dict[str, str] = {}
    answers: dict[str, str] = {}
    code: list[Code] = []
    answer_cells: dict[str, int] = {}
    name, part = "", None
    for number, cell in enumerate(cells, start=1):
        if cell.cell_type == "code":
            if part is answers:
                answer_cells[name] = len(code)
            code.append(Code(f"cell {number}", cell.source))
        marker = marker_of(cell)
        if marker == "BEGIN QUESTION":
            name, part = question_name(cell), prompts
            if name in prompts:
                raise UserError(f"The master of {assignment} has two questions named {name}.")
            prompts[name] = answers[name] = ""
        elif marker:
            part = answers if marker == "BEGIN SOLUTION" else None
        elif part is not None:
            part[name] = f"{part[name]}\n\n{without_markers(cell.source)}".strip()
    title = cells[0].source.partition("\n")[0].lstrip("# ")
    return Master(title, prompts, answers, code, answer_cells)


def marker_of(cell: Any) -> str:
    """The first line of one of otter's raw cells, such as "BEGIN QUESTION"."""
    return str(cell.source).partition("\n")[0].strip("# ") if cell.cell_type == "raw" else ""


def question_name(cell: Any) -> str:
    return str(yaml.safe_load(cell.source)["name"])


def given_statements(master: Master) -> list[str]:
    """The statements that reach the handout unchanged."""
    cells = [Code(cell.place, _TOP_LEVEL_SOLUTION.sub("", cell.source)) for cell in master.code]
    statements = [statement.code.source for cell in cells for statement in split(cell)]
    return [source for source in statements if "SOLUTION" not in source]


def without_markers(source: str) -> str:
    return _MARKER_COMMENT.sub("", _MARKER_LINE.sub("", source)).rstrip()
