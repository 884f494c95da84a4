"""From raw scores to a grade. Nothing here reads a file or the clock."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from logitlab.errors import UserError
from logitlab.policy.lateness import possible_days_late
from logitlab.policy.settings import FORMAT, AssignmentSettings, Late, Limits, did_you_mean
from logitlab.submission import Student

T = TypeVar("T")


class Grade(Struct, frozen=True):
    """One student's points. While it is not `complete`, the totals count only what is known."""

    points: dict[str, float | None]  # before any penalty; None while an exercise has no score
    max_points: dict[str, float]
    max_total: float
    raw_total: float  # the sum of `points`
    days_late: int | None  # None where it cannot be told
    penalty: float  # in points
    total: float
    overridden: tuple[str, ...]  # exercises, and "total"
    complete: bool
    remarks: tuple[str, ...]  # what the instructor must settle, each with the way to do it

    @property
    def final(self) -> float | None:
        """The total if it may go into a gradebook."""
        return self.total if self.complete else None

    @property
    def why_incomplete(self) -> str:
        if self.complete:
            return ""
        waiting = ", ".join(name for name, points in self.points.items() if points is None)
        return " ".join([f"No score yet for {waiting}.", *self.remarks][0 if waiting else 1 :])


class _Undecided(Exception):
    """Only the instructor can say."""


