import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
import pytest

from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import solved_document

COURSE_TOML = """\
timezone = "America/Chicago"
[late]
percent_per_day = 10
[assignments.hw1]
due = 2027-01-15 23:59:59
[assignments.hw1.points]
sigmoid = 7
[assignments.hw1.overrides]
"student-018@example.edu" = { logit = 0.5, likelihood_in_words = 3, total = 1 }
"""


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """An instructor's folder with course.toml, after `logitlab release hw1 --out release`."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "course.toml").write_text(COURSE_TOML, "utf-8")
    command = [sys.executable, "-m", "logitlab", "release", "hw1", "--out", "release"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    (folder / "printed.txt").write_bytes(printed)
    return folder


@pytest.fixture(scope="session")
def notebook():
    """The text of a solved hw1, with these answers in place of the model's."""

    def text(**answers):
        cells = [
            nbformat.v4.new_code_cell(
                "import numpy as np" if "plt.style" in code.source else code.source  # loads sooner
            )
            for code in solved_document(default_bank("hw1"), answers).code
        ]
        return nbformat.writes(nbformat.v4.new_notebook(cells=cells))

    return text


@pytest.fixture(scope="session")
def spy():
    """An answer to `sigmoid` whose public message lists the files that it could read."""

    def source(files):
        return f"""\
def sigmoid(z):
    import os
    readable = []
    for file in {[str(file) for file in files]!r}:
        try:
            open(file, "rb").close()
            readable.append(os.path.basename(file))
        except PermissionError:
            pass
    raise ValueError(f"user {{os.getuid()}} read {{readable}}.")"""

    return source


class Container:
    """Gradescope's layout in another folder, with this Python in place of that of setup.sh."""

    def __init__(self, root, archive):
        self.root = root
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(root / "source")
        (root / "submission").mkdir()

    def hand_in(self, text, **metadata):
        (self.root / "submission" / "hw1.ipynb").write_text(text, "utf-8")
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), "utf-8")

    def run(self, python=sys.executable, launcher=()):
        script = (self.root / "source" / "run_autograder").read_text("utf-8")
        script = script.replace("/autograder", str(self.root))
        entry = self.root / "run_autograder"
        entry.write_text(script.replace("/opt/logitlab/bin/python", str(python)), "utf-8")
        entry.chmod(0o755)
        done = subprocess.run([*launcher, entry], cwd="/", stdout=subprocess.PIPE, check=False)
        self.printed = done.stdout.decode()
        return self.results()

    def results(self):
        return json.loads((self.root / "results" / "results.json").read_bytes())


@pytest.fixture
def container(course):
    if sys.platform != "linux":
        pytest.skip("only Linux can confine student code")
    outside = Path(tempfile.mkdtemp())  # pytest's own folders are closed to other users
    outside.chmod(0o755)
    yield Container(outside / "root", course / "release" / "autograder.zip")
    shutil.rmtree(outside)
