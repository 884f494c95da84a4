"""An instructor's folder with an assignment of their own, and commands run inside it."""

import io
import json
import shutil
import sys
from contextlib import chdir, redirect_stdout

import typer

from commands import grades, write_class
from logitlab.cli import app
from logitlab.support.errors import UserError

COMMAND = typer.main.get_command(app)
RIGHT = {
    "spread": "def spread(values):\n    return max(values) - min(values)",
    "weekly_spread": "weekly_spread = spread(temperatures)",
}
QUESTION = """
# %% [raw]
# # BEGIN QUESTION
# name: {name}

# %% [markdown]
# {text}

# %% [raw]
# # BEGIN SOLUTION

# %%{kind}
{solution}

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION
"""


class OwnCourse:
    """Commands run in this process, which saves importing otter and Hypothesis for each."""

    def __init__(self, root, name="lab"):
        self.root, self.name, self.folder = root, name, root / "solutions" / name

    def run(self, *arguments, fails=False):
        for module in [name for name in sys.modules if name.startswith("checks_")]:
            del sys.modules[module]  # as a new process would have it
        printed = io.StringIO()
        with chdir(self.root), redirect_stdout(printed):
            try:
                status = COMMAND.main(list(map(str, arguments)), standalone_mode=False)
            except UserError as error:
                print(status := error)
        assert bool(status) == fails, printed.getvalue()
        return printed.getvalue()

    def copy_to(self, root):
        return OwnCourse(shutil.copytree(self.root, root), self.name)

    def write(self, file, text):
        (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / file).write_text(text, "utf-8")

    def edit(self, file, old, new):
        text = (self.folder / file).read_text("utf-8")
        assert old in text
        self.write(file, text.replace(old, new))

    def append(self, text):
        self.write("lesson.py", (self.folder / "lesson.py").read_text("utf-8") + text)

    def add_question(self, name, text, solution, checks, kind=""):
        text = text.replace("\n", "\n# ")
        self.append(QUESTION.format(name=name, text=text, solution=solution, kind=kind))
        self.write(f"checks/{name}.py", f"from logitlab.authoring import *\n{checks}\n")

    def configure(self, text):
        (self.root / "course.toml").write_text(text, "utf-8")

    def release(self, out="release"):
        return self.run("release", self.name, "--out", out)

    def handout(self, release="release"):
        return (self.root / release / "student" / f"{self.name}.ipynb").read_text("utf-8")

    def work(self, release="release", **answers):
        """The handout, with each answer typed in place of the stub that names it."""
        notebook = json.loads(self.handout(release))
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            for name, answer in (RIGHT | answers).items():
                if "..." in source and source.startswith((f"def {name}(", f"{name} = ")):
                    cell["source"] = answer
        return json.dumps(notebook).encode()

    def grade(self, *options, **work):
        source = [write_class(self.root / "class", work)] if work else []
        self.said = self.run("grade", self.name, *source, "--out", "out", "--jobs", 1, *options)
        return grades(self.root / "out")

    def feedback(self, student):
        return (self.root / "out/students" / student / "results.json").read_text("utf-8")
