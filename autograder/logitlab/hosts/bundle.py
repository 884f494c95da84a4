"""What `release` stores in autograder.zip beside the engine, and where."""

from pathlib import Path

from msgspec import Struct

from logitlab.assignment.bank import Bank
from logitlab.policy import Policy

FORMAT = 1

# `otter grade` keeps only `files` and `tests`, and `otter run` mixes `files` into the submission.
ENGINE = Path("tests")
SETTINGS = ENGINE / "settings.json"
BANK = ENGINE / "cases.bank"
SNAPSHOT = ENGINE / "assignment"


class Settings(Struct, frozen=True):
    """The contents of the zip's settings.json."""

    policy: Policy
    names: dict[str, list[str]]  # every assignment's questions, to recognise the wrong upload
    format: int = FORMAT


def autograded_points(bank: Bank) -> dict[str, float]:
    """Return the default points of each question that is judged without a person."""
    return {q.name: q.points for q in bank.questions if q.is_automatic}
