"""A handout with answers typed into it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.kit.written.finding import PLACEHOLDER, START

_FENCE = re.compile(r"(?m)^```\w*$")  # around the code of a written question's model answer


def model_answers(bank: Bank) -> dict[str, str]:
    return {question.name: question.model_answer for question in bank.questions}


def filled_handout(assignment: str, answers: Mapping[str, str]) -> bytes:
    return filled(paths.HANDOUTS / assignment / f"{assignment}.ipynb", answers)


def filled(handout: Path, answers: Mapping[str, str]) -> bytes:
    """`answers` holds code by its question or the name that it defines, and written answers."""
    notebook = json.loads(handout.read_bytes())
    cells = notebook["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    for cell, above, below in zip(cells, ["", *sources[:-1]], [*sources[1:], ""], strict=True):
        if name := next((n for n in answers if _is_place_for(n, cell, above, below)), None):
            is_code = cell["cell_type"] == "code"
            cell["source"] = _FENCE.sub("", answers[name]) if is_code else answers[name]
    return json.dumps(notebook, indent=1).encode()


def _is_place_for(name: str, cell: Any, above: str, below: str) -> bool:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code":
        return PLACEHOLDER in source and START.format(name) in above
    if START.format(name) in above or ("= ..." in source and f'grader.check("{name}")' in below):
        return True
    return name in source and bool(re.search(rf"^def {name}\(|^{name} = \.\.\.", source, re.M))
