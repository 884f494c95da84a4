"""The tables of course.toml, with their ranges and defaults."""

from datetime import datetime
from difflib import get_close_matches
from typing import Annotated

from msgspec import Meta, Struct, field

FORMAT = 3  # each version has only added keys
# An assignment's tables that have an entry for each student. A sheet of adjustments adds to them.
STUDENT_TABLES = ("extensions", "handed_in", "days_late", "overrides")

# Upper bounds also keep out TOML's inf and nan.
Points = Annotated[float, Meta(ge=0, le=100_000)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Minutes = Annotated[float, Meta(ge=0, le=100_000)]
WholeDays = Annotated[int, Meta(ge=0, le=1000)]
Days = Annotated[float, Meta(ge=0, le=1000)]


class Limits(Struct, frozen=True):
    """The [limits] table: what a student's code may use."""

    time_factor: Annotated[float, Meta(gt=0, le=1000)] = 1.0  # times each exercise's CPU limit
    memory_mb: Annotated[int, Meta(ge=1, le=1_000_000)] = 300


class Late(Struct, frozen=True):
    """The [late] table: the course's penalty for late work."""

    percent_per_day: Percent = 0  # of the points earned, for each started day
    grace_minutes: Minutes = 0
    max_percent: Percent = 100
    slip_days: WholeDays = 0  # late days that cost nothing, for the whole term

    @property
    def costs_points(self) -> bool:
        """Say whether there is a penalty at all."""
        return bool(self.percent_per_day and self.max_percent)

    def percent_for(self, days: int) -> float:
        """Return the percentage that comes off for that many late days."""
        return min(days * self.percent_per_day, self.max_percent)


class AssignmentLate(Struct, frozen=True):
    """Where one assignment's late policy differs from the course's."""

    percent_per_day: Percent | None = None
    grace_minutes: Minutes | None = None
    max_percent: Percent | None = None
    slip_days: WholeDays | None = None  # the most that a student can spend on this assignment


class StudentSettings(Struct, frozen=True):
    """A [students.ID] table: what applies to one student all term."""

    extra_days: Days | None = None  # after every deadline
    slip_days: WholeDays | None = None  # in place of the course's
    dropped: bool = False
    same_as: tuple[str, ...] = ()  # other keys or ids of theirs, which no file connects


class AssignmentSettings(Struct, frozen=True):
    """An [assignments.NAME] table.

    `points` is keyed by question. The other dicts are keyed by a student's key or id, or a group's
    name, as the instructor typed it.
    """

    due: datetime | None = None
    late: AssignmentLate = field(default_factory=AssignmentLate)
    for_credit: bool | None = None  # None: it is, unless the assignment says that it is practice
    points: dict[str, Points] = field(default_factory=dict)
    leave_out: tuple[str, ...] = ()  # questions that are neither handed out nor graded
    any_edition: tuple[str, ...] = ()  # questions that are graded whichever handout they were on
    full_credit: tuple[str, ...] = ()  # questions whose points all work gets
    recover: Annotated[float, Meta(ge=0, le=1)] | None = None  # the share that a revision wins back
    excused: tuple[str, ...] = ()
    extensions: dict[str, datetime | Days] = field(default_factory=dict)  # a deadline, or more days
    handed_in: dict[str, datetime] = field(default_factory=dict)
    days_late: dict[str, WholeDays] = field(default_factory=dict)
    overrides: dict[str, dict[str, Points]] = field(default_factory=dict)  # by exercise, or "total"
    reasons: dict[str, dict[str, str]] = field(default_factory=dict)  # for each of the overrides
    adjustments: str = ""  # the path of a sheet with more entries for the tables above
    groups: str = ""  # the path of a sheet of group members


def did_you_mean(word: str, choices: list[str]) -> str:
    """Return " Did you mean 'x'?" for the closest of the choices, or "" if none is close."""
    close = get_close_matches(word.casefold(), choices, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
