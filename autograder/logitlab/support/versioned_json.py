"""Read a JSON file that says which version of its format it has."""

from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from logitlab.support.errors import UserError

Stored = TypeVar("Stored")


class _Versioned(Struct):
    format: int


def format_of(path: Path, if_damaged: str) -> int:
    """Return the version of the file's format. `if_damaged` is as for `read_stored`."""
    return _decode(path, path.read_bytes(), _Versioned, if_damaged).format


def read_stored(path: Path, kind: type[Stored], latest: int, if_damaged: str) -> Stored:
    """Read the file as a `kind`. Refuse it if it is damaged, or its format is after `latest`.

    `if_damaged` is the sentence that tells the user what to do about a damaged file.
    """
    data = path.read_bytes()
    if (version := _decode(path, data, _Versioned, if_damaged).format) > latest:
        raise UserError(f"{path} has format {version}. Upgrade logitlab, which reads {latest}.")
    return _decode(path, data, kind, if_damaged)


def _decode(path: Path, data: bytes, kind: type[Stored], if_damaged: str) -> Stored:
    try:
        return json.decode(data, type=kind)
    except (DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is damaged ({error}). {if_damaged}") from error
