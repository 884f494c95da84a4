"""The messages between judge and child. Nothing that the child sends is trusted."""

from collections.abc import Callable, Iterable

from msgspec import DecodeError, Struct, msgpack

from ..calling.caller import Variation
from ..environment.lacks import Limit
from ..plain_data.values import Items, Record, Value
from ..source.statements import Code

MAX_REPLY_BYTES = 8_000_000
BYTES_PER_ENTRY = 40
MAX_NESTING = 10
HEADER_BYTES = 4


class SetUp(Struct, tag=True):
    """The first request, and the only one without a reply."""

    forbidden: list[str]  # by any exercise
    replacements: dict[str, list[str]]  # right prerequisites, for follow-through credit
    modules: list[str]  # that may be imported
    is_strict: bool = False


class Execute(Struct, tag=True):
    """Asks the child to run one statement."""

    code: Code
    seconds: float
    cell: int  # counted as Run All counts it
    starts_cell: bool
    ends_cell: bool


class Batch(Struct, tag=True):
    """Asks the child to call one function several times."""

    name: str
    calls: list[bytes]  # the encoded arguments of each
    forbidden: list[str]  # routines, each as "module:attribute"
    seconds: float  # of CPU time, for all the calls together
    drawing_seconds: float
    variation: Variation = Variation()
    # More batches, on what is left of the time. Each gets its own reply, until one is `Stopped`.
    following: list[list[bytes]] = []


class Read(Struct, tag=True):
    """Asks for a variable, with the labels of any table in it."""

    name: str
    max_entries: int
    seconds: float

    @property
    def max_reply_bytes(self) -> int:
        """Room for that many entries, if most are numbers or a few words."""
        return MAX_REPLY_BYTES + BYTES_PER_ENTRY * self.max_entries


class Reply(Struct):
    """The child's answer to an `Execute`, a `Batch` or a `Read`."""

    outputs: list[Value]
    seconds: float = 0.0  # of CPU time, apart from drawing and loading libraries
    checked: list[str] = []  # the questions that a statement passed to `grader.check`
    is_drawing: bool = False  # no reply yet, but a request for the time that drawing is allowed
    steps: int = 0  # where the variation had them counted
    limit: Limit | None = None  # that was met meanwhile, even if its error was caught


class BadReply(Exception):
    """The child died, or sent something that it was not asked for."""


_REPLIES, _VALUES = msgpack.Decoder(Reply), msgpack.Decoder(Value)


def frame(message: SetUp | Execute | Batch | Read | Reply) -> bytes:
    """Return a message as bytes to send: its length, and then its body."""
    body = msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def read_reply(read: Callable[[int], bytes], max_bytes: int = MAX_REPLY_BYTES) -> Reply:
    """Read one reply, or raise `BadReply` if it is malformed, too large or nested too deeply."""
    size = int.from_bytes(read(HEADER_BYTES))
    if size > max_bytes:
        raise BadReply
    try:
        reply = _REPLIES.decode(read(size))
    except (DecodeError, RecursionError, UnicodeError) as error:
        raise BadReply from error
    if _is_too_deep(reply.outputs):
        raise BadReply
    return reply


def read_value(packed: bytes) -> Value | None:
    """Return a value that a student's kernel packed, or None if it is malformed.

    It is no more trusted than a reply.
    """
    try:
        value: Value = _VALUES.decode(packed)
    except (DecodeError, RecursionError, UnicodeError):
        return None
    return None if _is_too_deep([value]) else value


def _is_too_deep(level: list[Value]) -> bool:
    for _ in range(MAX_NESTING):
        level = [inner for value in level for inner in _children(value)]
        if not level:
            return False
    return True


def _children(value: Value) -> Iterable[Value]:
    if type(value) is Items:
        return value.items
    return value.fields.values() if type(value) is Record else ()
