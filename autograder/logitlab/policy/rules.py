"""Turn a student's scores into points and a total. Nothing here reads a file or the clock."""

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
    percent_off: float  # for being late
    penalty: float  # in points
    total: float
    overridden: tuple[str, ...]  # the names of the exercises that have an override, and "total"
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
        """Say whether any student of the course has slip days."""
        return bool(self.late.slip_days or any(s.slip_days for s in self.students.values()))

    @property
    def takes_slip_days(self) -> bool:
        """Say whether late work on this assignment spends slip days.

        It does not if the assignment's own table allows none, or sets the penalty to 0.
        """
        own = self.settings.late
        return self.has_slip_days and 0 not in (own.slip_days, own.percent_per_day, own.max_percent)

    @property
    def penalises_lateness(self) -> bool:
        """Say whether a late day costs anything: points or a slip day."""
        return self.late.costs_points or self.takes_slip_days

    def max_points(self, default_points: Mapping[str, float]) -> dict[str, float]:
        """Return what each question is worth: its points in course.toml, or else its default."""
        return {name: self.settings.points.get(name, p) for name, p in default_points.items()}

    def entries(self) -> Iterator[Entry]:
        """Yield every entry about a single student or group, for this assignment or the term."""
        for table in STUDENT_TABLES:
            place = self.table_name(table)
            for name, value in getattr(self.settings, table).items():
                if table == "overrides":
                    reasons = self.settings.reasons.get(name, {})
                    for question, points in value.items():
                        yield Entry(table, name, points, place, question, reasons.get(question, ""))
                else:
                    yield Entry(table, name, value, place)
        for name in self.settings.excused:
            yield Entry("excused", name, True, f"`excused` of {self.table_name()}")
        for name, own in self.students.items():
            if own.extra_days is not None:
                yield Entry("extra_days", name, own.extra_days, "[students]")
            if own.slip_days is not None:
                yield Entry("slip_days", name, own.slip_days, "[students]")
            if own.dropped:
                yield Entry("dropped", name, True, "[students]")

    def grade(
        self,
        scores: Mapping[str, float | None],
        default_points: Mapping[str, float],
        terms: Terms = NO_TERMS,
        days_late: int | None = 0,
        slip_days: int = 0,
    ) -> Grade:
        """Work out one student's points, with full credit, overrides and the late penalty.

        Each score is a fraction of its exercise. None, or no entry, means that it is not known yet.
        `slip_days` is how many of the late days they have paid for with slip days.
        """
        maxima = self.max_points(default_points)
        # One faulty override puts the grade on hold, and none applies until it is mended.
        overrides = {} if any(self.bad_overrides(terms, default_points)) else terms.overrides
        credited = {name for name in self.settings.full_credit if name in scores}
        overrides = {name: entry for name, entry in overrides.items() if name not in credited}
        points = {
            name: _points_earned(1 if name in credited else scores.get(name), worth)
            for name, worth in maxima.items()
        }
        points |= {name: entry.value for name, entry in overrides.items() if name != TOTAL}
        raw_total = round(sum(p for p in points.values() if p is not None), 2)
        charged_days = (days_late or 0) - slip_days
        # An override of the total is the instructor's last word, so no penalty comes off it.
        percent = 0 if TOTAL in overrides else self.late.percent_for(charged_days)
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

    def score_after_revision(self, first: float, revised: float) -> float:
        """Return a question's score after a revision: the first, plus a share of any gain."""
        return first + (self.settings.recover or 0) * max(revised - first, 0)

    def bad_overrides(self, terms: Terms, default_points: Mapping[str, float]) -> Iterator[Hold]:
        """Yield a hold for each override that names no question, or exceeds its maximum."""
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

    def for_quiz_sheet(self, drills: Mapping[str, str]) -> "Rules":
        """Return the rules for one sheet of a quiz. `drills` gives the drill in each place.

        If `full_credit` names one of these drills, the place that has it gets full credit.
        """
        credited = self.settings.full_credit
        if not (places := [place for place, drill in drills.items() if drill in credited]):
            return self
        return replace(self, settings=replace(self.settings, full_credit=(*credited, *places)))

    def refuse_stray_names(
        self, exercises: list[str], config: Path | None, drills: Iterable[str] = ()
    ) -> None:
        """Refuse a setting that names no exercise, or a `leave_out` that names them all.

        A misspelt name would otherwise put totals on the wrong scale. `config` is for the message.
        """
        for key in ("points", "leave_out", "any_edition", "full_credit"):
            known = [*exercises, *drills] if key == "full_credit" else exercises
            if strays := sorted(set(getattr(self.settings, key)).difference(known)):
                where, hint = self.table_name(key), did_you_mean(strays[0], known)
                raise UserError(f"{config}: {strays[0]!r} in {where} names no exercise.{hint}")
        if set(exercises) <= set(self.settings.leave_out):
            raise UserError(f"{config}: {self.table_name('leave_out')} leaves nothing to grade.")

    def table_name(self, *path: str) -> str:
        """Return a name such as "[assignments.hw1.overrides]", for a message.

        If the sheet of adjustments can hold that table's entries too, it is named as well.
        """
        name = f"[{'.'.join(['assignments', self.assignment, *path])}]"
        sheet = self.settings.adjustments
        if sheet and any(key in STUDENT_TABLES for key in path):
            return f"{name} or {Path(sheet).name}"
        return name


def _points_earned(fraction: float | None, worth: float) -> float | None:
    if fraction is None:
        return None if worth else 0.0  # nobody need wait for an exercise that is worth nothing
    return round(fraction * worth, 2)
