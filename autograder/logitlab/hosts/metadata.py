"""Apply course.toml to whoever handed in, and when, as submission_metadata.json tells."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

from logitlab.course.people import SCHOOL, Id, Person, Roster
from logitlab.policy import Grade, Rules, days_late, terms_for
from logitlab.policy.holds import Hold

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


class Applied(NamedTuple):
    grade: Grade
    doubts: list[Hold]  # Gradescope cannot hold a grade back, so staff are only told


def apply_rules(
    rules: Rules,
    metadata: Metadata,
    scores: Mapping[str, float | None],
    default_points: Mapping[str, float],
) -> Applied:
    """A group has one score on Gradescope, so it gets the best terms that any member has."""
    found = []
    for own_rules, user in _rules_by_user(rules, metadata):
        ids = [Id(SCHOOL, str(text)) for text in (user.email, user.sid) if text]
        roster = Roster([Person("", ids)])
        terms = terms_for([entry for entry in own_rules.entries() if roster.resolve(entry.name)])
        days = days_late(own_rules, terms, user.email or "", metadata.created_at)
        doubts = [*own_rules.bad_overrides(terms, default_points), *terms.conflicts]
        if isinstance(days, Hold) and days not in doubts and rules.late.costs_points:
            doubts.append(days)
        known = None if isinstance(days, Hold) else days
        found.append(Applied(own_rules.grade(scores, default_points, terms, known), doubts))
    # Lateness comes first: students see it at once, so no hidden result may decide it.
    return min(found, key=lambda applied: (applied.grade.days_late or 0, -applied.grade.total))


def _rules_by_user(rules: Rules, metadata: Metadata) -> Iterator[tuple[Rules, _User]]:
    common_due = metadata.assignment and metadata.assignment.due_date
    for user in metadata.users or [_User()]:
        yield rules, user
        own_due = user.assignment and user.assignment.due_date
        if common_due and own_due and own_due > common_due:  # an extension given on Gradescope
            extended = replace(rules.settings, due=own_due, extensions={})
            yield replace(rules, settings=extended, students={}), user
