"""The public part of an assignment, as a handout stores it."""

import zlib

from msgspec import Struct, msgpack

from .suite import Suite

FILE_NAME = "public.cases"


class Options(Struct, tag=True, frozen=True):
    """A concept question without its key."""

    letters: list[str]
    several: bool


class OwnData(Struct, tag=True, frozen=True):
    """An answer about the student's own data, of which only the form is public."""

    suite: Suite
    identity: str  # the variable that holds the student's id


class PublicCases(Struct, frozen=True):
    assignment: str
    questions: dict[str, Suite | Options | OwnData]  # in the lesson's order
    hidden_cases: dict[str, int]  # how many each function has on the server
    written: list[str]
    format: int = 1


def encode_public(cases: PublicCases) -> bytes:
    return zlib.compress(msgpack.encode(cases), 9)


def decode_public(data: bytes) -> PublicCases:
    return msgpack.decode(zlib.decompress(data), type=PublicCases)
