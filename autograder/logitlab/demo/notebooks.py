"""Type answers into a handout, as a student would."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.kit.written.finding import PLACEHOLDER, START

_FENCE = re.compile(r"(?m)^```\w*$")  # around the code of a written question's model answer


def model_answers(bank: Bank) -> dict[str, str]:
    """Return the model answer of each question, by its name."""
    return {question.name: question.model_answer for question in bank.questions}


def filled_handout(assignment: str, answers: Mapping[str, str]) -> bytes:
    """Return a bundled assignment's notebook with these answers typed into it."""
    return fill_notebook(paths.HANDOUTS / assignment / f"{assignment}.ipynb", answers)


def fill_notebook(handout: Path, answers: Mapping[str, str]) -> bytes:
    """Return the notebook at `handout`, with each answer in place of its stub.

    A key of `answers` is a question's name, or the name of any function or variable with a stub.
    """
    notebook = json.loads(handout.read_bytes())
    cells = notebook["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    neighbours = zip(cells, ["", *sources[:-1]], sources, [*sources[1:], ""], strict=True)
    for cell, above, source, below in neighbours:
        for name, answer in answers.items():
            is_under_prompt = START.format(name) in above  # of a written question
            if cell["cell_type"] != "code":
                if is_under_prompt and PLACEHOLDER in source:
                    cell["source"] = answer
                    break
            elif is_under_prompt or _is_stub_of(name, source, below):
                cell["source"] = _FENCE.sub("", answer)
                break
    return json.dumps(notebook, indent=1).encode()


def _is_stub_of(name: str, source: str, below: str) -> bool:
    """Return whether a code cell is the stub of this question, function or variable."""
    # A question may ask for variables with other names than its own, so its check cell must tell.
    if "= ..." in source and f'grader.check("{name}")' in below:
        return True
    return name in source and bool(re.search(rf"^def {name}\(|^{name} = \.\.\.", source, re.M))
