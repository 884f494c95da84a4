"""Run each autograder.zip as Gradescope does, and compare its scores with `logitlab grade`'s.

    python scripts/gradescope_rehearsal.py [HW]... [--quick]

Needs root and the package registries. Makes /autograder and /opt/logitlab, and removes them.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import nbformat
import psutil

from logitlab import paths
from logitlab.bank import default_bank
from logitlab.build.catalogue import solved, variants
from logitlab.hosts.bundle import autograded_points
from logitlab.hosts.runner import SECONDS_FOR_ALL

ROOT, PREFIX = Path("/autograder"), Path("/opt/logitlab")
LOGITLAB = [sys.executable, "-m", "logitlab"]
KERNELS = {
    "Landlock": [],
    "no Landlock": [sys.executable, str(Path(__file__).with_name("without_landlock.py"))],
}
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
MAX_MB = 768

IMPORTS = "time, seaborn, statsmodels.api"  # so that the fork server is as large as it gets
HOG = """\
held = []
try:
    while len(held) < 200:
        held.append(b"x" * 5_000_000)
finally:
    time.sleep(0.2)"""
# An answer that has returned once is given a second allowance of time, so this is the slow way.
HANG = """\
if vars(time).setdefault("first", _) is _:
    return 0
while True:
    pass"""


class Usage(NamedTuple):
    peak_mb: float
    cpu_seconds: float
    seconds: float


def everywhere(assignment: str, body: str) -> dict[str, str]:
    """Every function with this body. Naming the earlier ones earns it a follow-through run."""
    functions = [q.name for q in default_bank(assignment).questions if q.model_code]
    return {
        name: f"def {name}(*_):\n    import {IMPORTS}\n"
        f"    [{', '.join(functions[:at])}]\n{indent(body, '    ')}"
        for at, name in enumerate(functions)
    }


def write_notebook(assignment: str, answers: dict[str, str], path: Path) -> None:
    cells = [
        nbformat.v4.new_code_cell(code.source)
        for code in solved(default_bank(assignment), answers).code
    ]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def run_measured(command: list[str]) -> Usage:
    """Memory is the sum over the process tree, with each shared page counted once."""
    started, peak = time.monotonic(), 0
    environment = {"PATH": SYSTEM_PATH, "HOME": "/root"}
    process = psutil.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in tree))
        time.sleep(0.05)
    return Usage(peak / 1e6, ended[2].ru_utime + ended[2].ru_stime, time.monotonic() - started)


def grade_in_container(zip_path: Path, upload: Path, launcher: list[str]) -> tuple[Any, Usage]:
    lay_out(zip_path)
    (ROOT / "results").mkdir()
    (ROOT / "submission").mkdir()
    shutil.copy(upload, ROOT / "submission")
    metadata = {"created_at": "2027-01-15T12:00:00.000000-08:00", "users": []}
    (ROOT / "submission_metadata.json").write_text(json.dumps(metadata), "utf-8")
    usage = run_measured([*launcher, str(ROOT / "run_autograder")])
    return json.loads((ROOT / "results" / "results.json").read_bytes()), usage


def lay_out(zip_path: Path) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    with zipfile.ZipFile(zip_path) as archive:
        archive.extractall(ROOT / "source")
    Path(shutil.copy(ROOT / "source" / "run_autograder", ROOT)).chmod(0o755)


def set_up(zip_path: Path) -> None:
    lay_out(zip_path)
    recipe = b"".join((ROOT / "source" / n).read_bytes() for n in ("setup.sh", "requirements.txt"))
    if (PREFIX / "recipe").exists() and (PREFIX / "recipe").read_bytes() == recipe:
        return
    shutil.rmtree(PREFIX, ignore_errors=True)
    started = time.monotonic()
    command = ["bash", str(ROOT / "source" / "setup.sh")]
    done = subprocess.run(command, env=os.environ | {"PATH": SYSTEM_PATH}, capture_output=True)
    if done.returncode:
        sys.exit(f"setup.sh failed:\n{done.stderr.decode()}")
    (PREFIX / "recipe").write_bytes(recipe)
    print(f"setup.sh took {time.monotonic() - started:.0f} s", flush=True)


def rehearse(assignment: str, scratch: Path, quick: bool) -> bool:
    uploads, zip_path = scratch / "uploads", scratch / "release" / "autograder.zip"
    mistakes = {
        v.question: v.source for v in reversed(variants(default_bank(assignment))) if not v.is_right
    }
    students = {"right": {}, "mistaken": mistakes, "memory-hog": everywhere(assignment, HOG)}
    for student, answers in students.items():
        write_notebook(assignment, answers, uploads / f"{student}.ipynb")
    shutil.copy(paths.HANDOUTS / assignment / f"{assignment}.ipynb", uploads / "untouched.ipynb")
    for arguments in (
        ["release", assignment, "--out", "release"],
        ["grade", assignment, "uploads", "--out", "graded", "--jobs", "1"],
    ):
        subprocess.run([*LOGITLAB, *arguments], cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    with (scratch / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    set_up(zip_path)

    names = autograded_points(default_bank(assignment))
    runs: list[tuple[Path, str, dict[str, float] | None]] = [
        (uploads / f"{row['student']}.ipynb", kernel, {name: float(row[name]) for name in names})
        for row in rows
        for kernel in KERNELS
    ]
    if not quick:  # it takes minutes, so it runs once, and must only leave no exercise unscored
        write_notebook(assignment, everywhere(assignment, HANG), scratch / "all-hang.ipynb")
        runs.append((scratch / "all-hang.ipynb", "no Landlock", None))

    all_fine = True
    for upload, kernel, expected in runs:
        results, usage = grade_in_container(zip_path, upload, KERNELS[kernel])
        scores = {test["name"]: test["score"] for test in results["tests"] if "score" in test}
        agrees = scores == expected if expected else scores.keys() == names.keys()
        fine = agrees and usage.peak_mb < MAX_MB and 2 * usage.cpu_seconds < SECONDS_FOR_ALL
        all_fine &= fine
        print(
            f"{'✓' if fine else '✗'} {assignment}  {upload.stem:10}  {kernel:11}  "
            f"{sum(scores.values()):5.2f} points  {usage.peak_mb:3.0f} MB  "
            f"{usage.cpu_seconds:5.1f} s of CPU  {usage.seconds:5.1f} s",
            flush=True,
        )
        if not agrees:
            print(f"  expected {expected}\n  got      {scores}")
            print(*(t["output"] for t in results["tests"] if t["extra_data"].get("fault")))
    return all_fine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", metavar="HW", help="all, if none is given")
    parser.add_argument("--quick", action="store_true", help="leave out the hanging submission")
    options = parser.parse_args()
    if os.geteuid() != 0 or ROOT.exists() or PREFIX.exists():
        sys.exit(f"Run this as root, on a machine that has neither {ROOT} nor {PREFIX}.")
    outcomes = []
    try:
        for assignment in options.assignments or paths.course_questions():
            with tempfile.TemporaryDirectory() as scratch:
                outcomes.append(rehearse(assignment, Path(scratch), options.quick))
    finally:
        shutil.rmtree(ROOT, ignore_errors=True)
        shutil.rmtree(PREFIX, ignore_errors=True)
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
