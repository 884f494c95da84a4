"""Install logitlab and its handouts as users would, on the oldest and the newest Python.

    python scripts/installing.py FOLDER [--only PART]... [--python oldest|newest]

The parts are resolve, uv, pip, colab, demo and verify. The Pythons and environments are kept in
FOLDER, and reused by the next run. Needs the package registries and micromamba, and for the parts
uv and pip, Chromium.
"""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import traceback
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright
from uv import find_uv_bin

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.handout.pythons import TRIED
from logitlab.demo.notebooks import fill_notebook, model_answers

ROOT = Path(__file__).resolve().parents[1]
UV = find_uv_bin()
PYTHONS = {"oldest": f"{TRIED[0]}.0", "newest": TRIED[-1]}
SYSTEMS = ("linux", "x86_64-apple-darwin", "aarch64-apple-darwin", "windows")
# As github.com/googlecolab/backend-info listed them in August 2026.
COLAB_PYTHON = "3.13"
COLAB = """
    ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jupyter_client==7.4.9 matplotlib==3.10.0
    nbformat==5.11.1 notebook==6.5.7 numpy==2.1.3 pandas==2.2.3 pip==24.1.2 pyzmq==26.2.1
    scipy==1.16.3 seaborn==0.13.2 statsmodels==0.14.6 tornado==6.5.7 tqdm==4.67.3 traitlets==5.7.1
"""
COLABS_MODULE = "class drive:\n    def mount(path): pass\n"
RUN_ALL = """\
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, timeout=900, startup_timeout=300)
nbformat.write(notebook, sys.argv[1])"""
# What `release` hands out, without the minutes that it spends on grading the model answers.
WRITE_HANDOUTS = """\
from pathlib import Path
from logitlab.assignment import bank, paths
from logitlab.support import files
from logitlab.build.handout.files import handout_files
for assignment in paths.assignments():
    for name, data in handout_files(bank.default_bank(assignment)).items():
        files.write_atomically(Path(assignment, name), data)"""
QUICK_PACKING = {
    "compression": zipfile.ZIP_DEFLATED,
    "compresslevel": 1,
    "strict_timestamps": False,
}
PATIENCE = 1200  # seconds, for Jupyter


