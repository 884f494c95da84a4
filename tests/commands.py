"""Run logitlab as a user does, and read what it wrote."""

import csv
import json
import shutil
import subprocess
import sys
from functools import cache

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.demo.notebooks import filled_handout, model_answers
from logitlab.sheets import write_table

LOGITLAB = [sys.executable, "-m", "logitlab"]


def logitlab(*arguments, cwd=None, expect=0, command=LOGITLAB, timeout=400, **options):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row["student"]: row for row in rows(out / "grades.csv")}


def files_in(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


@cache
def _model_answers(assignment):
    return model_answers(default_bank(assignment))


def whole_notebook(assignment="hw1", **answers):
    """The handout with the model answers typed in, except for those given."""
    return filled_handout(assignment, _model_answers(assignment) | answers)


def notebook(assignment="hw1", **answers):
    """The same without the imports that only plots and tables need, which take seconds to load."""
    filled = json.loads(whole_notebook(assignment, **answers))
    for cell in filled["cells"] if assignment == "hw1" else ():
        if "plt.style.use" in "".join(cell["source"]):
            cell["source"] = "import numpy as np"
    return json.dumps(filled, indent=1).encode()


def copy_of_handout(assignment, folder):
    """As a release has it, with the kit inside."""
    shutil.copytree(paths.HANDOUTS / assignment, folder)
    shutil.copytree(paths.PACKAGE / "kit", folder / "labkit", dirs_exist_ok=True)
    return folder


def write_class(folder, notebooks):
    folder.mkdir(parents=True, exist_ok=True)
    for student, data in notebooks.items():
        (folder / f"{student}.ipynb").write_bytes(data)
    return folder


def enter_marks(out, mark, comment="", skip=()):
    """Marks every written answer, as in a spreadsheet."""
    sheet = [
        row if row["student"] in skip else row | {"mark": mark, "comment": comment}
        for row in rows(out / "marks.csv")
    ]
    write_table(out / "marks.csv", [list(sheet[0]), *(list(row.values()) for row in sheet)])


def edit_sheet(path, change, to=None):
    """Gives `change` the rows of a CSV file, and saves them, or the rows that it returns."""
    sheet = rows(path)
    header = list(sheet[0])
    changed = change(sheet)
    sheet = sheet if changed is None else changed
    write_table(to or path, [header, *([row[name] for name in header] for row in sheet)])
    return to or path


def type_marks(path, marks, to=None, only=False):
    """`marks` has a mark, or a mark and a comment, by student. `only` cuts the other rows."""

    def change(sheet):
        for row in sheet:
            if (typed := marks.get(row["student"])) is not None:
                mark, comment = typed if isinstance(typed, tuple) else (typed, row["comment"])
                row |= {"mark": str(mark), "comment": comment}
        return [row for row in sheet if not only or row["student"] in marks]

    return edit_sheet(path, change, to)
