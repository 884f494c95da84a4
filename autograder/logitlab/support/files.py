"""Read a folder's files, quote a path for a command, and write a file whole or not at all."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from logitlab.support.errors import UserError


def sorted_paths(files: Iterable[Path]) -> list[Path]:
    """Sort paths in the same way on every system. On Windows, `sorted` would ignore case."""
    return sorted(files, key=lambda file: file.parts)


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """Return the contents of all files below `folder`, except hidden files and caches.

    Each key is `prefix`, joined with the file's path from `folder`.
    """
    names = sorted_paths(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        (prefix / name).as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def quote_for_shell(path: Path | str) -> str:
    """Quote a path so that a user can paste it into a command as one word.

    On Windows, the result has to work in cmd, PowerShell and Git Bash.
    """
    word = str(path)
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.search(r"[$`]", word):  # PowerShell and bash would act on these between double quotes
        return "'" + word.replace("'", "''") + "'"
    return word if re.fullmatch(r"[\w./-]+", word) else f'"{word}"'


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, making its folder if need be. An equal file is left alone."""
    with explaining_failure(path):
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            _partial_path(path).unlink(missing_ok=True)
            return
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the block ends without an error."""
    target, partial = Path(os.path.realpath(path)), _partial_path(path)  # a link stays a link
    with explaining_failure(path):
        partial.unlink(missing_ok=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                if target.is_file():
                    shutil.copymode(target, partial)
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def explaining_failure(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Close it if another program has it open, "
            "check that its folder is writable and has room, and run the command again."
        ) from error


def _partial_path(path: Path) -> Path:
    """Return the temporary file that is written before it replaces `path`.

    Its name is fixed, so that the next run clears away what a killed one left.
    """
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.partial")