class Rules(Struct, frozen=True):
    """The policy for one assignment."""

    assignment: str
    settings: AssignmentSettings
    late: Late
    zone: ZoneInfo | None

    def max_points(self, default_points: Mapping[str, float]) -> dict[str, float]:
        return {name: self.settings.points.get(name, p) for name, p in default_points.items()}

    def grade(
        self,
        student: Student,
        scores: Mapping[str, float | None],
        default_points: Mapping[str, float],
    ) -> Grade:
        """Each score is a fraction of its exercise. None, or no entry, means not known yet."""
        maxima = self.max_points(default_points)
        max_total = round(sum(maxima.values()), 2)
        remarks = []
        try:
            overrides = self._overrides(student, {**maxima, "total": max_total})
        except _Undecided as question:
            overrides = {}
            remarks.append(str(question))
        points = {
            name: overrides.get(name, _earned(scores.get(name), worth))
            for name, worth in maxima.items()
        }
        raw_total = round(sum(p for p in points.values() if p is not None), 2)

        settled = "total" in overrides  # the instructor's last word: no penalty comes off it
        try:
            days_late = self._days_late(student)
        except _Undecided as question:
            days_late = None
            if self.late.percent_per_day and self.late.max_percent and not settled:
                remarks.append(str(question))
        percent = min((days_late or 0) * self.late.percent_per_day, self.late.max_percent)
        penalty = 0.0 if settled else round(raw_total * percent / 100, 2)
        return Grade(
            points=points,
            max_points=maxima,
            max_total=max_total,
            raw_total=raw_total,
            days_late=days_late,
            penalty=penalty,
            total=overrides.get("total", round(raw_total - penalty, 2)),
            overridden=tuple(name for name in [*maxima, "total"] if name in overrides),
            complete=not remarks and (settled or None not in points.values()),
            remarks=tuple(remarks),
        )

    def refuse_stray_points(self, exercises: list[str], config: Path | None) -> None:
        """A misspelt name would leave every total on the wrong scale."""
        if strays := sorted(self.settings.points.keys() - exercises):
            where, hint = self._table("points"), did_you_mean(strays[0], exercises)
            raise UserError(f"{config}: {strays[0]!r} in {where} names no exercise.{hint}")

    def stray_entries(self, students: Sequence[Student], exercises: Collection[str]) -> list[str]:
        """A message for each entry that has no effect. Call it with the whole class before grading.

        An entry that fits several students raises UserError, since it would change all of them.
        """
        return [
            *self._stray_students(students),
            *self._stray_exercises(list(exercises)),
            *self._idle_extensions(students),
        ]

    def question_if_late(self, student: Student, default_points: Mapping[str, float]) -> str:
        """What the instructor must settle if the gradebook turns out to call this work late."""
        flagged = replace(student, flagged_late=True)
        return " ".join(self.grade(flagged, {}, default_points).remarks)

    def lateness_notice(self, students: Sequence[Student]) -> str | None:
        """Why the late policy, if there is one, may have missed late work in this class."""
        if not self.late.percent_per_day:
            return None
        if any(student.submitted_at for student in students) and not self.settings.due:
            return f"{self._table()} has no `due`, so hand-in times cost nobody a penalty."
        if not any(student.submitted_at or student.flagged_late for student in students):
            return (
                "The download shows no hand-in times and marks nobody late. All work counts as "
                f"on time unless it is in {self._table('handed_in')} or {self._table('days_late')}."
            )
        stated = set(map(_fold, [*self.settings.handed_in, *self.settings.days_late]))
        untimed = [s.key for s in students if not s.submitted_at and not stated & _names(s)]
        if untimed and any(student.submitted_at for student in students):
            return (
                f"No hand-in time is known for {', '.join(untimed)}. That work counts as on time "
                f"unless it is in {self._table('handed_in')} or {self._table('days_late')}."
            )
        return None

    def _stray_students(self, students: Sequence[Student]) -> Iterator[str]:
        keys: dict[str, list[str]] = {}
        for student in students:
            for name in _names(student):
                keys.setdefault(name, []).append(student.key)
        for table in ("extensions", "handed_in", "days_late", "overrides"):
            for entry in getattr(self.settings, table):
                found = keys.get(_fold(entry), [])
                if len(found) > 1:
                    raise UserError(
                        f"{entry!r} in {self._table(table)} fits {len(found)} students, among "
                        f"them {found[0]} and {found[1]}. Use a key or id that only one has."
                    )
                if not found:
                    hint = did_you_mean(entry, list(keys))
                    yield f"{entry!r} in {self._table(table)} names no student here.{hint}"

    def _idle_extensions(self, students: Sequence[Student]) -> Iterator[str]:
        extended = set(map(_fold, self.settings.extensions))
        stated = set(map(_fold, self.settings.days_late))
        for student in students:
            if extended & _names(student) and stated & _names(student):
                yield (
                    f"The extension of {student.key!r} is ignored, because "
                    f"{self._table('days_late')} replaces it. To have it count, give the time in "
                    f"{self._table('handed_in')} in place of the days."
                )

    def _stray_exercises(self, exercises: list[str]) -> Iterator[str]:
        overridden = {name for entry in self.settings.overrides.values() for name in entry}
        for table, names in ("points", set(self.settings.points)), ("overrides", overridden):
            allowed = [*exercises, "total"] if table == "overrides" else exercises
            for name in sorted(names.difference(allowed)):
                hint = did_you_mean(name, allowed)
                yield f"{name!r} in {self._table(table)} names no exercise.{hint}"

    def _overrides(self, student: Student, maxima: Mapping[str, float]) -> dict[str, float]:
        overrides = self._entry("overrides", self.settings.overrides, student) or {}
        for name, points in overrides.items():
            where = f"{name!r} in {self._table('overrides')}"
            if name not in maxima:
                raise _Undecided(f"{where} names no exercise.{did_you_mean(name, list(maxima))}")
            if points > maxima[name]:
                raise _Undecided(f"{where} is {points:g}, above the maximum of {maxima[name]:g}.")
        return overrides

    def _days_late(self, student: Student) -> int:
        stated = self._entry("days_late", self.settings.days_late, student)
        if stated is not None:
            return stated
        extension = self._entry("extensions", self.settings.extensions, student)
        due = extension if isinstance(extension, datetime) else self.settings.due
        handed_in = self._entry("handed_in", self.settings.handed_in, student)
        handed_in = handed_in or student.submitted_at
        say_days = f"give the days for {student.key!r} in {self._table('days_late')}"
        if handed_in is None or due is None:
            if student.flagged_late:
                raise _Undecided(
                    f"Marked late, but the download has no time: give the time for {student.key!r} "
                    f"in {self._table('handed_in')}, which works with `due` and extensions, or the "
                    f"days in {self._table('days_late')}."
                )
            return 0
        if handed_in.tzinfo is None and self.zone is None:
            raise _Undecided("The hand-in time has no time zone: set `timezone` in course.toml.")
        extra_days = extension if isinstance(extension, int) else 0
        grace = timedelta(minutes=self.late.grace_minutes)
        counts = possible_days_late(handed_in, due, extra_days, grace, self.zone)
        if len(counts) > 1:
            raise _Undecided(f"The clocks changed in the hour that decides lateness: {say_days}.")
        return counts.pop()

    def _entry(self, table: str, entries: Mapping[str, T], student: Student) -> T | None:
        names = _names(student)
        found = [entry for entry in entries if _fold(entry) in names]
        if any(entries[entry] != entries[found[0]] for entry in found):
            raise _Undecided(
                f"{' and '.join(map(repr, found))} in {self._table(table)} are the same student. "
                "Keep one entry."
            )
        return entries[found[0]] if found else None

    def _table(self, *path: str) -> str:
        return f"[{'.'.join(['assignments', self.assignment, *path])}]"


class Policy(Struct, frozen=True):
    """All of course.toml."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    seed: Annotated[int, Meta(ge=0)] = 0
    timezone: str | None = None
    limits: Limits = field(default_factory=Limits)
    late: Late = field(default_factory=Late)
    assignments: dict[str, AssignmentSettings] = field(default_factory=dict)

    def for_assignment(self, name: str) -> Rules:
        zone = ZoneInfo(self.timezone) if self.timezone else None
        return Rules(name, self.assignments.get(name, AssignmentSettings()), self.late, zone)

    def stray_assignments(self, known: Collection[str]) -> list[str]:
        """A message for each table that names no assignment of the course."""
        return [
            f"[assignments.{name}] names no assignment.{did_you_mean(name, list(known))}"
            for name in self.assignments
            if name not in known
        ]


def _earned(fraction: float | None, worth: float) -> float | None:
    if fraction is None:
        return None if worth else 0.0  # nobody need wait for an exercise that is worth nothing
    return round(fraction * worth, 2)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _names(student: Student) -> set[str]:
    return {_fold(name) for name in (student.key, *student.ids)}
