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
    """The first request: the assignment to grade, and the limits to grade it under."""

    bank: Bank
    files: dict[str, bytes]  # of the assignment's folder
    limits: Limits


class Ready(Struct, frozen=True, tag=True):
    """The probe has shown that student code is confined."""


class Refused(Struct, frozen=True, tag=True):
    """The worker cannot grade, as when it cannot confine student code."""

    reason: str


class Graded(Struct, frozen=True, tag=True):
    """The result of the last document."""

    result: Result


Request = Setup | Document | Unreadable
Reply = Ready | Refused | Graded


def send_request(stream: IO[bytes], request: Request) -> None:
    """Write a request to a worker's input."""
    pickle.dump(request, stream)
    stream.flush()


def read_request(stream: IO[bytes]) -> Request:
    """Return the next request. Raise an error if the input has ended."""
    request: Request = pickle.load(stream)
    return request


def send_reply(stream: IO[bytes], reply: Reply) -> None:
    """Write a reply to the worker's output."""
    stream.write(json.encode(reply) + b"\n")
    stream.flush()


def read_reply(stream: IO[bytes]) -> Reply | None:
    """Return the next reply, or None if the output has ended or holds anything else."""
    try:
        reply: Reply = json.decode(stream.readline(MAX_REPLY_BYTES), type=Reply)
    except (DecodeError, UnicodeDecodeError):
        return None
    return reply
