"""Seconds per submission for `logitlab grade --jobs 1` and for stock `otter run`, side by side.

python benchmarks/against_otter.py [HW ...] [--size 200]
"""

import argparse
import compileall
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import stock_otter
from classes import KINDS, write_class

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank

OTTER_NOTEBOOKS = 5
HEADER = """\
| | Notebooks | otter | logitlab | Ratio | Right: whole | Right: inside | Right: allowed |
|---|---|---|---|---|---|---|---|"""


def measure(assignment: str, size: int, scratch: Path, kind: str) -> str:
    source, out, log = scratch / "class", scratch / "out", scratch / "times.json"
    write_class(source, assignment, size, kind)
    sample = sorted(source.iterdir())[:OTTER_NOTEBOOKS]
    otter = stock_otter.seconds_per_notebook(assignment, sample, scratch / "otter")

    command = [sys.executable, str(Path(__file__).with_name("timed_logitlab.py")), str(log)]
    command += ["grade", assignment, str(source), "--out", str(out), "--jobs", "1"]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=scratch)
    ours = (time.perf_counter() - started) / size

    times = json.loads(log.read_bytes())
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    right = [key for key in times if int(key.partition("-")[2]) % 3]
    full = sum(q.points for q in default_bank(assignment).questions if q.is_automatic)
    assert {totals[key] for key in right} == {full}, "a right answer lost points"
    shared = ours - fmean(whole for whole, _ in times.values())  # start-up, pages and the report
    whole = fmean(times[key][0] for key in right) + shared
    inside = fmean(times[key][1] for key in right)
    figures = [f"{1000 * s:.0f} ms" for s in (whole, inside, 2 * inside + 0.02 * otter)]
    cells = [assignment, kind, f"{otter:.1f} s", f"{1000 * ours:.0f} ms"]
    return "| " + " | ".join([*cells, f"{otter / ours:.0f}", *figures]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["hw1"])
    parser.add_argument("--size", type=int, default=200)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for folder in (paths.PACKAGE, paths.reference_folder()):
        compileall.compile_dir(folder, quiet=1)
    print(HEADER)
    for assignment in options.assignments:
        for kind in KINDS if assignment == "hw1" else KINDS[:2]:
            with tempfile.TemporaryDirectory() as scratch:
                print(measure(assignment, options.size, Path(scratch), kind), flush=True)


if __name__ == "__main__":
    main()
