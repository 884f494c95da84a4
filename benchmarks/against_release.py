"""Seconds per submission for this version and for the first release, side by side.

python benchmarks/against_release.py [HW ...] [--size 63]

It needs the git history. Each version grades a class of its own handouts, written by its own
`classes.py`, so the same students have a mistake in the same question.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from classes import helpers_by_name, write_class

from logitlab.assignment.bank import default_bank
from logitlab.demo.notebooks import fill_notebook

FIRST_RELEASE = "560f4ff"
ROOT = Path(__file__).parents[1]
_WRITE = """
import classes, pathlib, sys
classes.write_class(pathlib.Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), bare=False)
"""


def python_in(source: Path, *arguments: object, cwd: Path) -> None:
    folders = (source / name for name in ("autograder", "reference_impl", "benchmarks"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, cwd=cwd, env=environment)


def write_first_class(first: Path, folder: Path, assignment: str, size: int) -> None:
    python_in(first, "-c", _WRITE, folder, assignment, size, cwd=first)
    bank = default_bank(assignment)
    automatic = map(bank.question, bank.automatic())
    helpers = dict(pair for q in automatic for pair in helpers_by_name(bank, q))
    for notebook in folder.iterdir():  # its benchmark left hw6's `report` unwritten
        notebook.write_bytes(fill_notebook(notebook, helpers))


def seconds_each(source: Path, assignment: str, folder: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        grade = ["grade", assignment, folder, "--out", "out", "--jobs", 1]
        started = time.perf_counter()
        python_in(source, "-m", "logitlab", *grade, cwd=Path(scratch))
        seconds = time.perf_counter() - started
        with Path(scratch, "out/grades.csv").open(encoding="utf-8-sig") as file:
            totals = [float(row["total"]) for row in csv.DictReader(file)]
    full = sum(q.points for q in default_bank(assignment).questions if q.is_automatic)
    assert all(total == full for n, total in enumerate(totals, 1) if n % 3), "points were lost"
    return seconds / len(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["hw4", "hw6"])
    parser.add_argument("--size", type=int, default=63)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print("| | 0.1.0 | Now | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        first = Path(scratch, "first")
        first.mkdir()
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, check=True, cwd=first)
        for source in (first, ROOT):
            python_in(source, "-m", "compileall", "-q", "autograder", "reference_impl", cwd=source)
        for assignment in options.assignments:
            theirs, ours = (Path(scratch, f"{assignment}-{when}") for when in ("then", "now"))
            write_first_class(first, theirs, assignment, options.size)
            write_class(ours, assignment, options.size, "filled")
            then, now = (
                seconds_each(first, assignment, theirs),
                seconds_each(ROOT, assignment, ours),
            )
            print(f"| {assignment} | {then:.2f} s | {now:.2f} s | {then / now:.1f} |", flush=True)


if __name__ == "__main__":
    main()