def run(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """What the command prints. Raises if it fails."""
    words = [*map(str, command)]
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{shlex.join(words)}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout


def emptied(name: str) -> Path:
    """An empty folder for one step's files."""
    shutil.rmtree(folder := Path("work", name).absolute(), ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def python(version: str) -> Path:
    """An interpreter from conda-forge."""
    if not (program := Path(f"python-{version}/bin/python").absolute()).exists():
        run(
            "micromamba",
            "create",
            "-yp",
            program.parents[1],
            "-c",
            "conda-forge",
            f"python={version}",
        )
    return program


@cache
def logitlab(age: str) -> Path:
    """The command, with this clone's present code and the newest libraries for that Python."""
    environment = Path(f"logitlab-{age}").absolute()
    if not environment.exists():
        run(UV, "venv", "--python", python(PYTHONS[age]), environment)
    run(UV, "build", "--wheel", "--out-dir", built := emptied(f"wheel-{age}"), ROOT)
    options = ["--only-binary=:all:", "--upgrade", "--reinstall-package=logitlab"]
    run(UV, "pip", "install", "--python", environment, *options, *built.glob("*.whl"))
    return environment / "bin/logitlab"


@cache
def released(age: str) -> Path:
    """The zip of hw1 that students get."""
    run(logitlab(age), "release", "hw1", "--out", "out", cwd=(folder := emptied(f"release-{age}")))
    return folder / "out/hw1-student.zip"


def resolve(age: str) -> str:
    """Each handout resolves to wheels: by pip on each Python that it names, and by uv."""
    tried, named = set(), []
    run(logitlab(age).with_name("python"), "-c", WRITE_HANDOUTS, cwd=(top := emptied("resolve")))
    for assignment in paths.assignments():
        folder = top / assignment
        files = [(folder / n).read_text("utf-8") for n in ("requirements.txt", "pyproject.toml")]
        if (asked := "".join(files).replace(assignment, "")) in tried:
            continue
        tried.add(asked)
        first, last = re.findall(
            r"Python 3\.(\d+) to 3\.(\d+)", (folder / "README.md").read_text()
        )[0]
        named = [f"3.{minor}" for minor in range(int(first), int(last) + 1)]
        own = ["--python", python(PYTHONS[age])]
        run(UV, "lock", *own, cwd=folder)
        for system in (f"--python-platform={system}" for system in SYSTEMS):
            run(UV, "sync", "--frozen", "--dry-run", "--no-build", *own, system, cwd=folder)
            for version in named:
                options = ["--no-config", "--only-binary=:all:", f"--python-version={version}"]
                run(UV, "pip", "compile", *options, system, "requirements.txt", cwd=folder)
    count = len(paths.assignments())
    return f"{count} handouts ({len(tried)} distinct), {len(SYSTEMS)} systems, {', '.join(named)}"


def answered(age: str, name: str) -> Path:
    """A copy of hw1's handout with the model answers typed in."""
    with zipfile.ZipFile(released(age)) as archive:
        archive.extractall(top := emptied(name))
    folder = top / "hw1"
    notebook = folder / "hw1.ipynb"
    notebook.write_bytes(fill_notebook(notebook, model_answers(default_bank("hw1"))))
    return folder


@contextmanager
def jupyter(commands: list[str], folder: Path, programs: list[Path]) -> Iterator[str]:
    """Runs the commands, of which the last starts JupyterLab. Gives the notebook's address."""
    options = "--no-browser --allow-root --ip=127.0.0.1 --LabApp.extension_manager=readonly"
    options += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url="
    places = ("CONFIG", "DATA", "RUNTIME")
    environment = os.environ | {f"JUPYTER_{p}_DIR": str(folder.parent / p) for p in places}
    environment["PATH"] = os.pathsep.join([*(str(p.parent) for p in programs), os.defpath])
    environment.pop("VIRTUAL_ENV", None)
    script = "\n".join([*commands[:-1], f"exec {commands[-1]} {options}"])
    with (
        (log := folder.parent / "log").open("w") as output,
        subprocess.Popen(
            ["bash", "-ec", script], cwd=folder, env=environment, stdout=output, stderr=output
        ) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(folder.parent.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()  # noqa: PT018
                time.sleep(1)
            info = json.loads(next(folder.parent.glob("RUNTIME/jpserver-*.json")).read_bytes())
            yield f"{info['url']}lab/tree/hw1.ipynb?token={info['token']}"
        finally:
            server.terminate()


def as_a_student(age: str, tool: str, programs: list[Path]) -> tuple[str, str]:
    """Follows the handout's README, runs all cells, and hands in both the export and the folder.

    Returns what the first code cell said, and what was graded.
    """
    folder = answered(age, f"{tool}-{age}")
    by_uv, *by_pip = re.findall(r"(?m)^    (.+)", (folder / "README.md").read_text("utf-8"))
    with (
        jupyter([by_uv] if tool == "uv" else by_pip, folder, programs) as address,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
        deadline = time.monotonic() + PATIENCE
        while not list(folder.glob("hw1_*.zip")):
            assert time.monotonic() < deadline, "The last cell made no zip."
            page.wait_for_timeout(1000)
        page.get_by_role("link", name=re.compile(r"hw1_.*\.zip")).wait_for(state="attached")
    [export] = folder.glob("hw1_*.zip")
    said = printed_by(folder / "hw1.ipynb")
    assert "✓ sigmoid" in "".join(said), said
    with zipfile.ZipFile(whole := folder.with_suffix(".zip"), "w", **QUICK_PACKING) as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder.parent))
    size = f"{len(archive.namelist()):,} entries, {whole.stat().st_size // 10**6} MB"
    expect_full_marks(age, [export, whole], folder.parent)
    return said[0].strip(), f"full marks for the export, and for the folder's zip ({size})"


def printed_by(notebook: Path) -> list[str]:
    """The saved text under each code cell."""
    cells = [cell for cell in nbformat.read(notebook, 4).cells if cell.cell_type == "code"]
    return [
        "".join(out.get("text") or out.get("data", {}).get("text/plain", "") for out in c.outputs)
        for c in cells
    ]


def expect_full_marks(age: str, uploads: list[Path], folder: Path) -> None:
    """Grades them in a download from Canvas."""
    with zipfile.ZipFile(folder / "canvas.zip", "w", **QUICK_PACKING) as to:
        for number, upload in enumerate(uploads, start=1):
            to.write(upload, f"student00{number}_{number}_10{number}_{upload.name}")
    said = run(logitlab(age), "grade", "hw1", "canvas.zip", "--out", "graded", cwd=folder)
    assert "Needs a human" not in said, said
    bank = default_bank("hw1")
    with (folder / "graded/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = [[float(row[name]) for name in bank.automatic()] for row in csv.DictReader(file)]
    assert scores == [[bank.points[name] for name in bank.automatic()]] * len(uploads), scores


def other_python(age: str) -> Path:
    """The one at the other end of the range."""
    return python(PYTHONS["oldest" if age == "newest" else "newest"])


def uv(age: str) -> str:
    """uv picks the grader's Python, though another comes first, and the grader's libraries."""
    note, graded = as_a_student(age, "uv", [other_python(age), python(PYTHONS[age]), Path(UV)])
    assert note == "", note
    return graded


def pip(age: str) -> str:
    """pip installs the handout on the Python that is furthest from the grader's."""
    note, graded = as_a_student(age, "pip", [other_python(age)])
    assert "uv run jupyter lab" in note, note
    return graded


def colab(age: str) -> str:
    """Among Colab's versions, the first cell's steps replace nothing, and the checks work."""
    folder = answered(age, f"colab-{age}")
    run(UV, "venv", "--python", python(COLAB_PYTHON), environment := folder.parent / "env")
    run(UV, "pip", "install", "--python", environment, *COLAB.split())
    (google := environment / f"lib/python{COLAB_PYTHON}/site-packages/google").mkdir()
    (google / "colab.py").write_text(COLABS_MODULE, "utf-8")
    notebook = nbformat.read(folder / "hw1.ipynb", 4)
    steps = notebook.cells[0].source.split("```")[1].replace("/tmp/", f"{folder.parent}/")
    steps = steps.replace("/content/drive/MyDrive", str(folder.parent))
    notebook.cells.insert(1, nbformat.v4.new_code_cell(steps.strip()))
    nbformat.write(notebook, folder / "hw1.ipynb")
    before = set(run(UV, "pip", "freeze", "--python", environment).split())
    variables = os.environ | {"PATH": f"{environment / 'bin'}{os.pathsep}{os.defpath}"}
    run("python", "-c", RUN_ALL, folder / "hw1.ipynb", cwd=folder.parent, env=variables)
    after = set(run(UV, "pip", "freeze", "--python", environment).split())
    assert before <= after, before - after
    _, note, *said, export = printed_by(folder / "hw1.ipynb")
    assert "On Colab, leave them" in note, note
    assert "✓ sigmoid" in "".join(said), said
    assert "Download .ipynb" in export, export
    expect_full_marks(age, [folder / "hw1.ipynb"], folder.parent)
    return f"added only {', '.join(after - before)}; full marks"


def demo(age: str) -> str:
    """The README's first command."""
    assert "27 filled" in run(logitlab(age), "demo", cwd=emptied("demo"))
    return "27 grades filled in"


def verify(age: str) -> str:
    """The proof of the course."""
    said = run(logitlab(age), "verify", "--strict", cwd=emptied("verify"))
    return f"{said.count('✓')} assignments"


def main() -> None:
    """Runs each part with logitlab on each Python, and exits with the number that failed."""
    parts = {part.__name__: part for part in (resolve, uv, pip, colab, demo, verify)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--python", action="append", choices=PYTHONS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(options.folder)
    failed = 0
    for name in options.only or parts:
        for age in options.python or PYTHONS:
            title = f"{name}, with logitlab on {run(python(PYTHONS[age]), '-V').strip()}"
            try:
                print(f"✓ {title}: {parts[name](age)}", flush=True)
            except Exception:
                failed += 1
                print(f"✗ {title}\n{traceback.format_exc()}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
