"""Write a command's files into a folder, replacing only what that command wrote there before."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import DecodeError, Struct, json

from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

_FILE_LIST_NAME = ".logitlab-{}.json"  # filled with the command's name


class _FileList(Struct):
    """The files that a command wrote into a folder. It is stored in that folder."""

    format: Literal[1]
    digests: dict[str, list[str]]  # by path. A file that is being replaced has the old and the new


def write_release(folder: Path, files: Mapping[str, bytes], command: str = "release") -> None:
    """Write the files into `folder`, and delete the others that `command` wrote there before.

    A file that the command did not write, or that was changed since, is never touched: if one is in
    the way, this raises `UserError` and writes nothing. Each `command` keeps its own list of files,
    so none takes away another's.
    """
    try:
        _write(folder, files, command)
    except OSError as error:
        raise UserError(f"Cannot use {error.filename}: {error.strerror}.") from error


def _write(folder: Path, files: Mapping[str, bytes], command: str) -> None:
    file_list = folder / _FILE_LIST_NAME.format(command)
    earlier = _read_file_list(file_list, command)
    new = {name: [_digest(data)] for name, data in files.items()}
    ours = {name: sorted({*earlier.get(name, []), *new.get(name, [])}) for name in earlier | new}
    for name in files:
        _require_free_to_write(folder, name, ours[name], command)
    _write_file_list(file_list, ours)  # first, so that an interrupted release can be run again
    for name, data in files.items():
        write_atomically(folder / name, data)
    for name in earlier.keys() - files.keys():
        path = folder / name
        if _has_one_of_digests(path, ours[name]):
            path.unlink()
            with suppress(OSError):  # the folder goes only if it is empty
                path.parent.rmdir()
    _write_file_list(file_list, new)


def _require_free_to_write(folder: Path, name: str, our_digests: list[str], command: str) -> None:
    """Raise `UserError` if a file that is not ours has this path, or that of a folder above it."""
    if os.path.lexists(folder / name) and not _has_one_of_digests(folder / name, our_digests):
        raise _in_the_way_error(folder / name, command)
    for parent in Path(name).parents:
        if os.path.lexists(folder / parent) and not (folder / parent).is_dir():
            raise _in_the_way_error(folder / parent, command)


def _read_file_list(path: Path, command: str) -> dict[str, list[str]]:
    """Return the listed digests by path, without any path that leads out of the list's folder."""
    folder = path.parent
    if not path.exists():
        return {}
    try:
        digests = json.decode(path.read_bytes(), type=_FileList).digests
    except (DecodeError, UnicodeError) as error:
        raise _in_the_way_error(path, command) from error
    inside = folder.resolve()
    return {name: d for name, d in digests.items() if inside in (folder / name).resolve().parents}


def _write_file_list(path: Path, digests: dict[str, list[str]]) -> None:
    write_atomically(path, json.encode(_FileList(1, digests), order="sorted"))


def _has_one_of_digests(path: Path, digests: list[str]) -> bool:
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _in_the_way_error(path: Path, command: str) -> UserError:
    return UserError(
        f"{path} is in the way: `{command}` did not write it, or it was changed since. "
        "Move it, or choose another folder with --out. Nothing was written."
    )
