"""Import an assignment's checks, and report a mistake in them with its file and line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

from logitlab.authoring.exercises import Exercise
from logitlab.errors import UserError


def load_exercise(folder: Path, name: str) -> Exercise:
    """The `exercise` of checks/NAME.py. The files of one `checks` folder form a package."""
    file = folder / "checks" / f"{name}.py"
    if not file.is_file():
        raise UserError(f"The question {name} has no checks. Write {file}.")
    package = f"checks_{sha256(bytes(folder)).hexdigest()[:12]}"
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(file.parent)]
    # Python would take its compiled copy for current after an edit within the same second.
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with blaming(file):
            exercise = getattr(import_module(f"{package}.{name}"), "exercise", None)
    finally:
        sys.dont_write_bytecode = usual
    if not isinstance(exercise, Exercise):
        kinds = "Function, Number, Personal, Choice or Written"
        raise UserError(f"{file} must set `exercise` to a {kinds}.")
    return exercise


@contextmanager
def blaming(suspect: Path | Callable[..., object]) -> Iterator[None]:
    """Names the last line that ran in the suspect's folder, or else the file or function itself."""
    file = suspect if isinstance(suspect, Path) else Path(suspect.__code__.co_filename)
    line = None if isinstance(suspect, Path) else suspect.__code__.co_firstlineno
    try:
        yield
    except Exception as error:
        if str(error).startswith(str(file.parent)):  # it has its place already
            raise
        message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).parent == file.parent:
                file, line = Path(frame.filename), frame.lineno
        if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
            file, line, message = Path(error.filename), error.lineno, f"SyntaxError: {error.msg}"
        if isinstance(error, AssertionError) or "'Returned'" in message:
            message += " `f(x)` is not a value yet: return a claim about it, or use `@measure`."
        if isinstance(error, ModuleNotFoundError):
            message += ". A helper beside this file is imported as `from ._helper import name`."
        raise UserError(f"{file}{f', line {line}' if line else ''}: {message}") from error
