"""Read a folder's files, name one in a command, and write one whole or not at all."""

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


def in_order(files: Iterable[Path]) -> list[Path]:
    """The same order on every system. On Windows, `sorted` would disregard letter case."""
    return sorted(files, key=lambda file: file.parts)


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """By their paths from `folder`, after `prefix`. Hidden files and caches are left out."""
    names = in_order(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        (prefix / name).as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def quoted(path: Path | str) -> str:
    """As one word of a command. On Windows, that is typed in cmd, PowerShell or Git Bash."""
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
            _partial(path).unlink(missing_ok=True)
            return
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once the block has ended well."""
    target, partial = Path(os.path.realpath(path)), _partial(path)  # a link stays a link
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


def _partial(path: Path) -> Path:
    """A fixed name, so that the next run clears away what a killed one left."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.partial")
