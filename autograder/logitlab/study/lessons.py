"""Turn the handouts of a class into lessons for one learner."""

import json
import os
from pathlib import Path
from textwrap import fill
from typing import Any

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.study.script_form import as_script
from logitlab.study.workspace import Suffix, Workspace, assignments
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

_SETUP = """\
from logitlab.study.notebook import Tutor

grader = Tutor("{assignment}")"""

_HOW_TO = {
    ".ipynb": """\
**Before you start.** To run a cell, click in it and press Shift+Enter. Run the cell below whenever
you start or restart the kernel.

- The `grader.check` cell under a question runs all its checks on the answer you last ran.
- `grader.hint("NAME")` gives the next hint on a question, and `grader.solution("NAME")` shows a
  model answer. That is also how you mark a written answer.
- `grader.drill()` gives a fresh problem to practise on, from hw1 onwards.
- If a cell never ends, choose Kernel > Interrupt Kernel.
- In a terminal, `logitlab check` shows your progress.""",
    ".py": """\
**Before you start.** Keep `logitlab check --watch` running in a terminal, and save for feedback.

- For the tables and plots, run this file. It stops at the first function that is not started.
- Plots need a display. Each opens in a window, and the lesson goes on when you close it.
- `logitlab hint NAME` gives the next hint on a question.
- `logitlab drill` gives fresh problems to practise on, from hw1 onwards.
- Type a written answer as comment lines, in place of the line that asks for it.
- In a terminal, `logitlab check` shows your progress, and `logitlab solution NAME` shows a model
  answer. That is also how you mark a written answer.""",
}


def add_lessons(workspace: Workspace, suffix: Suffix | None) -> list[Path]:
    """Add the lessons and data that the workspace lacks, and return their paths.

    No existing file of the learner's changes. Without a `suffix`, the workspace keeps its last.
    """
    if workspace.root.is_file():
        raise UserError(f"{workspace.root} is a file. Name a folder for the lessons.")
    state = workspace.read_state()
    state.suffix = suffix or state.suffix
    workspace.write_state(state)
    added = []
    for assignment in assignments():
        handout, folder = paths.HANDOUTS / assignment, workspace.root / assignment
        for data in sorted(handout.glob("data/*")):
            if not os.path.lexists(copy := folder / "data" / data.name):
                write_atomically(copy, data.read_bytes())
                added.append(copy)
        if not os.path.lexists(lesson := folder / f"{assignment}{state.suffix}"):
            write_atomically(lesson, lesson_text(assignment, state.suffix).encode())
            added.append(lesson)
    return added


def lesson_text(assignment: str, suffix: Suffix) -> str:
    """Return an assignment's handout as a self-study lesson: a notebook or a script."""
    notebook = json.loads((paths.HANDOUTS / assignment / f"{assignment}.ipynb").read_bytes())
    cells = [cell for cell in notebook["cells"] if "class-only" not in _tags(cell)]
    [setup] = [cell for cell in cells if "setup" in _tags(cell)]
    setup["source"] = _SETUP.format(assignment=assignment)
    bank = default_bank(assignment)
    rules = _HOW_TO[suffix] + "\n- " + fill(bank.libraries.rule, 96, subsequent_indent="  ")
    how_to = {"cell_type": "markdown", "id": "how-to", "source": rules}
    cells.remove(setup)
    cells[1:1] = [how_to, setup]  # below the title and the introduction
    for cell in cells:
        cell["metadata"] = {}  # nobody has to be kept from editing or deleting a cell
    notebook["cells"] = cells
    notebook["metadata"] = {"kernelspec": notebook["metadata"]["kernelspec"]}
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    if suffix == ".ipynb":
        return text
    return as_script(text, bank.identity_variable)


def _tags(cell: dict[str, Any]) -> list[str]:
    return list(cell["metadata"].get("tags", []))
