"""Write a release into a folder, replacing only what an earlier release wrote there."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import DecodeError, Struct, json

from logitlab.errors import UserError
from logitlab.files import write_atomically

RECORD = ".logitlab-release.json"


class _Record(Struct):
    format: Literal[1]
    digests: dict[str, list[str]]  # each file's; also its last one's while it is being replaced


def write_release(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        _write(folder, files)
    except OSError as error:
        raise UserError(f"Cannot use {error.filename}: {error.strerror}.") from error


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    earlier = _recorded(folder)
    new = {name: [_digest(data)] for name, data in files.items()}
    ours = {name: sorted({*earlier.get(name, []), *new.get(name, [])}) for name in earlier | new}
    for name in files:
        if os.path.lexists(folder / name) and not _is_one_of(folder / name, ours[name]):
            raise _in_the_way(folder / name)
        for parent in Path(name).parents:
            if os.path.lexists(folder / parent) and not (folder / parent).is_dir():
                raise _in_the_way(folder / parent)
    _record(folder, ours)  # first, so that an interrupted release can be run again
    for name, data in files.items():
        write_atomically(folder / name, data)
    for name in earlier.keys() - files.keys():
        if _is_one_of(path := folder / name, ours[name]):
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
    _record(folder, new)


def _recorded(folder: Path) -> dict[str, list[str]]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        digests = json.decode(path.read_bytes(), type=_Record).digests
    except (DecodeError, UnicodeError) as error:
        raise _in_the_way(path) from error
    inside = folder.resolve()
    return {name: d for name, d in digests.items() if inside in (folder / name).resolve().parents}


def _record(folder: Path, digests: dict[str, list[str]]) -> None:
    write_atomically(folder / RECORD, json.encode(_Record(1, digests), order="sorted"))


def _is_one_of(path: Path, digests: list[str]) -> bool:
    return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in digests


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _in_the_way(path: Path) -> UserError:
    return UserError(
        f"{path} is in the way: `release` did not write it, or it was changed since. "
        "Move it, or choose another folder with --out. Nothing was written."
    )
