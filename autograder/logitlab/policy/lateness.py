"""Count the days that work is late, from the student's own deadline and across clock changes."""

import math
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from logitlab.policy.entries import Terms
from logitlab.policy.holds import Code, Hold
from logitlab.policy.rules import Rules

MAX_DAYS_FROM_DUE = 180  # a typed time that is further off has the wrong year


class _Deadline(NamedTuple):
    """A time, and the days that the student has been granted after it."""

    due: datetime
    extra_days: float


def days_late(
    rules: Rules, terms: Terms, key: str, submitted_at: datetime | None, late_flag: str = ""
) -> int | Hold:
    """Return how many started days the work is late, or a hold that says why that cannot be told.

    The instructor's `days_late` counts first, then their `handed_in`, and then the download's
    `submitted_at`. `key` names the student in messages. If the LMS calls the work late without
    giving a time, `late_flag` is a sentence that says so.
    """
    if conflicts := [hold for hold in terms.conflicts if hold.code is Code.HOW_LATE]:
        return conflicts[0]
    if terms.get("days_late") is not None:
        return _stated_days(rules, terms, key)

    handed_in = terms.get("handed_in") or submitted_at
    deadlines = _deadlines(rules, terms)
    if late_flag and not (handed_in and deadlines):
        give_time, the_days = _remedies(rules, key)
        how = f"{give_time}, which works with `due` and extensions, or {the_days}."
        return Hold(Code.HOW_LATE, late_flag, how)
    if handed_in is None:
        return 0
    if not deadlines:
        why = f"{rules.table_name()} has no `due`, so nobody's lateness is known."
        return Hold(Code.NO_DUE, why, "Add it, or put `late.percent_per_day = 0` there.")
    if handed_in.tzinfo is None and rules.zone is None:
        why = "The hand-in time has no time zone."
        return Hold(Code.HOW_LATE, why, "Set `timezone` in course.toml.")
    return _days_after_deadline(rules, terms, key, handed_in, deadlines)


def _remedies(rules: Rules, key: str) -> tuple[str, str]:
    """Return the two phrases with which a hold asks for the student's time, or for their days."""
    return (
        f"Give the time for {key!r} in {rules.table_name('handed_in')}",
        f"the days for {key!r} in {rules.table_name('days_late')}",
    )


def _stated_days(rules: Rules, terms: Terms, key: str) -> int | Hold:
    """Return the days that the instructor has stated, less the student's `extra_days`."""
    stated, extra = terms.get("days_late"), terms.get("extra_days") or 0
    if extra % 1 and stated > extra:
        give_time, _ = _remedies(rules, key)
        why = "With `extra_days` in parts of a day, the hour decides lateness."
        return Hold(Code.HOW_LATE, why, f"{give_time}, in place of the days.")
    return max(int(stated) - math.ceil(extra), 0)


def _days_after_deadline(
    rules: Rules, terms: Terms, key: str, handed_in: datetime, deadlines: list[_Deadline]
) -> int | Hold:
    """Count the days from the latest deadline, unless a time is ambiguous or seems mistyped."""
    give_time, the_days = _remedies(rules, key)
    if terms.get("handed_in") and all(_is_implausibly_far(handed_in, d.due) for d in deadlines):
        why = f"The time of {key!r} is over {MAX_DAYS_FROM_DUE} days from the deadline."
        return Hold(Code.HOW_LATE, why, f"Mend its year, or give {the_days}.")

    for_each_deadline = [_possible_day_counts(rules, handed_in, d) for d in deadlines]
    counts = min(for_each_deadline, key=max)  # the deadline that is kindest to the student
    if len(counts) > 1 and _is_date_only(handed_in):
        return Hold(Code.HOW_LATE, "The hour decides lateness.", f"{give_time}, with its hour.")
    if len(counts) > 1:
        why = "The clocks changed in the hour that decides lateness."
        return Hold(Code.HOW_LATE, why, f"Give {the_days}.")
    days = counts.pop()
    if days and _ends_before_due(rules, terms.get("extensions")):
        why = f"The extension of {key!r} ends before `due`."
        return Hold(Code.HOW_LATE, why, f"Mend its date, or give {the_days}.")
    return days


def _is_date_only(moment: datetime) -> bool:
    """Say whether only a date was typed. Such a time is stored as the day's last microsecond."""
    return moment.time() == time.max


def _is_implausibly_far(handed_in: datetime, due: datetime) -> bool:
    return abs((handed_in.date() - due.date()).days) > MAX_DAYS_FROM_DUE


def _deadlines(rules: Rules, terms: Terms) -> list[_Deadline]:
    """Return the student's deadlines, of which the latest counts. Empty if they have none.

    An extension in days adds to their `extra_days`. One that is a date stands beside them.
    """
    due = rules.settings.due
    extension, extra_days = terms.get("extensions"), terms.get("extra_days")
    if isinstance(extension, datetime):
        deadlines = [_Deadline(extension, 0)]
        if due and extra_days:
            deadlines.append(_Deadline(due, extra_days))
        return deadlines
    if due:
        return [_Deadline(due, (extension or 0) + (extra_days or 0))]
    return []


def _possible_day_counts(rules: Rules, handed_in: datetime, deadline: _Deadline) -> set[int]:
    """Return each number of late days that the two times could mean. Usually there is one."""
    times = [handed_in]
    if _is_date_only(handed_in):  # it stands for any second of that day, so try the last and first
        times = [handed_in.replace(microsecond=0), datetime.combine(handed_in, time.min)]
    grace = timedelta(minutes=rules.late.grace_minutes)
    moments = [moment for typed in times for moment in _possible_moments(typed, rules.zone)]
    ends = [
        _add_days(due, deadline.extra_days) for due in _possible_moments(deadline.due, rules.zone)
    ]
    return {
        _started_days(moment.astimezone(UTC) - grace, end) for moment in moments for end in ends
    }


def _ends_before_due(rules: Rules, extension: object) -> bool:
    """Say whether the extension is a date that lies more than a second before `due`."""
    if not (isinstance(extension, datetime) and rules.settings.due):
        return False
    latest_end = max(m.timestamp() for m in _possible_moments(extension, rules.zone))
    earliest_due = min(m.timestamp() for m in _possible_moments(rules.settings.due, rules.zone))
    return latest_end + 1 < earliest_due


def _possible_moments(moment: datetime, zone: ZoneInfo | None) -> list[datetime]:
    """Return the moments that a time may mean, in the course's zone if it has one.

    A time without a zone gives two. They differ only in the hour that the clocks repeat or skip.
    """
    if moment.tzinfo is None:
        return [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return [moment.astimezone(zone) if zone else moment]


def _add_days(deadline: datetime, days: float) -> datetime:
    # Adding even zero would forget which pass through a repeated hour was meant.
    return deadline + timedelta(days=days) if days else deadline


def _started_days(moment: datetime, deadline: datetime) -> int:
    """Return how many days have begun between the deadline and `moment`.

    A day ends at the deadline's time on the wall clock, so it may last 23 or 25 hours.
    """
    if moment <= deadline.astimezone(UTC):
        return 0
    days = max(1, (moment - deadline).days - 1)  # a safe underestimate, to count up from
    while moment > (deadline + timedelta(days=days)).astimezone(UTC):
        days += 1
    return days
