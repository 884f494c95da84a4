"""Counting started days after a student's own deadline, across changes of the clocks."""

import math
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from logitlab.policy.entries import Terms
from logitlab.policy.holds import Code, Hold
from logitlab.policy.rules import Rules

MAX_DAYS_FROM_DUE = 180  # a typed time that is further off has the wrong year


def days_late(
    rules: Rules, terms: Terms, key: str, submitted_at: datetime | None, late_flag: str = ""
) -> int | Hold:
    """How late the student's work is, or why that cannot be told.

    `late_flag` is a sentence, if the LMS calls the work late without giving a time.
    """
    if conflicts := [hold for hold in terms.conflicts if hold.code is Code.HOW_LATE]:
        return conflicts[0]
    say_time = f"Give the time for {key!r} in {rules.table('handed_in')}"
    say_days = f"the days for {key!r} in {rules.table('days_late')}"
    if (stated := terms.get("days_late")) is not None:
        extra = terms.get("extra_days") or 0
        if extra % 1 and stated > extra:
            why = "With `extra_days` in parts of a day, the hour decides lateness."
            return Hold(Code.HOW_LATE, why, f"{say_time}, in place of the days.")
        return max(int(stated) - math.ceil(extra), 0)

    handed_in, deadlines = terms.get("handed_in") or submitted_at, _deadlines(rules, terms)
    if late_flag and not (handed_in and deadlines):
        how = f"{say_time}, which works with `due` and extensions, or {say_days}."
        return Hold(Code.HOW_LATE, late_flag, how)
    if handed_in is None:
        return 0
    if not deadlines:
        why = f"{rules.table()} has no `due`, so nobody's lateness is known."
        return Hold(Code.NO_DUE, why, "Add it, or put `late.percent_per_day = 0` there.")
    if handed_in.tzinfo is None and rules.zone is None:
        why = "The hand-in time has no time zone."
        return Hold(Code.HOW_LATE, why, "Set `timezone` in course.toml.")

    if terms.get("handed_in") and all(_is_far(handed_in, due) for due, _ in deadlines):
        why = f"The time of {key!r} is over {MAX_DAYS_FROM_DUE} days from the deadline."
        return Hold(Code.HOW_LATE, why, f"Mend its year, or give {say_days}.")

    counts = min((_counts(rules, handed_in, *deadline) for deadline in deadlines), key=max)
    if len(counts) > 1 and handed_in.time() == time.max:
        return Hold(Code.HOW_LATE, "The hour decides lateness.", f"{say_time}, with its hour.")
    if len(counts) > 1:
        why = "The clocks changed in the hour that decides lateness."
        return Hold(Code.HOW_LATE, why, f"Give {say_days}.")
    if max(counts) and _ends_before_due(rules, terms.get("extensions")):
        why = f"The extension of {key!r} ends before `due`."
        return Hold(Code.HOW_LATE, why, f"Mend its date, or give {say_days}.")
    return counts.pop()


def _is_far(handed_in: datetime, due: datetime) -> bool:
    return abs((handed_in.date() - due.date()).days) > MAX_DAYS_FROM_DUE


def _deadlines(rules: Rules, terms: Terms) -> list[tuple[datetime, float]]:
    """Each is a time and a number of days after it. The latest counts."""
    due, extension, extra = rules.settings.due, terms.get("extensions"), terms.get("extra_days")
    if isinstance(extension, datetime):
        return [(extension, 0), (due, extra)] if due and extra else [(extension, 0)]
    return [(due, (extension or 0) + (extra or 0))] if due else []


def _counts(rules: Rules, handed_in: datetime, due: datetime, extra_days: float) -> set[int]:
    """One count of days, or several if the time could mean moments that differ in it."""
    moments = [handed_in]
    if handed_in.time() == time.max:  # a bare date stands for any second of that day
        moments = [handed_in.replace(microsecond=0), datetime.combine(handed_in, time.min)]
    grace = timedelta(minutes=rules.late.grace_minutes)
    return {
        _started_days(reading.astimezone(UTC) - grace, _later(deadline, extra_days))
        for moment in moments
        for reading in _readings(moment, rules.zone)
        for deadline in _readings(due, rules.zone)
    }


def _ends_before_due(rules: Rules, extension: object) -> bool:
    if not (isinstance(extension, datetime) and rules.settings.due):
        return False
    ends, due = (_readings(moment, rules.zone) for moment in (extension, rules.settings.due))
    return max(e.timestamp() for e in ends) + 1 < min(d.timestamp() for d in due)


def _readings(moment: datetime, zone: ZoneInfo | None) -> list[datetime]:
    """A time in the hour that the clocks repeat or skip has two readings."""
    if moment.tzinfo is None:
        return [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return [moment.astimezone(zone) if zone else moment]


def _later(deadline: datetime, days: float) -> datetime:
    # Adding even zero would forget which pass through a repeated hour was meant.
    return deadline + timedelta(days=days) if days else deadline


def _started_days(moment: datetime, deadline: datetime) -> int:
    """A day ends at the deadline's time on the wall clock, so it may last 23 or 25 hours."""
    if moment <= deadline.astimezone(UTC):
        return 0
    days = max(1, (moment - deadline).days - 1)
    while moment > (deadline + timedelta(days=days)).astimezone(UTC):
        days += 1
    return days
