"""Seconds per submission for this version and for an earlier commit, side by side.

python benchmarks/against_release.py [HW ...] [--commit b6a72bf] [--size 63]

It needs the git history, and the libraries of both versions: b6a72bf also needs latex2mathml. Each
version grades a class of its own handouts, written by its own `classes.py`, so the same students
have a mistake in the same question.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from logitlab.assignment.bank import default_bank

ROOT = Path(__file__).parents[1]
_WRITE_CLASS = """
import classes, pathlib, sys
classes.write_class(pathlib.Path("class"), sys.argv[1], int(sys.argv[2]), "filled")
"""


def python_in(source: Path, *arguments: object, cwd: Path) -> None:
    """Run Python with the version of logitlab that lies in `source`."""
    folders = (source / name for name in ("autograder", "reference_impl", "benchmarks"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=cwd, env=environment)


def seconds_each(source: Path, assignment: str, size: int) -> float:
    """Grade a simulated class with one worker, and check that its right answers lose nothing."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python_in(source, "-c", _WRITE_CLASS, assignment, size, cwd=scratch)
        grade = ["grade", assignment, "class", "--out", "out", "--jobs", 1]
        started = time.perf_counter()
        python_in(source, "-m", "logitlab", *grade, cwd=scratch)
        seconds = time.perf_counter() - started
        with (scratch / "out/grades.csv").open(encoding="utf-8-sig") as file:
            totals = [float(row["total"]) for row in csv.DictReader(file)]
    full = sum(q.points for q in default_bank(assignment).questions if q.is_automatic)
    assert all(total == full for n, total in enumerate(totals, 1) if n % 3), "points were lost"
    return seconds / size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["hw2", "hw5"])
    parser.add_argument("--commit", default="b6a72bf")
    parser.add_argument("--size", type=int, default=63)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as name:
        earlier = Path(name)
        archive = subprocess.check_output(["git", "archive", options.commit], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, check=True, cwd=earlier)
        python_in(earlier, "-m", "logitlab", "build", *options.assignments, cwd=earlier)
        for source in (earlier, ROOT):
            python_in(source, "-m", "compileall", "-q", "autograder", "reference_impl", cwd=source)
        print(f"| | {options.commit} | Now | Times faster |\n|---|---|---|---|")
        for assignment in options.assignments:
            then = seconds_each(earlier, assignment, options.size)
            now = seconds_each(ROOT, assignment, options.size)
            print(f"| {assignment} | {then:.2f} s | {now:.2f} s | {then / now:.1f} |", flush=True)


if __name__ == "__main__":
    main()
