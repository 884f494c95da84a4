"""Import an assignment's checks, and report a mistake in them with its file and line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

from logitlab.kit.kinds.base import BadQuestion, Exercise
from logitlab.support.errors import UserError


def checks_file(folder: Path, name: str) -> Path:
    """Where a question's checks are, if it has any."""
    return folder / "checks" / f"{name}.py"


def load_exercise(folder: Path, name: str) -> Exercise:
    """The `exercise` of checks/NAME.py."""
    file = checks_file(folder, name)
    if not file.is_file():
        raise UserError(f"The question {name} has no checks. Write {file}.")
    exercise = import_exercise(file)
    if not isinstance(exercise, Exercise):
        kinds = "Function, Value, Number, Personal, Choice or Written"
        raise UserError(f"{file} must set `exercise` to a {kinds}.")
    return exercise


def import_exercise(file: Path) -> object:
    """What the file sets `exercise` to, or None. The files of its folder form a package."""
    package = f"checks_{sha256(bytes(file.parent)).hexdigest()[:12]}"
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(file.parent)]
    # Python would take its compiled copy for current after an edit within the same second.
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with errors_located_in(file):
            return getattr(import_module(f"{package}.{file.stem}"), "exercise", None)
    finally:
        sys.dont_write_bytecode = was_off


@contextmanager
def errors_located_in(code: Path | Callable[..., object]) -> Iterator[None]:
    """Turns any error into a `UserError` that starts with a file and a line of the author's.

    That is the last line that ran in the folder of `code`, or else where `code` begins.
    """
    file = code if isinstance(code, Path) else Path(code.__code__.co_filename)
    line = None if isinstance(code, Path) else code.__code__.co_firstlineno
    try:
        yield
    except Exception as error:
        if str(error).startswith(str(file.parent)):  # an inner block has located it
            raise
        is_ours = isinstance(error, UserError | BadQuestion)
        message = str(error) if is_ours else f"{type(error).__name__}: {error}"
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
