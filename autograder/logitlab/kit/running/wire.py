"""The messages between judge and child. Nothing that the child sends is trusted."""

from collections.abc import Callable, Iterable

from msgspec import DecodeError, Struct, msgpack

from ..calling import Variation
from ..statements import Code
from ..values import Items, Record, Value

MAX_REPLY_BYTES = 8_000_000
MAX_NESTING = 10
HEADER_BYTES = 4


class SetUp(Struct, tag=True):
    """The first request, and the only one without a reply."""

    forbidden: list[str]  # by any exercise
    replacements: dict[str, list[str]]  # right prerequisites, for follow-through credit
    modules: list[str]  # that may be imported


class Execute(Struct, tag=True):
    code: Code
    seconds: float
    cell: int  # counted as Run All counts it
    starts_cell: bool
    ends_cell: bool


class Batch(Struct, tag=True):
    name: str
    calls: list[bytes]
    forbidden: list[str]
    seconds: float
    drawing_seconds: float
    variation: Variation = Variation()


class Reply(Struct):
    outputs: list[Value]
    seconds: float = 0.0  # of CPU time, apart from drawing
    checked: list[str] = []  # the questions that a statement passed to `grader.check`
    is_drawing: bool = False  # no reply yet, but a request for the time that drawing is allowed
    steps: int = 0  # where the variation had them counted


class BadReply(Exception):
    """The child died, or sent something that it was not asked for."""


_REPLIES = msgpack.Decoder(Reply)


def frame(message: SetUp | Execute | Batch | Reply) -> bytes:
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
