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


class _LocatedError(UserError):
    """An error whose message starts with a place in an author's `file`."""

    file: Path


def checks_file(folder: Path, name: str) -> Path:
    """Return the path of a question's checks file, which need not exist."""
    return folder / "checks" / f"{name}.py"


def load_exercise(folder: Path, name: str) -> Exercise:
    """Import checks/NAME.py of an assignment's folder, and return its `exercise`."""
    file = checks_file(folder, name)
    if not file.is_file():
        raise UserError(f"The question {name} has no checks. Write {file}.")
    exercise = import_exercise(file)
    if not isinstance(exercise, Exercise):
        raise UserError(f"{file} must set `exercise` to a kind of question, such as a Function.")
    return exercise


def import_exercise(file: Path) -> object:
    """Import the file, and return what it sets `exercise` to, or None.

    The files of its folder form a package, so they can import each other.
    """
    package = f"checks_{sha256(bytes(file.parent)).hexdigest()[:12]}"
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(file.parent)]
    # Write no .pyc file: Python would go on using it after an edit within the same second.
    was_off, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with errors_located_in(file):
            return getattr(import_module(f"{package}.{file.stem}"), "exercise", None)
    finally:
        sys.dont_write_bytecode = was_off


@contextmanager
def errors_located_in(code: Path | Callable[..., object]) -> Iterator[None]:
    """Turn any error in the block into a `UserError` that starts with the author's file and line.

    That is the last line that ran in the folder of `code`, or else where `code` begins.
    """
    file = code if isinstance(code, Path) else Path(code.__code__.co_filename)
    line = None if isinstance(code, Path) else code.__code__.co_firstlineno
    try:
        yield
    except Exception as error:
        if isinstance(error, _LocatedError) and error.file.is_relative_to(file.parent):
            raise  # an inner block has located it
        raise _locate(error, file, line) from error


def _locate(error: Exception, file: Path, line: int | None) -> _LocatedError:
    """Return the error with its place and any advice. `file` and `line` are the default place."""
    is_ours = isinstance(error, UserError | BadQuestion)
    message = str(error) if is_ours else f"{type(error).__name__}: {error}"
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).parent == file.parent:
            file, line = Path(frame.filename), frame.lineno
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        file, line, message = Path(error.filename), error.lineno, f"SyntaxError: {error.msg}"
    # Only the text of Python's or NumPy's error tells that it was about a `claims.Returned`.
    if isinstance(error, AssertionError) or "'Returned'" in message:
        message += " `f(x)` is not a value yet: return a claim about it, or use `@measure`."
    if isinstance(error, ModuleNotFoundError):
        message += ". A helper beside this file is imported as `from ._helper import name`."
    place = f"{file}, line {line}" if line else str(file)
    located = _LocatedError(f"{place}: {message}")
    located.file = file
    return located
