"""Turn a master into the student's notebook and its test files, through otter assign."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from otter.assign import main as otter_assign

from logitlab.bank import Bank, Question, Rubric
from logitlab.build.master import marker_of, master_notebook, question_name
from logitlab.kit import written
from logitlab.kit.suite import Suite

_OTTER_CONFIG = """\
# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
generate: false
run_tests: false
strip_solutions_from_all_cells: true
tests: {files: true, ok_format: false}"""

_PUBLIC_TEST = """\
def test_{name}(env):
    import labkit.notebook

    labkit.notebook.require("{name}", env)"""

_OPENING = """\
**Before you start.** Keep this notebook in the folder it came in. There, with Python 3.11 or \
later, run `pip install -r requirements.txt` and then `jupyter lab`. Run the cell below whenever \
you start or restart the kernel.

- Answers may use the standard library, NumPy, SciPy, pandas, statsmodels, Matplotlib, seaborn, \
tqdm and ipywidgets, but not scikit-learn. Each exercise names any routine that it rules out.
- Add cells as you like. The grader runs them from the top, as Run All does, except that lines \
which start with `!` do nothing.
- The `grader.check` cell under a question tries a few public cases. Your grade also rests on \
hidden ones.

*On Colab (untested):* upload the whole folder to Google Drive, open the notebook from there, and \
first run this in a new cell, with your folder's path:

```
from google.colab import drive
drive.mount("/content/drive")
%cd /content/drive/MyDrive/{assignment}
%pip install msgspec
```"""

_SET_UP = """\
import labkit.notebook

grader = labkit.notebook.Grader()"""

_CLOSING = """\
## Hand in

Save the notebook, then run the cell below. It makes the zip to hand in, runs the saved file \
as the grader will, and lists the state of each answer."""

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_notebook(
    bank: Bank, folder: Path, points: Mapping[str, float], time_factor: float
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        master = Path(scratch, f"{bank.assignment}.ipynb")
        nbformat.write(_prepared_master(bank, points, time_factor), master)
        otter_assign(str(master), str(Path(scratch, "dist")), no_run_tests=True, no_pdfs=True)
        student = Path(scratch, "dist", "student")
        _finish(student / master.name, bank.assignment)
        shutil.copytree(student, folder, dirs_exist_ok=True)


def _prepared_master(bank: Bank, points: Mapping[str, float], time_factor: float) -> Any:
    questions = {question.name: question for question in bank.questions}
    notebook = master_notebook(bank.assignment)
    cells = [new_raw_cell(_OTTER_CONFIG)]
    question = None
    for cell in notebook.cells:
        marker = marker_of(cell)
        if marker == "BEGIN QUESTION":
            question = questions[question_name(cell)]
        elif marker == "BEGIN SOLUTION" and question:
            terms = _terms(question, points.get(question.name, question.points), time_factor)
            if cells[-1].cell_type != "markdown":
                cells.append(new_markdown_cell())
            cells[-1].source = f"{cells[-1].source}\n\n{terms}".lstrip()
        elif marker == "END QUESTION" and question:
            cells += _after_answer(question)
        cells.append(cell)
    notebook.cells = cells
    notebook.metadata = {"kernelspec": _KERNEL}
    return notebook


def _terms(question: Question, points: float, time_factor: float) -> str:
    terms = f"{points:g} point{'s' * (points != 1)}"
    if isinstance(question.judged_by, Rubric):
        return f"*{terms}.*\n\n{written.START.format(question.name)}"
    if isinstance(question.judged_by, Suite):
        seconds = question.judged_by.seconds * time_factor
        terms += f"; {seconds:g} s of computing for all its cases together"
    return f"*{terms}.*"


def _after_answer(question: Question) -> list[Any]:
    if isinstance(question.judged_by, Rubric):
        return [new_markdown_cell(f"{written.END}\n\n---")]
    test = new_code_cell(_PUBLIC_TEST.format(name=question.name))
    return [new_raw_cell("# BEGIN TESTS"), test, new_raw_cell("# END TESTS")]


def _finish(path: Path, assignment: str) -> None:
    """A self-study workspace replaces the `setup` cell and drops the `class-only` ones."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        new_markdown_cell(_OPENING.format(assignment=assignment), metadata=_locked("class-only")),
        new_code_cell(_SET_UP, metadata=_locked("setup")),
        *notebook.cells,
        new_markdown_cell(_CLOSING, metadata=_locked("class-only")),
        new_code_cell("grader.export()", metadata={"deletable": False, "tags": ["class-only"]}),
    ]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells, start=1):
        cell["id"] = f"cell-{number}"  # random ids would make every build differ from the last
    nbformat.write(notebook, path)


def _locked(tag: str) -> dict[str, object]:
    return {"deletable": False, "editable": False, "tags": [tag]}
