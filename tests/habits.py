"""Solved handouts with a student's habits in them, and what a real kernel makes of them.

Each `[[notebook]]` in tests/data/habits/*.toml has a `name` and an `assignment`. It starts as the
handout with the model answers typed in, and these keys change it. Cells are lists of strings.

    imports = [...]        cells in place of the lesson's import cell
    answers.NAME = [...]   cells in place of an answer's cell (also `report` and `student_id`)
    below.NAME = [...]     cells after the check cell of NAME
    end = [...]            cells after the last of the lesson
    edits."OLD" = "NEW"    replaces text in every code cell
    files."NAME" = "..."   a file beside the notebook, which is handed in with it

The notebooks of values.toml also have a history. tests/value_habits.py explains those.
"""

import hashlib
import io
import json
import os
import re
import tempfile
import tomllib
import zipfile
from functools import cache
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from commands import copy_of_handout
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.lesson import read_lesson, without_markers
from logitlab.demo.notebooks import filled_handout, model_answers
from logitlab.intake import read_student_folder
from logitlab.kit.kernel.saved_verdicts import verdicts_in
from logitlab.kit.kinds.choice import Options

HABITS = Path(__file__).parent / "data" / "habits"


def habits_in(file):
    return tomllib.loads(Path(file).read_text("utf-8"))["notebook"]


@cache
def _solved(assignment):
    answers = model_answers(default_bank(assignment))
    for cell in read_lesson(
        paths.SOLUTIONS / assignment
    ).code:  # what the student also writes, for no points
        if found := re.match(r"def (report)\(|(student_id) = ", cell.source):
            answers[found[1] or found[2]] = without_markers(cell.source)
    return answers


def build(habit):
    """The notebook, not yet run."""
    assignment = habit["assignment"]
    own = habit.get("answers", {})
    slots = {name: f"# slot for {name}" for name in own}
    handout = json.loads(filled_handout(assignment, _solved(assignment) | slots))
    replaced = {slots[name]: cells for name, cells in own.items()}
    below = {f'grader.check("{name}")': cells for name, cells in habit.get("below", {}).items()}
    cells = []
    for cell in handout["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] != "code":
            cells.append(nbformat.v4.new_markdown_cell(source))
            continue
        if source == "grader.export()":
            sources = habit.get("end", [])
        elif "imports" in habit and "import numpy as np" in source and "plt.style" in source:
            sources = habit["imports"]
        else:
            sources = [*replaced.pop(source, [source]), *below.pop(source.partition("  #")[0], [])]
        for text in sources:
            for old, new in habit.get("edits", {}).items():
                text = text.replace(old, new)
            cells.append(nbformat.v4.new_code_cell(text))
    assert not replaced, replaced
    assert not below, below
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    return nbformat.v4.new_notebook(cells=cells, metadata=handout["metadata"])


def in_kernel(habit, store=None):
    """The notebook after running every cell, and which answers passed a check on the way or at
    the end. A concept answer passes if the last valid choice that a check saw is right.
    `store` is a folder that keeps these from one call to the next."""
    notebook, bank = build(habit), default_bank(habit["assignment"])
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    digest = hashlib.sha256(json.dumps([code, habit.get("files")]).encode())
    for file in sorted((paths.PACKAGE / "kit").rglob("*.py")):
        digest.update(file.read_bytes())
    kept = store and Path(store, f"{digest.hexdigest()[:16]}.ipynb")
    questions = [question for question in bank.questions if question.is_automatic]
    if kept and kept.exists():
        notebook = nbformat.read(kept, as_version=4)
    else:
        names = [question.name for question in questions]
        last = "import labkit.notebook, IPython.display\n"
        # What the kernel holds is wanted, even where a check would first ask to mend a cell.
        last += "labkit.kernel.history.History.unset = property(lambda _: {}, lambda *_: None)\n"
        last += f"IPython.display.display(*map(labkit.notebook.Grader().check, {names}))"
        notebook.cells.append(nbformat.v4.new_code_cell(last))
        _execute(notebook, habit)
        if kept:
            nbformat.write(notebook, kept)
    verdicts = verdicts_in(json.dumps(notebook).encode())  # from the top, and then at the end
    notebook.cells.pop()
    passed = {}
    for question in questions:
        name = question.name
        if isinstance(question.judged_by, Options):  # its tick would only vouch for the form
            choices = [v.chosen for v in verdicts if v.question == name and v.passed]
            passed[name] = choices[-1:] == [question.judged_by.key]
        else:
            passed[name] = any(v.passed for v in verdicts if v.question == name)
    return notebook, passed


def _execute(notebook, habit):
    with tempfile.TemporaryDirectory() as home:
        folder = copy_of_handout(habit["assignment"], Path(home, "work"))
        for name, text in habit.get("files", {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        client = NotebookClient(notebook, timeout=600, allow_errors=True, record_timing=False)
        environment = {**os.environ, "IPYTHONDIR": home, "OPENBLAS_NUM_THREADS": "1"}
        client.execute(cwd=str(folder), env=environment)


def upload(habit, notebook):
    """A zip of the notebook and its files."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{habit['assignment']}.ipynb", nbformat.writes(notebook))
        for name, text in habit.get("files", {}).items():
            archive.writestr(name, text)
    return data.getvalue()


def on_server(grader, habit, notebook):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "upload.zip").write_bytes(upload(habit, notebook))
        names = paths.course_questions()
        names.setdefault(habit["assignment"], [question.name for question in grader.questions])
        document = read_student_folder(Path(folder), habit["assignment"], names)
    return {exercise.name: exercise for exercise in grader.grade(document).exercises}


def disagreements(grader, habit, store=None):
    """The answers whose public verdict in a real kernel is not the server's."""
    notebook, passed = in_kernel(habit, store)
    results = on_server(grader, habit, notebook)
    concepts = {q.name for q in grader.questions if isinstance(q.judged_by, Options)}

    def passes(result):
        if result.name in concepts or result.state in ("not started", "grader fault"):
            return result.state == "passed"
        return not result.public_failure

    return {name: result for name, result in results.items() if passed[name] != passes(result)}
