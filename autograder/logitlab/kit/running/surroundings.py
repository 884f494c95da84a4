"""What a notebook finds around it in a child: no screen or keyboard, few libraries, one folder."""

import builtins
import io
import os
import random
import sys
import tempfile
from pathlib import PureWindowsPath
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..calling.caller import Discard
from ..environment.libraries import is_importable
from ..kernel.display import Feedback
from . import limits_met
from .shell import close_figures


class QuietGrader:
    """Stands in for the handout's `grader`, and notes which checks are asked for."""

    def __init__(self) -> None:
        self.checked: list[str] = []

    def check(self, name: object = "", *_: object, **__: object) -> Feedback:
        """Note the question's name for the judge, and return a pass without checking anything."""
        self.checked.append(str(getattr(name, "__name__", name))[:100])
        return Feedback("passed", str(name), "")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: None


def install(grader: QuietGrader, modules: list[str], *, is_strict: bool) -> None:
    """Set up this child for a notebook's code. Its working folder must be the scratch folder."""
    folder = os.getcwd()
    sys.path += [folder, ""]  # last, so that a file named numpy.py hides nothing
    sys.dont_write_bytecode = True
    tempfile.tempdir = folder
    _replace_screen_and_keyboard()
    _limit_imports(folder, grader, modules)
    if not is_strict:
        _redirect_foreign_paths(folder)
    _fix_randomness()
    limits_met.watch(folder)
    vars(builtins)["grader"] = grader


def _replace_screen_and_keyboard() -> None:
    """Discard all output, give empty input, and make `os.system` and the debugger do nothing."""
    real_print = builtins.print

    def quiet_print(*values: object, file: Any = None, **options: Any) -> None:
        # Formatting arrays that nobody will see would use up the student's time.
        if not isinstance(file or sys.stdout, Discard):
            real_print(*values, file=file, **options)

    sys.stdout = sys.stderr = Discard()
    sys.stdin = io.StringIO()
    vars(builtins).update(print=quiet_print, exit=sys.exit, quit=sys.exit)
    sys.breakpointhook = lambda *_, **__: None
    vars(os)["system"] = lambda command: 0
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot)["show"] = lambda *_, **__: close_figures()


def _limit_imports(folder: str, grader: QuietGrader, modules: list[str]) -> None:
    """Let student code import only the standard library, `modules` and its own files.

    Importing labkit, the tutor or otter gives a stand-in whose classes all make `grader`.
    """
    real_import = builtins.__import__
    makers = dict.fromkeys(["Grader", "Tutor", "Notebook"], lambda *_, **__: grader)
    grader_package = SimpleNamespace(**makers, notebook=SimpleNamespace(**makers))

    def limited_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        importer = sys._getframe(1).f_globals
        is_notebook = importer.get("__name__") == "__main__"
        is_students = is_notebook or str(importer.get("__file__")).startswith(folder)
        if is_students and not level:
            if name in ("labkit", "labkit.notebook", "logitlab.study.notebook", "otter"):
                return grader_package
            if not is_importable(name, modules, (folder,)):
                raise ModuleNotFoundError(f"{name} is not available to the grader", name=name)
        return real_import(name, globals, locals, fromlist, level)

    vars(builtins)["__import__"] = limited_import


def _redirect_foreign_paths(folder: str) -> None:
    """Make a path on Colab or on a laptop lead to the file of that name in the scratch folder."""
    real_open = builtins.open

    def open_nearby(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        try:
            return real_open(file, mode, *arguments, **options)
        except (FileNotFoundError, PermissionError):
            name = PureWindowsPath(str(file)).name
            nearby = [os.path.join(folder, name), os.path.join(folder, "data", name)]
            is_writing = set(mode) & set("wax")
            found = nearby[0] if is_writing else next(filter(os.path.isfile, nearby), "")
            if not found:
                raise
            return real_open(found, mode, *arguments, **options)

    vars(builtins)["open"] = vars(io)["open"] = open_nearby


def _fix_randomness() -> None:
    """Seed even the unseeded generators, so that a regrade gives the same score and message."""
    seeds, real_seed = random.Random(0), random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(generator, seeds.getrandbits(64) if a is None else a, version)

    random.seed(0)
    type.__setattr__(random.Random, "seed", seed)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = seeds.getrandbits
