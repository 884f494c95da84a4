"""The messages between judge and child. Nothing that the child sends is trusted."""

from collections.abc import Callable, Iterable

from msgspec import DecodeError, Struct, msgpack

from logitlab.kit.values import Items, Record, Value
from logitlab.submission import Code

MAX_REPLY_BYTES = 8_000_000
MAX_NESTING = 10
HEADER_BYTES = 4


class Load(Struct, tag=True):
    """Run these statements. The child replies after each, so the judge knows which one hung."""

    statements: list[Code]
    functions: list[str]
    forbidden: list[str]
    replacements: dict[str, list[str]]  # right prerequisites, for follow-through credit
    seconds: float


class Batch(Struct, tag=True):
    name: str
    calls: list[bytes]


class Reply(Struct):
    outputs: list[Value]
    seconds: float = 0.0  # inside the student's code; only benchmarks read it


class BadReply(Exception):
    """The child died, or sent something that it was not asked for."""


_REPLIES = msgpack.Decoder(Reply)


def frame(message: Load | Batch | Reply) -> bytes:
    body = msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def read_reply(read: Callable[[int], bytes]) -> Reply:
    size = int.from_bytes(read(HEADER_BYTES))
    if size > MAX_REPLY_BYTES:
        raise BadReply
    try:
        reply = _REPLIES.decode(read(size))
    except (DecodeError, RecursionError, UnicodeError) as error:
        raise BadReply from error
    level = reply.outputs
    for _ in range(MAX_NESTING):
        level = [inner for value in level for inner in _children(value)]
    if level:
        raise BadReply
    return reply


def _children(value: Value) -> Iterable[Value]:
    if type(value) is Items:
        return value.items
    return value.fields.values() if type(value) is Record else ()
