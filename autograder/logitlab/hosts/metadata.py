"""Apply course.toml to whoever handed in, and when, as submission_metadata.json tells."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

from logitlab.policy import Grade, Rules
from logitlab.submission import Submitter

Time = Annotated[datetime, Meta(tz=True)]


class _Dates(Struct, frozen=True):
    due_date: Time | None = None


class _User(Struct, frozen=True):
    email: str | None = None
    sid: str | int | None = None
    assignment: _Dates | None = None


class Metadata(Struct, frozen=True):
    created_at: Time | None = None
    assignment: _Dates | None = None
    users: list[_User] | None = None


def read_metadata(path: Path) -> Metadata:
    try:
        return json.decode(path.read_bytes(), type=Metadata)
    except (FileNotFoundError, DecodeError):  # `otter grade` leaves it empty
        return Metadata()


def apply_rules(
    rules: Rules,
    metadata: Metadata,
    scores: Mapping[str, float | None],
    default_points: Mapping[str, float],
) -> Grade:
    """A group has one score on Gradescope, so it gets the best terms that any member has."""
    grades = [
        terms.grade(student, scores, default_points) for terms, student in _terms(rules, metadata)
    ]
    # Lateness comes first: students see it at once, so no hidden result may decide it.
    return min(grades, key=lambda grade: (grade.days_late or 0, -grade.total))


def _terms(rules: Rules, metadata: Metadata) -> Iterator[tuple[Rules, Submitter]]:
    common_due = metadata.assignment and metadata.assignment.due_date
    for user in metadata.users or [_User()]:
        ids = (str(user.sid),) if user.sid else ()
        student = Submitter(user.email or "", ids=ids, submitted_at=metadata.created_at)
        yield rules, student
        own_due = user.assignment and user.assignment.due_date
        if common_due and own_due and own_due > common_due:  # an extension given on Gradescope
            extended = replace(rules.settings, due=own_due, extensions={})
            yield replace(rules, settings=extended), student
