"""Take otter masters from `logitlab new` to a gradebook, and compare each score with otter's.

    python scripts/otter_masters.py FOLDER_OR_MASTER... [--work DIR]

Right, blank and spoilt answers go into otter's own student notebook, which `otter run` grades.
logitlab grades that notebook, and the same answers in its own handout. otter runs each master's
code unconfined, so read it first. With --work, otter's scores are kept for the next time.
"""

import argparse
import ast
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from shutil import rmtree
from typing import Any

import nbformat
from otter.assign.solutions import SOLUTION_CELL_TAG, has_seed, replace_solutions
from otter.assign.utils import has_tag

from logitlab.kit.source.statements import python_name
from logitlab.kit.written.finding import PLACEHOLDER
from logitlab.sheets import write_table

Change = Callable[[str, str, random.Random], str]  # of a model answer and its stub
_SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Add,
}


def spoilt(model: str, stub: str, dice: random.Random) -> str:
    """With one number, string or operator changed. A `while` is spared, or otter might hang."""
    try:
        tree = ast.parse(model)
    except SyntaxError:
        return model
    nodes = list(ast.walk(tree))
    spared = {part for node in nodes if isinstance(node, ast.While) for part in ast.walk(node)}
    spared |= {node.value for node in nodes if isinstance(node, ast.Expr)}
    places: list[Any] = [
        node
        for node in nodes
        if isinstance(getattr(node, "value", None), int | float | str)
        or (isinstance(node, ast.BinOp) and type(node.op) in _SWAPS)
        if node not in spared
    ]
    if not places:
        return stub
    if isinstance(node := dice.choice(places), ast.BinOp):
        node.op = _SWAPS[type(node.op)]()
    else:
        node.value = node.value[1:] if isinstance(node.value, str) else node.value + 1
    return ast.unparse(tree)


def sometimes(share: float, change: Change) -> Change:
    return lambda model, stub, dice: change(model, stub, dice) if dice.random() < share else model


STUDENTS: dict[str, Change] = {
    "right": lambda model, stub, dice: model,
    "blank": lambda model, stub, dice: stub,
    "half-done": sometimes(0.5, lambda model, stub, dice: stub),
    "few-slips": sometimes(0.2, spoilt),
    "some-slips": sometimes(0.5, spoilt),
    "all-slips": spoilt,
    "crashes": sometimes(0.3, lambda model, stub, dice: f"no_such_name\n{model}"),
    "syntax": sometimes(0.3, lambda model, stub, dice: f"{model}\nprint(1"),
    "no-checks": sometimes(0.2, spoilt),  # also deletes the check cells
}


def filled(handout: Path, models: list[str], student: str) -> str:
    """The handout with that student's answers in place of the stubs, which come in order."""
    notebook, dice = nbformat.read(handout, as_version=4), random.Random(student)
    cells = iter(cell for cell in notebook.cells if cell.cell_type == "code")
    for model in models:
        stub = "\n".join(replace_solutions(model.split("\n"), "python"))
        if stub.strip() != model.strip():
            cell = next(cell for cell in cells if cell.source.split() == stub.split())
            lines = [line for line in model.split("\n") if not is_seed_line(line)]
            cell.source = STUDENTS[student]("\n".join(lines), stub, dice)
    for cell in notebook.cells:
        cell.source = cell.source.replace(PLACEHOLDER, "In my own words.")
    if student == "no-checks":
        notebook.cells = [c for c in notebook.cells if not c.source.startswith("grader.check(")]
    return str(nbformat.writes(notebook))


def is_seed_line(line: str) -> bool:
    return bool(has_seed(nbformat.v4.new_code_cell(line)))


def run(module: str, *arguments: object, cwd: Path) -> tuple[str, float, float]:
    """What the command printed, and the seconds that it took by the clock and on processors."""
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=1800)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command[2:])} failed:\n{done.stdout}{done.stderr}")
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return done.stdout, time.monotonic() - started, used


def models_in(dist: Path, master: Path) -> list[str]:
    cells = nbformat.read(dist / "autograder" / master.name, as_version=4).cells
    return [c.source for c in cells if c.cell_type == "code" and has_tag(c, SOLUTION_CELL_TAG)]


