"""Build autograder.zip and grade with it in real containers, as Gradescope and `otter grade` do.

    python scripts/gradescope_trial.py FOLDER [HW]... [--uploads KIND...] [--no-otter]

Every score is compared with `logitlab grade`'s. FOLDER is that of podman_setup.py, and keeps the
images, so setup.sh runs again only when it or requirements.txt has changed.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec
import nbformat
from podman_setup import BASE_IMAGE, podman_environment

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import solved_document, variants
from logitlab.hosts.bundle import autograded_points

Scores = dict[str, float]

IMAGE = "localhost/logitlab-gradescope"
MAX_MB, MAX_SECONDS = 768, 600
LIMITS = [f"--memory={MAX_MB}m", f"--memory-swap={MAX_MB}m", "--cpus=0.5", "--network=none"]
UPLOADS = ["right", "mistaken", "untouched", "memory-hog", "one-hangs"]  # "all-hang" takes minutes
HARNESS = ["python3", "/scripts/gradescope_harness.py"]
WITHOUT_LANDLOCK = ["/opt/logitlab/bin/python", "/scripts/without_landlock.py"]

# Gradescope unpacks the whole zip first. Here setup.sh comes first, so that its layer is reused.
DOCKERFILE = """\
FROM {base}
RUN apt-get update && DEBIAN_FRONTEND=noninteractive \\
    apt-get install -y --no-install-recommends python3-pip unzip
COPY setup.sh requirements.txt /autograder/source/
RUN bash /autograder/source/setup.sh
COPY autograder.zip /tmp/
RUN unzip -oq /tmp/autograder.zip -d /autograder/source && rm /tmp/autograder.zip \\
    && install /autograder/source/run_autograder /autograder/ && mkdir /autograder/results
"""
# Cached pages count against the container that first read them, so each run must read its own.
EMPTY_THE_CACHE = """\
import os
for _, _, names, folder in os.fwalk("/opt/logitlab"):
    for name in names:
        if ".so" in name:
            with open(os.open(name, os.O_RDONLY, dir_fd=folder)) as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
"""
# otter asks Docker for its builder, which Podman does not have. All else is Podman's own.
DOCKER_SHIM = """\
#!/bin/sh
case "$1 $2" in
"buildx inspect") echo "Name: podman" ;;
"buildx ls") echo '{"Name": "podman", "Driver": "podman"}' ;;
*) exec podman "$@" ;;
esac
"""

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
until = time.monotonic() + 600
while time.monotonic() < until:
    pass"""


class Report(msgspec.Struct):
    """What gradescope_harness.py prints."""

    results: dict[str, Any]
    printed: str
    peak_bytes: int
    killed: int
    cpu_seconds: float
    seconds: float
    has_landlock: bool


def run(*command: str | Path, **options: Any) -> str:
    """Return the command's output, or stop the trial with it if the command fails."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def functions_with_body(assignment: str, body: str) -> dict[str, str]:
    """Return an answer with this body for each function that the assignment asks for.

    Each also names the earlier functions, so that the grader gives it a follow-through run too.
    """
    functions = [q.name for q in default_bank(assignment).questions if q.is_function]
    return {
        name: f"def {name}(*_):\n    import {IMPORTS}\n"
        f"    [{', '.join(functions[:at])}]\n{indent(body, '    ')}"
        for at, name in enumerate(functions)
    }


def write_uploads(assignment: str, folder: Path, kinds: list[str]) -> None:
    """Write one notebook for each of these kinds of submission."""
    bank, hanging = default_bank(assignment), functions_with_body(assignment, HANG)
    answers = {
        "right": {},
        "mistaken": {v.question: v.source for v in reversed(variants(bank)) if not v.is_right},
        "memory-hog": functions_with_body(assignment, HOG),
        "one-hangs": dict(list(hanging.items())[-1:]),
        "all-hang": hanging,
    }
    folder.mkdir()
    for kind in kinds:
        path = folder / f"{kind}.ipynb"
        if kind == "untouched":
            shutil.copy(paths.HANDOUTS / assignment / f"{assignment}.ipynb", path)
        else:
            code = solved_document(bank, answers[kind]).code
            cells = [nbformat.v4.new_code_cell(cell.source) for cell in code]
            nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def grade_here(assignment: str, scratch: Path) -> dict[str, Scores]:
    """Each upload's autograded scores, by `logitlab grade`."""
    arguments = ["grade", assignment, "uploads", "--out", "graded", "--jobs", "1"]
    run(sys.executable, "-m", "logitlab", *arguments, cwd=scratch)
    names = autograded_points(default_bank(assignment))
    with (scratch / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: {n: float(row[n]) for n in names} for row in csv.DictReader(file)}


def build_image(zip_path: Path, base: str) -> None:
    """Build IMAGE from the zip, and prove that its memory limit is enforced."""
    with tempfile.TemporaryDirectory() as context, zipfile.ZipFile(zip_path) as archive:
        archive.extractall(context, ["setup.sh", "requirements.txt"])
        shutil.copy(zip_path, context)
        Path(context, "Dockerfile").write_text(DOCKERFILE.format(base=base), "utf-8")
        run("podman", "build", "--tag", IMAGE, context)
    too_much = ["python3", "-c", f"b'x' * {MAX_MB + 1} * 2**20"]
    if subprocess.run(["podman", "run", "--rm", *LIMITS, IMAGE, *too_much]).returncode != 137:
        sys.exit(f"A process that took more than {MAX_MB} MB was not killed.")


