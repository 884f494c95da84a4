"""Counting started days after a deadline, across changes of the clocks."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


def possible_days_late(
    handed_in: datetime, due: datetime, extra_days: int, grace: timedelta, zone: ZoneInfo | None
) -> set[int]:
    """One count, or two if a time in the hour that the clocks repeat or skip decides it."""
    return {
        _started_days(moment.astimezone(UTC) - grace, _later(deadline, extra_days))
        for moment in _readings(handed_in, zone)
        for deadline in _readings(due, zone)
    }


def _readings(time: datetime, zone: ZoneInfo | None) -> list[datetime]:
    if time.tzinfo is None:
        return [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return [time.astimezone(zone) if zone else time]


def _later(deadline: datetime, days: int) -> datetime:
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