def under_otter(master: Path, work: Path) -> dict[str, Any]:
    """Each student's scores, and the seconds for all of them."""
    if (kept := work / "otter.json").exists():
        return dict(json.loads(kept.read_bytes()))
    run("otter", "assign", master, work / "dist", "--no-pdfs", "--no-run-tests", cwd=work)
    [autograder] = work.glob("dist/autograder/*-autograder_*.zip")
    found: dict[str, Any] = {"scores": {}, "wall": 0.0, "cpu": 0.0}
    for student in STUDENTS:
        (folder := work / "otter" / student).mkdir(parents=True, exist_ok=True)
        text = filled(
            work / "dist/student" / master.name, models_in(work / "dist", master), student
        )
        (folder / master.name).write_text(text, "utf-8")
        _, wall, cpu = run("otter", "run", "-a", autograder, master.name, cwd=folder)
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        scores = {python_name(test["name"]): test["score"] for test in tests if "score" in test}
        found["scores"][student] = scores
        found["wall"], found["cpu"] = found["wall"] + wall, found["cpu"] + cpu
    kept.write_text(json.dumps(found), "utf-8")
    return found


def rows_of(sheet: Path) -> list[dict[str, str]]:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def under_logitlab(master: Path, work: Path) -> tuple[dict[str, dict[str, str]], float, float]:
    """The rows of grades.csv, and the seconds for otter's notebooks."""
    rmtree(course := work / "course", ignore_errors=True)
    (course / "class").mkdir(parents=True)
    said, _, _ = run("logitlab", "new", "lab", "--from", master, cwd=course)
    print(said.partition("Wrote")[0], end="")
    run("logitlab", "release", "lab", "--out", "release", cwd=course)
    models, seconds = models_in(work / "dist", master), []
    handouts = {
        "": work / "dist/student" / master.name,
        "-ours": course / "release/student/lab.ipynb",
    }
    for ending, handout in handouts.items():
        for student in STUDENTS:
            text = filled(handout, models, student)
            (course / f"class/{student}{ending}.ipynb").write_text(text, "utf-8")
        command = "grade", "lab", "class", "--out", "out", "--jobs", 1
        seconds.append(run("logitlab", *command, cwd=course)[1:])
    to_gradebook(course)
    return {row["student"]: row for row in rows_of(course / "out/grades.csv")}, *seconds[0]


def to_gradebook(course: Path) -> None:
    """Gives each written answer a point, and fills a Canvas export."""
    if (sheet := course / "out/marks.csv").exists() and (marks := rows_of(sheet)):
        write_table(sheet, [[*marks[0]], *([*(row | {"mark": "1"}).values()] for row in marks)])
    rows = rows_of(course / "out/grades.csv")
    export = ["Student,ID,SIS Login ID,Section,lab (1)", f"Points Possible,,,,{rows[0]['out_of']}"]
    export += [f"{r['student']},{at},{r['student']},," for at, r in enumerate(rows, start=100)]
    (course / "export.csv").write_text("\n".join(export), "utf-8")
    run("logitlab", "gradebook", "out", "export.csv", cwd=course)


def differences(master: Path, work: Path) -> int:
    """Prints how the two compare on one master, and returns the number of scores that differ."""
    print(f"== {master}", flush=True)
    work.mkdir(parents=True, exist_ok=True)
    theirs = under_otter(master, work)
    try:
        rows, wall, cpu = under_logitlab(master, work)
    except RuntimeError as error:
        print(error)
        return 1
    compared = differing = 0
    for student, row in rows.items():
        if row["complete"] != "yes":
            print(f"{student} is held: {row['remarks']}")
        for name, score in theirs["scores"][student.removesuffix("-ours")].items():
            compared += 1
            if not row[name] or abs(float(row[name]) - score) > 0.005:  # grades.csv is rounded
                differing += 1
                print(f"{student}, {name}: otter gives {score:g}, and logitlab {row[name]!r}")
    totals = ", ".join(f"{sum(scores.values()):.3g}" for scores in theirs["scores"].values())
    print(f"{differing} of {compared} scores differ. otter's totals: {totals}")
    for tool, seconds in {
        "otter": (theirs["wall"], theirs["cpu"]),
        "logitlab": (wall, cpu),
    }.items():
        each = [f"{total / len(STUDENTS):.1f} s" for total in seconds]
        print(f"{tool}: {each[0]} a notebook, {each[1]} of it computing", flush=True)
    return differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("masters", nargs="+", type=Path)
    parser.add_argument("--work", type=Path)
    options = parser.parse_args()
    found = (sorted(p.glob("*.ipynb")) if p.is_dir() else [p] for p in options.masters)
    masters = [master.resolve() for group in found for master in group]
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        counts = [differences(m, work / f"{m.parent.name}-{m.stem}") for m in masters]
    return int(any(counts))


if __name__ == "__main__":
    sys.exit(main())
