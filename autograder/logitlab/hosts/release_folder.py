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

_RECORD_OF = ".logitlab-{}.json"
RECORD = _RECORD_OF.format("release")


class _Record(Struct):
    format: Literal[1]
    digests: dict[str, list[str]]  # each file's; also its last one's while it is being replaced


def write_release(folder: Path, files: Mapping[str, bytes], command: str = "release") -> None:
    """Each `command` keeps its own list, so none takes away another's files."""
    try:
        _write(folder, files, command)
    except OSError as error:
        raise UserError(f"Cannot use {error.filename}: {error.strerror}.") from error


def _write(folder: Path, files: Mapping[str, bytes], command: str) -> None:
    record = folder / _RECORD_OF.format(command)
    earlier = _recorded(record, command)
    new = {name: [_digest(data)] for name, data in files.items()}
    ours = {name: sorted({*earlier.get(name, []), *new.get(name, [])}) for name in earlier | new}
    for name in files:
        if os.path.lexists(folder / name) and not _is_one_of(folder / name, ours[name]):
            raise _in_the_way(folder / name, command)
        for parent in Path(name).parents:
            if os.path.lexists(folder / parent) and not (folder / parent).is_dir():
                raise _in_the_way(folder / parent, command)
    _record(record, ours)  # first, so that an interrupted release can be run again
    for name, data in files.items():
        write_atomically(folder / name, data)
    for name in earlier.keys() - files.keys():
        if _is_one_of(path := folder / name, ours[name]):
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
    _record(record, new)


def _recorded(path: Path, command: str) -> dict[str, list[str]]:
    folder = path.parent
    if not path.exists():
        return {}
    try:
        digests = json.decode(path.read_bytes(), type=_Record).digests
    except (DecodeError, UnicodeError) as error:
        raise _in_the_way(path, command) from error
    inside = folder.resolve()
    return {name: d for name, d in digests.items() if inside in (folder / name).resolve().parents}


def _record(path: Path, digests: dict[str, list[str]]) -> None:
    write_atomically(path, json.encode(_Record(1, digests), order="sorted"))


def _is_one_of(path: Path, digests: list[str]) -> bool:
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _in_the_way(path: Path, command: str) -> UserError:
    return UserError(
        f"{path} is in the way: `{command}` did not write it, or it was changed since. "
        "Move it, or choose another folder with --out. Nothing was written."
    )
