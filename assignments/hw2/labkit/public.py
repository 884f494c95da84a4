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
    form: str = ""  # the source of `form_fault(answer, student_id, folder)`


PublicQuestion = Suite | Options | OwnData


class PublicCases(Struct, frozen=True):
    assignment: str
    questions: dict[str, PublicQuestion]  # in the lesson's order
    hidden_cases: dict[str, int]  # how many each function has on the server
    written: list[str]
    handout_code: list[str]  # the statements that every student is given
    data_files: list[str]
    time_factor: float
    versions: dict[str, str]  # the grader's, where a release has fixed them
    format: int = 2


def encode_public(cases: PublicCases) -> bytes:
    return zlib.compress(msgpack.encode(cases), 9)


def decode_public(data: bytes) -> PublicCases:
    return msgpack.decode(zlib.decompress(data), type=PublicCases)
