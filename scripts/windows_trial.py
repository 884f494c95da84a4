"""Use logitlab in Windows Python under Wine, and compare all that it does with Linux.

    python scripts/windows_trial.py FOLDER [--only PART]... [--podman FOLDER]

Wine and Python are set up in FOLDER, and reused by the next run. Needs the package registries,
micromamba, Debian's wine, wine64 and binutils-mingw-w64-x86-64, and what podman_setup.py needs.
"""

import argparse
import csv
import difflib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import engine_relay
import psutil
from podman_setup import BASE_IMAGE, podman_environment

from logitlab.assignment.bank import default_bank
from logitlab.container.image import BASE_VARIABLE
from logitlab.demo.notebooks import fill_notebook, model_answers

ROOT = Path(__file__).resolve().parents[1]
STYLES = ROOT / "tests" / "data" / "handout-only"
UV = [sys.executable, "-m", "uv", "--quiet"]
LINKER = "x86_64-w64-mingw32-ld"
PYTHON = "3.11"  # later ones ask WMI for what Wine 8 lacks
# Wheels written in Rust need this function, which Wine 8 has only under an older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
MARK = ".windows-trial"  # of a folder whose contents may be replaced
MAX_SECONDS = 3600  # for one command

RUN_ALL = """\
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, timeout=300, startup_timeout=300)
nbformat.write(notebook, "ran.json")"""
WRONG = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
# The lesson's own cells have no time limit, so this loops only when a check calls it.
ENDLESS = """\
def logit(p):
    import sys
    while sys._getframe(1).f_globals is not globals():
        pass
    return np.log(p / (1 - p))"""
# No time limit stops this one, but it gives up after two minutes.
STUBBORN = """\
def logit(p):
    import os, time
    os.mkdir({begun!r})
    end = time.time() + 120
    while time.time() < end:
        try:
            time.sleep(1)
        except BaseException:
            pass
    os._exit(0)"""


@dataclass(frozen=True)
class System:
    name: str
    python: list[str]
    logitlab: list[str]
    shell: list[str]
    environment: dict[str, str]
    encoding: str  # of what it prints into a pipe
    home: Path

    def start(self, *command: str, within: str = "") -> "subprocess.Popen[str]":
        return subprocess.Popen(
            command,
            cwd=self.home / within,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=self.encoding,
        )

    def run(self, *command: str, within: str = "", status: int | None = 0) -> str:
        with self.start(*command, within=within) as process:
            try:
                screen = process.communicate(timeout=MAX_SECONDS)[0]
            finally:
                process.kill()
        assert status in (None, process.returncode), (
            f"{command} gave {process.returncode}:\n{screen}"
        )
        assert "Traceback" not in screen, screen
        return screen


