"""Grade in real Podman containers, and compare with grading on this machine.

    python scripts/container_trial.py FOLDER [--only PART]...

FOLDER is that of podman_setup.py. Use Debian's own Python, which the base image has too.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from podman_setup import BASE_IMAGE, podman_environment

from logitlab.assignment import paths
from logitlab.container.image import BASE_VARIABLE

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "benchmarks")]

import classes  # noqa: E402

from accidents import SHORT_LIMITS, accidental_work, ordinary_work  # noqa: E402
from commands import LOGITLAB, files_in, grades, logitlab, notebook, write_class  # noqa: E402

PODMAN = shutil.which("podman") or "podman"
LABEL = f"logitlab-trial={os.getpid()}"  # on every container that this trial starts
GRADE = ["grade", "hw1", "class", "--out"]
MAX_SLOWDOWN = 1.3
HOARDS = "def logit(p):\n    hoard = bytes(1) * 250_000_000\n    return np.log(p / (1 - p))"
REFUSED = b"PermissionError: [Errno 13] Permission denied"
NOT_FOUND = b"FileNotFoundError: [Errno 2] No such file or directory"
DIGEST_OF_ERROR = re.compile(rb'"behaviour":"\w+"')
NO_LANDLOCK = {
    "defaultAction": "SCMP_ACT_ALLOW",
    "syscalls": [
        {"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO", "errnoRet": 38}
    ],
}


def give_containers(*options: str) -> None:
    """Put a `podman` on the PATH that adds these options to each `run`."""
    podman, added = shlex.quote(PODMAN), shlex.join(["--label", LABEL, *options])
    script = f'[ "$1" = run ] && shift && exec {podman} run {added} "$@"\nexec {podman} "$@"\n'
    Path("bin/podman").write_text(f"#!/bin/sh\n{script}", "utf-8")
    Path("bin/podman").chmod(0o755)


def containers(*options: str) -> list[str]:
    """The ids of this trial's running containers, or with --all of those that exist."""
    command = [PODMAN, "ps", "--quiet", "--filter", f"label={LABEL}", *options]
    return subprocess.check_output(command, text=True).split()


def wait_until(condition: Callable[[], object], seconds: float) -> float:
    """How long it took."""
    started = time.monotonic()
    while not condition():
        assert time.monotonic() - started < seconds
        time.sleep(0.1)
    return time.monotonic() - started


def assert_same(here: str, there: str) -> None:
    """Of two class folders: the grades, and every student's record and pages."""
    ours, theirs = outputs(Path(here)), outputs(Path(there))
    assert len(ours) > 1
    differing = [name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)]
    assert not differing, differing


def outputs(folder: Path) -> dict[str, bytes]:
    """Code that opens a file of this machine's is refused here, and finds none in a container."""
    files = files_in(folder / "students") | {"grades.csv": (folder / "grades.csv").read_bytes()}
    for name, data in files.items():
        if REFUSED in data or NOT_FOUND in data:
            files[name] = DIGEST_OF_ERROR.sub(b"", data.replace(REFUSED, NOT_FOUND))
    return files


def records(out: str) -> int:
    return len(list(Path(out).glob("students/*/record.json")))


@contextmanager
def grading_under_way(out: str) -> Iterator["subprocess.Popen[str]"]:
    """`grade`, once it has stored some results. It leads a process group, as in a terminal."""
    command = [*LOGITLAB, *GRADE, out, "--container"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, start_new_session=True, **streams) as grade:
        try:
            wait_until(lambda: records(out) >= 3, 900)
            yield grade
        finally:
            grade.kill()


def demo() -> str:
    logitlab("demo", "--out", "here")
    assert "Podman container" in logitlab("demo", "--out", "there", "--container", timeout=3600)
    assert_same("here/graded", "there/graded")
    for name in ("graded/upload.csv", "term.csv"):
        assert Path("here", name).read_bytes() == Path("there", name).read_bytes()
    return f"{records('there/graded')} results are the same"


def accidents() -> str:
    """Also where the container's kernel has no Landlock, as Docker Desktop's may not."""
    Path("course.toml").write_text(SHORT_LIMITS, "utf-8")
    work = accidental_work(Path("class").resolve(), Path.cwd())
    write_class(Path("class"), ordinary_work() | work)
    logitlab(*GRADE, "here")
    Path("seccomp.json").write_text(json.dumps(NO_LANDLOCK), "utf-8")
    for out, options in (("there", []), ("no-landlock", ["--security-opt=seccomp=seccomp.json"])):
        give_containers(*options)
        logitlab(*GRADE, out, "--container")
        assert_same("here", out)
    return f"{records('here')} grades are the same, with and without Landlock"


