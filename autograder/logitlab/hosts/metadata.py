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
    """The fields of Gradescope's submission_metadata.json that grading uses."""

    created_at: Time | None = None  # when the work was handed in
    assignment: _Dates | None = None
    users: list[_User] | None = None  # several for a group


def read_metadata(path: Path) -> Metadata:
    """Read submission_metadata.json. One that is missing or unreadable gives empty metadata."""
    try:
        return json.decode(path.read_bytes(), type=Metadata)
    except (FileNotFoundError, DecodeError):  # `otter grade` leaves it empty
        return Metadata()


class GradeWithDoubts(NamedTuple):
    """A grade under course.toml, with what would hold it back in a class's folder."""

    grade: Grade
    doubts: list[Hold]  # Gradescope cannot hold a grade back, so staff are only told


def apply_rules(
    rules: Rules,
    metadata: Metadata,
    scores: Mapping[str, float | None],
    default_points: Mapping[str, float],
) -> GradeWithDoubts:
    """Return the grade that these scores earn under course.toml.

    A group has one score on Gradescope, so it gets the best terms that any member has.
    """
    candidates = []
    for own_rules, user in _rules_by_user(rules, metadata):
        ids = [Id(SCHOOL, str(text)) for text in (user.email, user.sid) if text]
        roster = Roster([Person("", ids)])  # of this user alone, to find the entries that name them
        own_entries = [
            entry
            for entry in own_rules.entries()
            if roster.resolve(entry.name) or roster.with_login_in_email(entry.name)
        ]
        terms = terms_for(own_entries)
        days = days_late(own_rules, terms, user.email or "", metadata.created_at)
        doubts = [*own_rules.bad_overrides(terms, default_points), *terms.conflicts]
        if isinstance(days, Hold) and days not in doubts and rules.late.costs_points:
            doubts.append(days)
        known_days = None if isinstance(days, Hold) else days
        grade = own_rules.grade(scores, default_points, terms, known_days)
        candidates.append(GradeWithDoubts(grade, doubts))
    # Lateness comes first: students see it at once, so no hidden result may decide it.
    return min(candidates, key=lambda one: (one.grade.days_late or 0, -one.grade.total))


def _rules_by_user(rules: Rules, metadata: Metadata) -> Iterator[tuple[Rules, _User]]:
    """Yield the rules with each user, and again with the user's extension on Gradescope, if any."""
    common_due = metadata.assignment and metadata.assignment.due_date
    for user in metadata.users or [_User()]:
        yield rules, user
        own_due = user.assignment and user.assignment.due_date
        if common_due and own_due and own_due > common_due:  # an extension given on Gradescope
            extended = replace(rules.settings, due=own_due, extensions={})
            yield replace(rules, settings=extended, students={}), user