def linux(folder: Path) -> System:
    sources = os.pathsep.join(str(ROOT / name) for name in ("autograder", "reference_impl"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The same encoding as on Windows, so that both print the same marks.
    own = {"PYTHONPATH": sources, "PATH": path, "PYTHONIOENCODING": "cp1252"}
    logitlab, home = [sys.executable, "-m", "logitlab"], emptied(folder / "linux" / "my coürse")
    return System("Linux", [sys.executable], logitlab, ["sh"], plain() | own, "cp1252", home)


def windows(folder: Path) -> System:
    """A virtual environment, with the present source and the libraries' versions that are here."""
    base, venv, wheels = folder / "python", folder / "my ënv", emptied(folder / "wheels")
    engine = emptied(folder / "engine")
    relay = f'@"{on_windows(base)}\\python.exe" -I "{on_windows(Path(engine_relay.__file__))}" %*'
    (engine / "podman.bat").write_text(relay, "cp437")
    environment = plain() | {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEPATH": f"{on_windows(venv / 'Scripts')};{on_windows(engine)}",
        BASE_VARIABLE: f"{BASE_IMAGE}:latest",  # so that Windows builds an image of its own
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",  # NumPy needs Microsoft's C library
    }

    def run(*command: str | Path, **options: Any) -> None:
        # Into a pipe, since Python under Wine does not start if its output goes to a file.
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, **options)
        if done.returncode:
            sys.exit(f"{command} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")

    if not (ready := folder / "ready").exists():
        shutil.rmtree(base, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64"]
        run(*create, "--override-channels", "-c", "conda-forge", "-p", base, f"python={PYTHON}")
        shutil.rmtree(base / "lib", ignore_errors=True)  # Wine would take it for Lib
        (exports := folder / "random.def").write_text(RANDOM_BYTES, "ascii")
        run(LINKER, "--shared", "--entry=0", exports, "-o", base / "bcryptprimitives.dll")
        run("wine", "winecfg", "-v", "win10", env=environment)
        run("wine", base / "python.exe", "-m", "venv", "--clear", on_windows(venv), env=environment)
        ready.touch()

    here = {f"{d.name}=={d.version}\n" for d in metadata.distributions() if d.name != "logitlab"}
    (versions := folder / "versions.txt").write_text("".join(sorted(here)), "utf-8")
    target = ["--python-platform", "windows", "--target", str(venv / "Lib" / "site-packages")]
    install = [*UV, "pip", "install", "--python", sys.executable, *target]
    run(*install, "--only-binary", ":all:", "-r", ROOT / "pyproject.toml", "-c", versions)
    run(*UV, "build", "--wheel", "--out-dir", wheels, ROOT)
    python, logitlab = (["wine", str(venv / f"Scripts/{n}.exe")] for n in ("python", "logitlab"))
    pip = [*python, "-m", "pip", "--isolated", "--quiet", "--disable-pip-version-check", "install"]
    [wheel] = wheels.glob("*.whl")
    run(*pip, "--no-index", "--no-deps", "--force-reinstall", on_windows(wheel), env=environment)
    home = emptied(folder / "windows" / "my coürse")
    return System("Windows", python, logitlab, ["wine", "cmd", "/c"], environment, "cp1252", home)


def plain() -> dict[str, str]:
    """Without UTF-8 mode, or any other setting of Python's."""
    kept = {name: os.environ[name] for name in ("HOME", "PATH")}
    return kept | {"LC_ALL": "C.UTF-8", "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


# Each part asserts what must hold on any system, and yields what must be the same on both.


def release(system: System) -> Iterator[str]:
    for assignment in ("hw1", "hw6"):
        system.run(*system.logitlab, "release", assignment, "--out", f"release/{assignment}")
        for name in (f"{assignment}-student.zip", "autograder.zip"):
            file = system.home / "release" / assignment / name
            yield f"{assignment}/{name} {hashlib.sha256(file.read_bytes()).hexdigest()}"
            with zipfile.ZipFile(file) as archive:  # to show where a difference lies
                yield from (f"  {entry.filename} {entry.CRC:08x}" for entry in archive.infolist())


def handout(system: System) -> Iterator[str]:
    system.run(*system.logitlab, "release", "hw1", "--out", "for students")
    shutil.unpack_archive(system.home / "for students" / "hw1-student.zip", system.home)
    notebook = system.home / "hw1" / "hw1.ipynb"
    answers = hw1_with(sigmoid=WRONG, logit=ENDLESS, likelihood_in_words="Naïve σ ✓")
    notebook.write_bytes(fill_notebook(notebook, answers))
    shown = in_a_kernel(system, notebook)
    for words in ("it falls as z rises", "never ends", "passes", "is zipped", "Naïve σ ✓"):
        assert words in shown, f"No check cell says {words!r}:\n{shown}"
    [export] = notebook.parent.glob("hw1_*.zip")
    with zipfile.ZipFile(export) as archive:
        assert archive.read(notebook.name) == notebook.read_bytes()
    yield re.sub(r"hw1_\w+\.zip|last saved .*? ago", "...", shown)


def self_study(system: System) -> Iterator[str]:
    def logitlab(*arguments: str, status: int = 0) -> str:
        screen = system.run(*system.logitlab, *arguments, within="R&D lessöns", status=status)
        return screen.replace("hw1\\", "hw1/")

    welcome = system.run(*system.logitlab, "start", "R&D lessöns")
    go, _, *commands = (line.strip() for line in welcome.splitlines() if line.startswith("    "))
    # The lines as printed, but for JupyterLab's. cmd reads a file in the console's code page.
    encoding = "cp437" if system.name == "Windows" else "utf-8"
    (system.home / "typed.bat").write_text("\n".join([go, *commands, ""]), encoding)
    screen = system.run(*system.shell, "typed.bat")
    assert "hint 1 of" in screen, screen

    notebook = system.home / "R&D lessöns" / "hw1" / "hw1.ipynb"
    (untouched := system.home / "untouched.ipynb").write_bytes(notebook.read_bytes())
    notebook.write_bytes(fill_notebook(untouched, hw1_with()))
    yield logitlab("check", "hw1/hw1.ipynb")
    notebook.write_bytes(fill_notebook(untouched, hw1_with(sigmoid=WRONG, logit=ENDLESS)))
    yield (screen := logitlab("check", status=1))
    assert "it falls as z rises" in screen, screen
    yield (screen := logitlab("hint"))
    assert "sigmoid: hint 1 of" in screen, screen
    for screen in (in_a_kernel(system, notebook), logitlab("check", "hw1/hw1.ipynb", status=1)):
        assert "it falls as z rises" in screen, screen
        assert "never ends" in screen, screen
        yield screen


def killed(system: System) -> Iterator[str]:
    begun = system.home / "begun"
    answer = STUBBORN.format(begun=on_windows(begun))
    (system.home / "stubborn.py").write_text(answer, "utf-8")
    # Not through logitlab.exe, whose job object might end the child for it.
    launcher = "import os; print(os.getpid(), flush=True); from logitlab.cli import main; main()"
    with system.start(*system.python, "-c", launcher, "check", "stubborn.py") as check:
        assert check.stdout
        pid = int(check.stdout.readline())
        assert comes_true(begun.exists, 120), "The answer never ran."
        assert children_of(system, pid), "The child cannot be seen."
        system.run(*system.python, "-c", f"import os; os.kill({pid}, 9)")
        assert comes_true(lambda: not children_of(system, pid), 10), "The child outlived `check`."
    yield "no process is left"


def own_data(system: System) -> Iterator[str]:
    """Each system's grader must accept the answers, and each must work out the same ones."""
    for assignment, student in (("hw6", "student-017"), ("hw7", "étudiant-018")):
        bank = default_bank(assignment)
        names = [q.name for q in bank.questions if getattr(q.judged_by, "identity_variable", "")]
        assert names
        (folder := system.home / assignment).mkdir()
        shutil.copytree(bank.folder / "data", folder / "data")
        text = (STYLES / "terse" / f"{assignment}.py").read_text("utf-8")
        text = re.sub(r"(?m)^student_id = .*", f"student_id = {student!r}", text)
        (folder / "own.py").write_text(text, "utf-8")
        # These answers may lack a question of another kind, so `check` may give either status.
        screen = system.run(*system.logitlab, "check", "own.py", within=assignment, status=None)
        assert all(f"ok {name} " in screen for name in names), screen
        yield screen
        show = f"import own; print('=>', [getattr(own, name) for name in {names}])"
        values = system.run(*system.python, "-c", show, within=assignment).rpartition("=>")[2]
        yield re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.6g}", values)


def demo(system: System) -> Iterator[str]:
    """Linux confines the answers itself, and Windows must turn to a container."""
    screen = system.run(*system.logitlab, "demo", "--out", "my démo")
    assert ("in a Podman container" in screen) == (system.name == "Windows"), screen
    assert "--unconfined" not in screen, screen
    for record in sorted((system.home / "my démo").glob("graded/students/*/record.json")):
        yield json.dumps(json.loads(record.read_bytes())["result"]["exercises"])
    for name in ("graded/grades.csv", "graded/upload.csv", "term.csv"):
        with (system.home / "my démo" / name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        assert len(rows) > 10
        yield from map(",".join, rows)


def hw1_with(**answers: str) -> dict[str, str]:
    return model_answers(default_bank("hw1")) | answers


def in_a_kernel(system: System, notebook: Path) -> str:
    """Runs all its cells, and gives what those of `grader` show."""
    within = str(notebook.parent.relative_to(system.home))
    system.run(*system.python, "-c", RUN_ALL, notebook.name, within=within)
    cells = json.loads(notebook.with_name("ran.json").read_bytes())["cells"]
    outputs = [o for c in cells if "".join(c["source"]).startswith("grader.") for o in c["outputs"]]
    return "\n".join("".join(o.get("text") or o["data"]["text/plain"]) for o in outputs)


def children_of(system: System, parent: int) -> list[psutil.Process]:
    """Wine detaches its processes, but a child has its parent's id among its arguments."""
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if str(parent) in (process.info["cmdline"] or ())
        and (process.info["environ"] or {}).get("WINEPREFIX") == system.environment["WINEPREFIX"]
    ]


def comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


def agrees(part: Callable[[System], Iterator[str]], systems: list[System]) -> bool:
    started, seen = time.monotonic(), []
    for system in systems:
        try:
            seen.append(text := "\n".join(part(system)))
        except AssertionError:
            print(f"✗ {part.__name__} fails on {system.name}\n{traceback.format_exc()}", flush=True)
            return False
        (system.home.parent / f"{part.__name__}.txt").write_text(text, "utf-8")
    first, last = seen[0].splitlines(), seen[-1].splitlines()
    differences = list(difflib.unified_diff(first, last, "Linux", "Windows", n=0, lineterm=""))
    heading = f"{'✗' if differences else '✓'} {part.__name__}, {time.monotonic() - started:.0f} s"
    print(heading, *differences, sep="\n", flush=True)
    return not differences


def main() -> bool:
    parts = {p.__name__: p for p in (release, handout, self_study, killed, own_data, demo)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--podman", type=Path, help="the folder of podman_setup.py, if one exists")
    typed = parser.parse_args()
    if missing := [tool for tool in ("wine", "micromamba", LINKER) if not shutil.which(tool)]:
        parser.error(f"Install {' and '.join(missing)} first.")
    if not sys.version.startswith(f"{PYTHON}."):
        parser.error(f"Use Python {PYTHON}, since a release names the version that made it.")
    folder = typed.folder.resolve()
    if not (folder / MARK).exists() and any(folder.glob("*")):
        parser.error(f"{folder} holds something else. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARK).touch()
    both = [linux(folder), windows(folder)]
    chosen = [parts[name] for name in dict.fromkeys(typed.only or parts)]
    podman = podman_environment(typed.podman or folder / "podman")
    with engine_relay.serving(dict(os.environ) | podman, str(folder / "prefix")) as address:
        both[1].environment.update(address)
        failed = [p for p in chosen if not agrees(p, both[1:] if p is killed else both)]
    return not failed


if __name__ == "__main__":
    sys.exit(not main())
