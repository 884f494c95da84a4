"""The public part of an assignment, and the text form that it and a bank are stored in."""

import base64
import json
import zlib
from typing import Any, TypeVar

from msgspec import Struct, convert, msgpack, to_builtins

from .environment.libraries import Libraries
from .kinds import AnyAutomatic

FILE_NAME = "public.cases"
_PACKED = "zlib msgpack"  # the only key of a JSON object that holds a packed value
_BULKY = ("public", "hidden", "picture")  # the fields whose values are packed

Stored = TypeVar("Stored")


class PublicCases(Struct, frozen=True):
    """All that a handout knows of its assignment. It is stored in `labkit/public.cases`."""

    assignment: str
    questions: dict[str, AnyAutomatic]  # in the lesson's order
    written: list[str]  # the names of the written questions
    handout_code: list[str]  # the statements that every student is given
    data_files: list[str]  # their paths within the handout
    libraries: Libraries
    time_factor: float  # the time limits in `questions` are already multiplied by it
    versions: dict[str, str]  # the grader's, where a release has fixed them


def to_text(stored: Struct) -> bytes:
    """Encode as JSON, with each list of cases packed into one line so that git can merge edits."""
    packed = _pack_bulky_fields(to_builtins(stored, builtin_types=[bytes]))
    return json.dumps(packed, indent=1, ensure_ascii=False).encode() + b"\n"


def from_text(text: bytes, kind: type[Stored]) -> Stored:
    """Decode what `to_text` wrote, as a struct of the type `kind`."""
    return convert(json.loads(text, object_hook=_unpack), kind)


def _pack_bulky_fields(value: Any, key: str = "") -> Any:
    """Return the value with each bulky field compressed. `key` is the field that holds it."""
    if key in _BULKY and value:
        return {_PACKED: base64.b64encode(zlib.compress(msgpack.encode(value), 9)).decode()}
    if isinstance(value, dict):
        return {name: _pack_bulky_fields(part, name) for name, part in value.items()}
    return list(map(_pack_bulky_fields, value)) if isinstance(value, list | tuple) else value


def _unpack(value: dict[str, Any]) -> Any:
    """Return what a JSON object holds if it is packed, and otherwise the object itself."""
    if _PACKED in value:
        return msgpack.decode(zlib.decompress(base64.b64decode(value[_PACKED])))
    return value
