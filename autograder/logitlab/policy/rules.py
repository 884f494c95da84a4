"""From raw scores to a grade. Nothing here reads a file or the clock."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, time, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Struct

from logitlab.errors import UserError
from logitlab.policy.lateness import possible_days_late
from logitlab.policy.settings import (
    STUDENT_TABLES,
    AssignmentSettings,
    Late,
    did_you_mean,
    fold_name,
    names_of,
)
from logitlab.submission import Submitter


class Sharing(Struct, frozen=True):
    """The folded names whose entries apply to a member of a group who has none."""

    group: frozenset[str] = frozenset()
    uploader: frozenset[str] = frozenset()  # the member who handed in; their total is their own


ALONE = Sharing()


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
    reasons: dict[str, str]  # for those overrides that have one; the student sees them

    @property
    def why_incomplete(self) -> str:
        if self.complete:
            return ""
        waiting = ", ".join(name for name, points in self.points.items() if points is None)
        return " ".join([f"No score yet for {waiting}.", *self.remarks][0 if waiting else 1 :])


class _Undecided(Exception):
    """The settings leave a grade open. The message says what the instructor must settle."""


class Rules(Struct, frozen=True, dict=True):
    """The policy for one assignment."""

    assignment: str
    settings: AssignmentSettings
    late: Late
    zone: ZoneInfo | None

    def max_points(self, default_points: Mapping[str, float]) -> dict[str, float]:
        return {name: self.settings.points.get(name, p) for name, p in default_points.items()}

    def grade(
        self,
        student: Submitter,
        scores: Mapping[str, float | None],
        default_points: Mapping[str, float],
        sharing: Sharing = ALONE,
    ) -> Grade:
        """Each score is a fraction of its exercise. None, or no entry, means not known yet."""
        maxima = self.max_points(default_points)
        max_total = round(sum(maxima.values()), 2)
        remarks = []
        try:
            overrides, reasons = self._overrides(student, sharing, {**maxima, "total": max_total})
        except _Undecided as question:
            overrides, reasons = {}, {}
            remarks.append(str(question))
        points = {
            name: overrides.get(name, _earned(scores.get(name), worth))
            for name, worth in maxima.items()
        }
        raw_total = round(sum(p for p in points.values() if p is not None), 2)

        settled = "total" in overrides  # the instructor's last word: no penalty comes off it
        try:
            days_late = self._days_late(student, sharing)
        except _Undecided as question:
            days_late = None
            if self.late.costs_points and not settled:
                remarks.append(str(question))
        percent = self.late.percent_for(days_late)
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
            reasons={name: reason for name, reason in reasons.items() if reason},
        )

    def refuse_stray_names(self, exercises: list[str], config: Path | None) -> None:
        """Refuses a setting that names no exercise, which would put totals on the wrong scale."""
        for key in ("points", "leave_out", "any_edition"):
            if strays := sorted(set(getattr(self.settings, key)).difference(exercises)):
                where, hint = self.table(key), did_you_mean(strays[0], exercises)
                raise UserError(f"{config}: {strays[0]!r} in {where} names no exercise.{hint}")
        if set(exercises) <= set(self.settings.leave_out):
            raise UserError(f"{config}: {self.table('leave_out')} leaves nothing to grade.")

    def entries(self, table: str, names: Collection[str]) -> dict[str, Any]:
        """The entries of a table that fit any of the folded names, by their name as typed."""
        values, spellings = getattr(self.settings, table), self._spellings[table]
        return {typed: values[typed] for name in sorted(names) for typed in spellings.get(name, ())}

    def table(self, *path: str) -> str:
        """A table's name, for a message."""
        name = f"[{'.'.join(['assignments', self.assignment, *path])}]"
        sheet = self.settings.adjustments
        return f"{name} or {Path(sheet).name}" if sheet and {*path} & {*STUDENT_TABLES} else name

    @cached_property
    def _spellings(self) -> dict[str, dict[str, list[str]]]:
        found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for table in (*STUDENT_TABLES, "reasons"):
            for typed in getattr(self.settings, table):
                found[table][fold_name(typed)].append(typed)
        return found

    def _overrides(
        self, student: Submitter, sharing: Sharing, maxima: Mapping[str, float]
    ) -> tuple[dict[str, float], dict[str, str]]:
        """The points and the reasons."""
        overrides: dict[str, float] = {}
        reasons: dict[str, str] = {}
        for names in sharing.uploader, sharing.group, names_of(student):
            stated = self._entry("reasons", names) or {}
            for name, points in (self._entry("overrides", names) or {}).items():
                if name != "total" or names is not sharing.uploader:
                    overrides[name], reasons[name] = points, stated.get(name, "")
        for name, points in overrides.items():
            where = f"{name!r} in {self.table('overrides')}"
            if name not in maxima:
                raise _Undecided(f"{where} names no exercise.{did_you_mean(name, list(maxima))}")
            if points > maxima[name]:
                raise _Undecided(f"{where} is {points:g}, above the maximum of {maxima[name]:g}.")
        return overrides, reasons

    def _days_late(self, student: Submitter, sharing: Sharing) -> int:
        extension = handed_in = None
        for names in names_of(student), sharing.group, sharing.uploader:
            stated: int | None = self._entry("days_late", names)
            if stated is not None and extension is None and handed_in is None:
                return stated
            extension = self._entry("extensions", names) if extension is None else extension
            handed_in = handed_in or self._entry("handed_in", names)
            if stated is not None and not handed_in:
                raise _Undecided(
                    f"The group's days in {self.table('days_late')} ignore the extension of "
                    f"{student.key!r}. Give the time in {self.table('handed_in')} instead."
                )
        due = extension if isinstance(extension, datetime) else self.settings.due
        handed_in = handed_in or student.submitted_at
        say_days = f"give the days for {student.key!r} in {self.table('days_late')}"
        if handed_in is None or due is None:
            if student.flagged_late:
                raise _Undecided(
                    f"Marked late, but the download has no time: give the time for {student.key!r} "
                    f"in {self.table('handed_in')}, which works with `due` and extensions, or the "
                    f"days in {self.table('days_late')}."
                )
            return 0
        if handed_in.tzinfo is None and self.zone is None:
            raise _Undecided("The hand-in time has no time zone: set `timezone` in course.toml.")
        extra_days = extension if isinstance(extension, int) else 0
        grace = timedelta(minutes=self.late.grace_minutes)
        moments = [handed_in]
        if is_bare_date := handed_in.time() == time.max:  # any second of that day
            moments = [handed_in.replace(microsecond=0), datetime.combine(handed_in, time.min)]
        counts = {
            n for at in moments for n in possible_days_late(at, due, extra_days, grace, self.zone)
        }
        if len(counts) > 1 and is_bare_date:
            raise _Undecided(
                f"The hour decides lateness. Add it for {student.key!r} "
                f"in {self.table('handed_in')}."
            )
        if len(counts) > 1:
            raise _Undecided(f"The clocks changed in the hour that decides lateness: {say_days}.")
        if max(counts) and self._is_before_due(due):
            raise _Undecided(
                f"The extension of {student.key!r} ends before `due`. Mend its date, or {say_days}."
            )
        return counts.pop()

    def _is_before_due(self, deadline: datetime) -> bool:
        due = self.settings.due
        return (
            due is not None
            and min(possible_days_late(due, deadline, 0, timedelta(seconds=1), self.zone)) > 0
        )

    def _entry(self, table: str, names: Collection[str]) -> Any:
        found = self.entries(table, names)
        first = next(iter(found.values()), None)
        if any(value != first for value in found.values()):
            raise _Undecided(
                f"{' and '.join(map(repr, found))} in {self.table(table)} are the same student. "
                "Keep one entry."
            )
        return first


def _earned(fraction: float | None, worth: float) -> float | None:
    if fraction is None:
        return None if worth else 0.0  # nobody need wait for an exercise that is worth nothing
    return round(fraction * worth, 2)
