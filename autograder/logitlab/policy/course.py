"""All of course.toml, together with the sheet of adjustments that it may name."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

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
    """All of course.toml."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    seed: Annotated[int, Meta(ge=0)] = 0
    timezone: str | None = None
    limits: Limits = field(default_factory=Limits)
    late: Late = field(default_factory=Late)
    students: dict[str, StudentSettings] = field(default_factory=dict)
    assignments: dict[str, AssignmentSettings] = field(default_factory=dict)

    def for_assignment(self, name: str) -> Rules:
        """The rules of one assignment, which need not be named in the file."""
        zone = ZoneInfo(self.timezone) if self.timezone else None
        settings = self.assignments.get(name, AssignmentSettings())
        own = {key: value for key, value in asdict(settings.late).items() if value is not None}
        late = replace(self.late, **own | {"slip_days": self.late.slip_days})
        return Rules(name, settings, late, zone, self.students)

    def stray_assignments(self, known: Collection[str]) -> list[str]:
        """A message for each table that names no assignment of the course."""
        return [
            f"[assignments.{name}] names no assignment.{did_you_mean(name, list(known))}"
            for name in self.assignments
            if name not in known
        ]

    def with_adjustments(
        self, assignment: str, rows: Iterable[tuple[int, str, str, str, object]]
    ) -> "Policy":
        """Add what `sheets.read_adjustments` found. Two values for one entry are refused."""
        settings = self.assignments[assignment]
        tables: dict[str, Any] = {
            name: dict(getattr(settings, name)) for name in (*STUDENT_TABLES, "reasons")
        }
        spellings = {(name, key.casefold()): key for name in STUDENT_TABLES for key in tables[name]}
        for number, name, student, exercise, value in rows:
            table = "overrides" if name == "reasons" else name
            student = spellings.setdefault((table, student.casefold()), student)
            entries, key = tables[name], student
            if exercise:
                entries[student] = dict(entries.get(student, {}))
                entries, key = entries[student], exercise
            if entries.setdefault(key, value) != value:
                raise UserError(
                    f"{settings.adjustments}, row {number}: {student!r} already has {entries[key]} "
                    f"in `{name}`, from another row or from course.toml. Keep one."
                )
        settings = replace(settings, **tables)
        self.check_times(settings, settings.adjustments)
        return replace(self, assignments=self.assignments | {assignment: settings})

    def check_times(self, settings: AssignmentSettings, where: str) -> None:
        """Refuse times and extensions that could have no effect."""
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
