"""From raw scores to a total. Nothing here reads a file or the clock."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from logitlab.policy.entries import NO_TERMS, TOTAL, Entry, Terms
from logitlab.policy.holds import Code, Hold
from logitlab.policy.settings import (
    STUDENT_TABLES,
    AssignmentSettings,
    Late,
    StudentSettings,
    did_you_mean,
)
from logitlab.support.errors import UserError


class Grade(Struct, frozen=True):
    """One student's points. While a score or the lateness is unknown, it counts what is known."""

    points: dict[str, float | None]  # before any penalty; None while an exercise has no score
    max_points: dict[str, float]
    max_total: float
    raw_total: float  # the sum of `points`
    days_late: int | None  # after extensions, and before slip days; None if it cannot be told
    percent_off: float
    penalty: float  # in points
    total: float
    overridden: tuple[str, ...]  # exercises, and "total"
    reasons: dict[str, str]  # for those overrides that have one; the student sees them


class Rules(Struct, frozen=True):
    """The policy for one assignment."""

    assignment: str
    settings: AssignmentSettings
    late: Late  # the course's, with this assignment's own changes
    zone: ZoneInfo | None
    students: dict[str, StudentSettings] = {}

    @property
    def has_slip_days(self) -> bool:
        """Whether any student of the course has some."""
        return bool(self.late.slip_days or any(s.slip_days for s in self.students.values()))

    @property
    def takes_slip_days(self) -> bool:
        """Whether late work spends them. It does not if the assignment has waived its penalty."""
        own = self.settings.late
        return self.has_slip_days and 0 not in (own.slip_days, own.percent_per_day, own.max_percent)

    @property
    def counts_days(self) -> bool:
        """Whether a late day costs anything."""
        return self.late.costs_points or self.takes_slip_days

    def max_points(self, default_points: Mapping[str, float]) -> dict[str, float]:
        """What each question is worth."""
        return {name: self.settings.points.get(name, p) for name, p in default_points.items()}

    def entries(self) -> Iterator[Entry]:
        """All that is said about single students or groups, for this assignment or the term."""
        for table in STUDENT_TABLES:
            place = self.table(table)
            for name, value in getattr(self.settings, table).items():
                if table == "overrides":
                    reasons = self.settings.reasons.get(name, {})
                    for question, points in value.items():
                        yield Entry(table, name, points, place, question, reasons.get(question, ""))
                else:
                    yield Entry(table, name, value, place)
        for name in self.settings.excused:
            yield Entry("excused", name, True, f"`excused` of {self.table()}")
        for name, own in self.students.items():
            values = {"extra_days": own.extra_days, "slip_days": own.slip_days}
            for table, value in (values | {"dropped": own.dropped or None}).items():
                if value is not None:
                    yield Entry(table, name, value, "[students]")

    def grade(
        self,
        scores: Mapping[str, float | None],
        default_points: Mapping[str, float],
        terms: Terms = NO_TERMS,
        days_late: int | None = 0,
        slip_days: int = 0,
    ) -> Grade:
        """Each score is a fraction of its exercise. None, or no entry, means not known yet."""
        maxima = self.max_points(default_points)
        overrides = {} if any(self.bad_overrides(terms, default_points)) else terms.overrides
        credited = {name for name in self.settings.full_credit if name in scores}
        overrides = {name: entry for name, entry in overrides.items() if name not in credited}
        points = {
            name: _earned(1 if name in credited else scores.get(name), worth)
            for name, worth in maxima.items()
        }
        points |= {name: entry.value for name, entry in overrides.items() if name != TOTAL}
        raw_total = round(sum(p for p in points.values() if p is not None), 2)
        # An override of the total is the instructor's last word, so no penalty comes off it.
        percent = 0 if TOTAL in overrides else self.late.percent_for((days_late or 0) - slip_days)
        penalty = round(raw_total * percent / 100, 2)
        return Grade(
            points=points,
            max_points=maxima,
            max_total=round(sum(maxima.values()), 2),
            raw_total=raw_total,
            days_late=days_late,
            percent_off=percent,
            penalty=penalty,
            total=overrides[TOTAL].value if TOTAL in overrides else round(raw_total - penalty, 2),
            overridden=tuple(name for name in [*maxima, TOTAL] if name in overrides),
            reasons={name: entry.reason for name, entry in overrides.items() if entry.reason},
        )

    def recovered(self, first: float, revised: float) -> float:
        """A question's score after a revision, which wins back a share of what it gains."""
        return first + (self.settings.recover or 0) * max(revised - first, 0)

    def bad_overrides(self, terms: Terms, default_points: Mapping[str, float]) -> Iterator[Hold]:
        """Overrides that name no question, or give more than it is worth."""
        maxima = self.max_points(default_points)
        maxima[TOTAL] = round(sum(maxima.values()), 2)
        for name, entry in terms.overrides.items():
            where = f"{name!r} in {entry.place}"
            if name not in maxima:
                why = f"{where} names no exercise.{did_you_mean(name, list(maxima))}"
                yield Hold(Code.BAD_ENTRY, why, question=name)
            elif entry.value > maxima[name]:
                why = f"{where} is {entry.value:g}, above the maximum of {maxima[name]:g}."
                yield Hold(Code.BAD_ENTRY, why, question=name)

    def for_sheet(self, drills: Mapping[str, str]) -> "Rules":
        """For a quiz's sheet with these drills in its places: `full_credit` may name a drill."""
        credited = self.settings.full_credit
        if not (places := [place for place, drill in drills.items() if drill in credited]):
            return self
        return replace(self, settings=replace(self.settings, full_credit=(*credited, *places)))

    def refuse_stray_names(
        self, exercises: list[str], config: Path | None, drills: Iterable[str] = ()
    ) -> None:
        """Refuses a setting that names no exercise, which would put totals on the wrong scale."""
        for key in ("points", "leave_out", "any_edition", "full_credit"):
            known = [*exercises, *drills] if key == "full_credit" else exercises
            if strays := sorted(set(getattr(self.settings, key)).difference(known)):
                where, hint = self.table(key), did_you_mean(strays[0], known)
                raise UserError(f"{config}: {strays[0]!r} in {where} names no exercise.{hint}")
        if set(exercises) <= set(self.settings.leave_out):
            raise UserError(f"{config}: {self.table('leave_out')} leaves nothing to grade.")

    def table(self, *path: str) -> str:
        """A table's name, for a message."""
        name = f"[{'.'.join(['assignments', self.assignment, *path])}]"
        sheet = self.settings.adjustments
        return f"{name} or {Path(sheet).name}" if sheet and {*path} & {*STUDENT_TABLES} else name


def _earned(fraction: float | None, worth: float) -> float | None:
    if fraction is None:
        return None if worth else 0.0  # nobody need wait for an exercise that is worth nothing
    return round(fraction * worth, 2)