def grade_in_container(upload: Path, has_landlock: bool) -> Report:
    """Grade one upload in a new container, under Gradescope's default limits."""
    run("podman", "run", "--rm", "--network=none", IMAGE, "python3", "-c", EMPTY_THE_CACHE)
    command = HARNESS if has_landlock else WITHOUT_LANDLOCK + HARNESS
    options = [*LIMITS, f"--timeout={MAX_SECONDS}", f"--volume={Path(__file__).parent}:/scripts:ro"]
    container = run("podman", "create", *options, IMAGE, *command).strip()
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "submission").mkdir()
            shutil.copy(upload, Path(folder, "submission"))
            metadata = {"created_at": "2027-01-15T12:00:00.000000-08:00", "users": []}
            Path(folder, "submission_metadata.json").write_text(json.dumps(metadata), "utf-8")
            run("podman", "cp", f"{folder}/.", f"{container}:/autograder")
        return msgspec.json.decode(run("podman", "start", "--attach", container), type=Report)
    finally:
        run("podman", "rm", "--force", "--time=0", container)


def try_gradescope(assignment: str, upload: Path, has_landlock: bool, expected: Scores) -> bool:
    """Print one line about this run, and return whether it went as it should."""
    report = grade_in_container(upload, has_landlock)
    scores = {test["name"]: test["score"] for test in report.results["tests"] if "score" in test}
    is_fine = scores == expected and not report.killed and report.has_landlock == has_landlock
    print(
        f"{'✓' if is_fine else '✗'} {assignment}  {upload.stem:10}  "
        f"{'Landlock' if report.has_landlock else 'no Landlock':11}  "
        f"{sum(scores.values()):5.2f} points  {report.peak_bytes / 2**20:3.0f} MB  "
        f"{report.cpu_seconds:5.1f} s of CPU  {report.seconds:5.1f} s",
        flush=True,
    )
    if not is_fine:
        print(f"  expected {expected}\n  got      {scores}\n  killed for memory: {report.killed}")
        print(indent(f"{report.results['output']}\n{report.printed}", "  "), flush=True)
    return is_fine


def try_otter(scratch: Path, base: str, expected: dict[str, Scores]) -> bool:
    """Run `otter grade` on these notebooks and on zips of them, with Podman as its `docker`."""
    shim = scratch / "bin" / "docker"
    shim.parent.mkdir()
    shim.write_text(DOCKER_SHIM, "utf-8")
    shim.chmod(0o755)
    environment = os.environ | {"PATH": f"{shim.parent}{os.pathsep}{os.environ['PATH']}"}
    students = list(expected)
    for student in students:
        with zipfile.ZipFile(scratch / "uploads" / f"{student}.zip", "w") as archive:
            archive.write(scratch / "uploads" / f"{student}.ipynb", f"{student}.ipynb")
    outcomes = []
    for ext in ("ipynb", "zip"):
        command = [sys.executable, "-m", "otter", "grade", "-n", "trial", "--ext", ext]
        command += ["-a", "release/autograder.zip", "--image", base, "--containers", "1"]
        uploads = [f"uploads/{student}.{ext}" for student in students]
        run(*command, "--no-network", *uploads, cwd=scratch, env=environment)
        with (scratch / "final_grades.csv").open(encoding="utf-8", newline="") as file:
            rows = {row["file"]: row for row in csv.DictReader(file)}
        for student in students:
            row = rows[f"{student}.{ext}"]
            scores = {name: float(row.get(name) or "nan") for name in expected[student]}
            is_fine = scores == expected[student] and row["grading_status"] == "Completed"
            outcomes.append(is_fine)
            print(
                f"{'✓' if is_fine else '✗'} otter grade  {row['file']:15}  "
                f"{sum(scores.values()):5.2f} points  {row['grading_status']}",
                flush=True,
            )
    return all(outcomes)


def try_assignment(assignment: str, options: argparse.Namespace, with_otter: bool) -> bool:
    """Release the assignment, and grade its uploads here and in containers."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(sys.executable, "-m", "logitlab", "release", assignment, "--out", "release", cwd=name)
        build_image(scratch / "release" / "autograder.zip", options.base)
        write_uploads(assignment, scratch / "uploads", options.uploads)
        expected = grade_here(assignment, scratch)
        outcomes = [
            try_gradescope(assignment, upload, has_landlock, expected[upload.stem])
            for upload in sorted((scratch / "uploads").iterdir())
            for has_landlock in (True, False)
        ]
        if with_otter:
            first_two = {kind: expected[kind] for kind in options.uploads[:2]}
            outcomes.append(try_otter(scratch, options.base, first_two))
    return all(outcomes)


def main() -> None:
    """Try each assignment as Gradescope would, and the first with `otter grade` too."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where Podman keeps its settings and images")
    parser.add_argument("assignments", nargs="*", metavar="HW", help="all, if none is given")
    parser.add_argument("--uploads", nargs="+", choices=[*UPLOADS, "all-hang"], default=UPLOADS)
    parser.add_argument("--no-otter", action="store_true", help="leave out `otter grade`")
    parser.add_argument("--base", default=BASE_IMAGE, metavar="IMAGE", help="the image to build on")
    options = parser.parse_args()
    os.environ |= podman_environment(options.folder)
    os.chdir(options.folder)  # Podman leaves a file named oom here when memory runs out
    assignments = options.assignments or list(paths.course_questions())
    for_otter = None if options.no_otter else assignments[0]
    outcomes = [try_assignment(hw, options, with_otter=hw == for_otter) for hw in assignments]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
