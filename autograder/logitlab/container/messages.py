"""What passes over a worker's standard input and output.

The worker is sent a `Setup`, and answers `Ready` or `Refused`. It then answers each document with
`Graded`. It ends as soon as its input does, even in the middle of a document.

Requests are pickled. Replies are lines of typed JSON, since they come from where students' code
runs, and nothing from there is ever unpickled.
"""

import pickle
from typing import IO

from msgspec import DecodeError, Struct, json

from logitlab.assignment.bank import Bank
from logitlab.grading.results import Result
from logitlab.intake.submission import Document, Unreadable
from logitlab.policy.settings import Limits

MAX_REPLY_BYTES = 200_000_000


class Setup(Struct, frozen=True):
    bank: Bank
    files: dict[str, bytes]  # of the assignment's folder
    limits: Limits


class Ready(Struct, frozen=True, tag=True):
    """The probe has shown that student code is confined."""


class Refused(Struct, frozen=True, tag=True):
    reason: str


class Graded(Struct, frozen=True, tag=True):
    result: Result


Request = Setup | Document | Unreadable
Reply = Ready | Refused | Graded


def send_request(stream: IO[bytes], request: Request) -> None:
    """Write it to a worker's input."""
    pickle.dump(request, stream)
    stream.flush()


def read_request(stream: IO[bytes]) -> Request:
    """The next one. Raises an error if the input has ended."""
    request: Request = pickle.load(stream)
    return request


def send_reply(stream: IO[bytes], reply: Reply) -> None:
    """Write it to the worker's output."""
    stream.write(json.encode(reply) + b"\n")
    stream.flush()


def read_reply(stream: IO[bytes]) -> Reply | None:
    """The next one, or None if the output has ended or holds anything but a whole reply."""
    try:
        reply: Reply = json.decode(stream.readline(MAX_REPLY_BYTES), type=Reply)
    except (DecodeError, UnicodeDecodeError):
        return None
    return reply
