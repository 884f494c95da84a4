"""`Policy`: the whole of course.toml, to which a sheet of adjustments can be added."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from logitlab.policy.entries import Adjustment
from logitlab.policy.rules import Rules
from logitlab.policy.settings import (
    FORMAT,
    STUDENT_TABLES,
    AssignmentSettings,
    Late,
    Limits,
    StudentSettings,
    did_you_mean,
)
from logitlab.support.errors import UserError


class Policy(Struct, frozen=True):
    """The settings of a course. Its fields are the top-level keys of course.toml."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    seed: Annotated[int, Meta(ge=0)] = 0
    timezone: str | None = None
    limits: Limits = field(default_factory=Limits)
    late: Late = field(default_factory=Late)
    students: dict[str, StudentSettings] = field(default_factory=dict)
    assignments: dict[str, AssignmentSettings] = field(default_factory=dict)

    def for_assignment(self, name: str) -> Rules:
        """Return the rules of one assignment. One that the file does not name gets the defaults."""
        zone = ZoneInfo(self.timezone) if self.timezone else None
        settings = self.assignments.get(name, AssignmentSettings())
        changes = {key: value for key, value in asdict(settings.late).items() if value is not None}
        # An assignment's `slip_days` caps what can be spent on it, and leaves the term's as it is.
        changes.pop("slip_days", None)
        return Rules(name, settings, replace(self.late, **changes), zone, self.students)

    def stray_assignments(self, known: Collection[str]) -> list[str]:
        """Return a message for each [assignments.NAME] whose name is not among those `known`."""
        return [
            f"[assignments.{name}] names no assignment.{did_you_mean(name, list(known))}"
            for name in self.assignments
            if name not in known
        ]

    def with_adjustments(self, assignment: str, adjustments: Iterable[Adjustment]) -> "Policy":
        """Return the policy with a sheet's adjustments added to the tables of this assignment.

        An adjustment is refused if course.toml or another row gives a different value for it.
        """
        settings = self.assignments[assignment]
        tables: dict[str, Any] = {
            name: dict(getattr(settings, name)) for name in (*STUDENT_TABLES, "reasons")
        }
        # In each table, a student keeps the letter case in which they were first named.
        spellings = {(name, key.casefold()): key for name in STUDENT_TABLES for key in tables[name]}
        for row, table, student, exercise, value in adjustments:
            spelt_as_in = "overrides" if table == "reasons" else table
            student = spellings.setdefault((spelt_as_in, student.casefold()), student)
            entries, key = tables[table], student
            if exercise:  # the student has an inner table, which is copied before it is changed
                entries[student] = dict(entries.get(student, {}))
                entries, key = entries[student], exercise
            if entries.setdefault(key, value) != value:
                raise UserError(
                    f"{settings.adjustments}, row {row}: {student!r} already has {entries[key]} "
                    f"in `{table}`, from another row or from course.toml. Keep one."
                )
        settings = replace(settings, **tables)
        self.check_times(settings, settings.adjustments)
        return replace(self, assignments=self.assignments | {assignment: settings})

    def check_times(self, settings: AssignmentSettings, where: str) -> None:
        """Refuse times that lack a time zone, and entries that need a `due` which is not there.

        `where` names the table or the sheet, for the message.
        """
        times = [settings.due, *settings.extensions.values(), *settings.handed_in.values()]
        if not self.timezone and any(isinstance(t, datetime) and not t.tzinfo for t in times):
            raise UserError(
                f"a time in {where} has no time zone. Above the first table of course.toml, add "
                'a line like timezone = "America/Chicago".'
            )
        if not settings.due and any(isinstance(e, float) for e in settings.extensions.values()):
            raise UserError(f"{where} grants extra days, but there is no `due` to add them to.")
        if not settings.due and set(settings.handed_in) - set(settings.extensions):
            raise UserError(f"{where} gives hand-in times, but there is no `due` to compare with.")
