"""Read a time as people and spreadsheets write it, and refuse one that could mean two times."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

from logitlab.support.errors import UserError

_ADVICE = "Write it like 2027-01-15 23:59."
# dateutil fills in what is missing from a default. Two defaults show whether anything was.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)


def parse_time(text: str) -> datetime:
    """Return the time that the text gives. A date alone means the end of that day."""
    # dateutil reads "GMT+2" as two hours behind, where people mean ahead.
    plain = re.sub(r"(?i)\b(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    try:
        readings, other_readings = (_possible_times(plain, default) for default in _DEFAULTS)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} cannot be read as a time. {_ADVICE}") from error
    if len(readings) > 1:
        days = " or ".join(f"{moment:%d %B %Y}" for moment in sorted(readings))
        raise UserError(f"{text!r} may mean {days}. {_ADVICE}")
    moment, with_other_default = readings.pop(), other_readings.pop()
    if moment.date() != with_other_default.date() or not 1970 <= moment.year <= 3000:
        raise UserError(f"{text!r} lacks the day, the month or the year. {_ADVICE}")
    has_hour = moment == with_other_default
    return moment if has_hour else datetime.combine(moment, time.max)


def _possible_times(text: str, default: datetime) -> set[datetime]:
    """Return what the text means in each order of day, month and year that it may be written in."""

    def read(*, day_first: bool = False, year_first: bool = False) -> datetime:
        return parser.parse(
            text, default=default, dayfirst=day_first, yearfirst=year_first, tzinfos=_time_zone
        )

    if re.match(r"\d{4}", text):
        return {read(year_first=True)}
    times = {read(), read(day_first=True)}
    # Slashes, a year of four digits and a month's name each show that the year is not first.
    if "/" not in text and not re.search(r"\d{4}|[A-Za-z]{3}", text):
        times.add(read(year_first=True))
    return times


def _time_zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Give dateutil the zone for an offset in seconds. Refuses a bare name, such as CST."""
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name:
        raise UserError(f"the zone {name!r} has several meanings. Give an offset, like -06:00.")
    return None
