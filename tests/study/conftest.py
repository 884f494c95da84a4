import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.study.checking import Checker
from logitlab.study.lessons import add_lessons, lesson_text
from logitlab.study.progress import read_progress
from logitlab.study.workspace import Workspace


class Learner:
    """Works in a workspace of notebooks, through the real command line."""

    wrong_sign = "def sigmoid(z):\n    return 1 / (1 + np.exp(z))"
    through_sigmoid = """def log_likelihood(beta, X, y):
    z = np.where(y == 1, 1, -1) * (X @ beta)
    return np.sum(np.minimum(z, 0) + np.log(sigmoid(np.abs(z))))"""

    def __init__(self, root, script):
        self.root, self._script = root, script
        self.notebook, self.script = root / "hw1/hw1.ipynb", root / "hw1/hw1.py"
        self.model = {
            q.name: q.model_answer for q in default_bank("hw1").questions if q.is_automatic
        }
        self.command = [sys.executable, "-m", "logitlab"]
        self.environment = os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
        self.environment.pop("FORCE_COLOR", None)

    def run(self, *arguments, cwd=None, command=None):
        done = subprocess.run(
            [*(command or self.command), *map(str, arguments)],
            cwd=cwd or self.root,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def start_python_with(self, code):
        """Python runs `code` first in every process, the children included."""
        (folder := self.root.parent / "stand-in").mkdir()
        (folder / "sitecustomize.py").write_text(code, encoding="utf-8")
        path = [str(folder), *filter(None, [self.environment.get("PYTHONPATH")])]
        self.environment["PYTHONPATH"] = os.pathsep.join(path)

    def notebook_with(self, **answers):
        notebook = json.loads(lesson_text("hw1", ".ipynb"))
        for cell in notebook["cells"]:
            stub = re.match(r"(?:def )?(\w+)[( ]", "".join(cell["source"]))
            if cell["cell_type"] == "code" and stub and stub[1] in answers:
                cell["source"] = answers[stub[1]]
            elif "plt.style.use" in "".join(cell["source"]):
                cell["source"] = "import numpy as np"  # the rest takes seconds to load
        return json.dumps(notebook)

    def save_notebook(self, **answers):
        self.notebook.write_text(self.notebook_with(**answers), encoding="utf-8")

    def save_script(self, **answers):
        text = self._script
        for name, answer in answers.items():
            stub = re.search(rf"(?ms)^(def {name}\(.*?^    |{name} = )\.\.\.$", text)
            text = text[: stub.start()] + answer + text[stub.end() :]
        self.script.write_text(text, encoding="utf-8")


@pytest.fixture(scope="session")
def untouched_script():
    return lesson_text("hw1", ".py")


@pytest.fixture(scope="session")
def untouched_workspace(tmp_path_factory):
    """The lessons other than hw1 have been checked once, which takes seconds, and is remembered."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    add_lessons(workspace, ".ipynb")
    with Checker() as checker:
        read_progress(workspace, checker)
    (workspace.results / "hw1.ipynb.result").unlink()
    return workspace.root


@pytest.fixture
def learner(tmp_path, untouched_workspace, untouched_script):
    return Learner(shutil.copytree(untouched_workspace, tmp_path / "my coürse"), untouched_script)
