"""The public part of an assignment, and the text form that it and a bank are stored in."""

import base64
import json
import zlib
from typing import Any, TypeVar

from msgspec import Struct, convert, msgpack, to_builtins

from .environment.libraries import Libraries
from .kinds import AnyAutomatic

FILE_NAME = "public.cases"
_PACKED = "zlib msgpack"
_BULKY = ("public", "hidden", "picture")

Stored = TypeVar("Stored")


class PublicCases(Struct, frozen=True):
    assignment: str
    questions: dict[str, AnyAutomatic]  # in the lesson's order
    written: list[str]
    handout_code: list[str]  # the statements that every student is given
    data_files: list[str]
    libraries: Libraries
    time_factor: float
    versions: dict[str, str]  # the grader's, where a release has fixed them


def to_text(stored: Struct) -> bytes:
    """JSON with each list of cases packed into one line, so that git can merge two edits."""
    packed = _packed(to_builtins(stored, builtin_types=[bytes]))
    return json.dumps(packed, indent=1, ensure_ascii=False).encode() + b"\n"


def from_text(text: bytes, kind: type[Stored]) -> Stored:
    return convert(json.loads(text, object_hook=_unpacked), kind)


def _packed(value: Any, key: str = "") -> Any:
    if key in _BULKY and value:
        return {_PACKED: base64.b64encode(zlib.compress(msgpack.encode(value), 9)).decode()}
    if isinstance(value, dict):
        return {name: _packed(part, name) for name, part in value.items()}
    return list(map(_packed, value)) if isinstance(value, list | tuple) else value


def _unpacked(value: dict[str, Any]) -> Any:
    if _PACKED in value:
        return msgpack.decode(zlib.decompress(base64.b64decode(value[_PACKED])))
    return value