def every_assignment() -> str:
    built_for = []
    for name in paths.assignments():
        classes.write_class(Path(name), name, 9, "filled")
        logitlab("grade", name, name, "--out", f"here/{name}")
        command = ["grade", name, name, "--out", f"there/{name}", "--container"]
        if "Building" in logitlab(*command, timeout=3600):
            built_for.append(name)
        assert_same(f"here/{name}", f"there/{name}")
    assert set(built_for) <= {"hw0", "hw10"}, built_for  # the others have hw0's libraries
    return "nine results of each are the same, from two images"


def killed_containers() -> str:
    classes.write_class(Path("class"), "hw1", 40, "filled")
    logitlab(*GRADE, "here")
    with grading_under_way("there") as grade:
        victims = containers()
        subprocess.run([PODMAN, "kill", *victims], check=True, capture_output=True)
        said = grade.communicate(timeout=900)[0]
    assert grade.returncode == 0, said
    assert_same("here", "there")
    return f"{len(victims)} were killed, and no result differs"


def out_of_memory() -> str:
    """Whoever gets a score gets the right one, and the next `grade` gives the others theirs."""
    write_class(Path("class"), {"a": notebook(), "hoards": notebook(logit=HOARDS), "z": notebook()})
    Path("course.toml").write_text("limits.memory_mb = 600\nlimits.time_factor = 20", "utf-8")
    logitlab(*GRADE, "here")
    right, outcomes = {key: row["total"] for key, row in grades(Path("here")).items()}, []
    assert set(right.values()) == {"16"}
    for megabytes in (40, 90, 130, 300):
        out = f"in-{megabytes}"
        give_containers(f"--memory={megabytes}m", f"--memory-swap={megabytes}m")
        done = subprocess.run([*LOGITLAB, *GRADE, out, "--container"], capture_output=True)
        said = (done.stdout + done.stderr).decode()
        assert "memory" in said, said
        assert "Traceback" not in said, said
        table = {} if done.returncode else grades(Path(out))
        scored = {key: row["total"] for key, row in table.items() if row["status"] == "graded"}
        assert scored.items() < right.items()
        outcomes.append(f"{len(scored)} of 3 scored in {megabytes} MB")
        give_containers()
        logitlab(*GRADE, out, "--container")
        assert_same("here", out)
    return ", ".join(outcomes)


def interrupted() -> str:
    classes.write_class(Path("class"), "hw1", 40, "filled")
    logitlab(*GRADE, "here")
    waits = []
    for ending in (signal.SIGINT, signal.SIGKILL):
        with grading_under_way(ending.name) as grade:
            assert containers()
            os.killpg(grade.pid, ending)
            waits.append(f"{ending.name} {wait_until(lambda: not containers('--all'), 30):.1f} s")
            assert "Traceback" not in grade.communicate()[0]
        logitlab(*GRADE, ending.name, "--container")
        assert_same("here", ending.name)
    return f"the last container had gone after {', '.join(waits)}"


def speed() -> str:
    """Run it on a quiet machine."""
    classes.write_class(Path("class"), "hw1", 200, "filled")
    seconds: dict[str, list[float]] = {"here": [], "there": []}
    for turn in range(3):
        for place, options in (("here", []), ("there", ["--container"])):
            started = time.monotonic()
            assert "Building" not in logitlab(*GRADE, f"{place}-{turn}", *options)
            seconds[place].append(time.monotonic() - started)
    assert_same("here-0", "there-0")
    here, there = map(statistics.median, seconds.values())
    figures = f"200 uploads: {here:.1f} s here, {there:.1f} s in containers ({there / here:.2f})"
    assert there <= MAX_SLOWDOWN * here, figures
    return figures


def passes(part: Callable[[], str]) -> bool:
    """Runs it in a folder of its own, with Podman as the only engine on the PATH."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("bin").mkdir()
        give_containers()
        os.environ["PATH"] = f"{Path('bin').resolve()}:/usr/sbin:/usr/bin"
        try:
            outcome = part()
            assert not containers("--all"), "A container is left."
        except AssertionError:
            print(f"✗ {part.__name__}\n{traceback.format_exc()}", flush=True)
            return False
    print(f"✓ {part.__name__}: {outcome}", flush=True)
    return True


def main() -> bool:
    all_parts = demo, accidents, every_assignment, killed_containers, out_of_memory, interrupted
    parts = {part.__name__: part for part in (*all_parts, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", choices=parts)
    typed = parser.parse_args()
    if Path(sys.base_prefix) != Path("/usr"):
        parser.error("Use an environment made with /usr/bin/python3.")
    if shutil.which("docker", path="/usr/sbin:/usr/bin"):
        parser.error("logitlab would try this machine's Docker before Podman.")
    os.environ |= podman_environment(typed.folder) | {BASE_VARIABLE: BASE_IMAGE}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    failed = [name for name in typed.only or parts if not passes(parts[name])]
    return not failed


if __name__ == "__main__":
    sys.exit(not main())
