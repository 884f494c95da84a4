"""Reading a time as people and spreadsheets write it. What could mean two times is refused."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

from logitlab.support.errors import UserError

_ADVICE = "Write it like 2027-01-15 23:59."
# dateutil fills in what is missing from a default. Two defaults show whether anything was.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)


def parse_time(text: str) -> datetime:
    """A bare date means the end of that day."""
    # dateutil reads "GMT+2" as two hours behind, where people mean ahead.
    plain = re.sub(r"(?i)\b(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    if re.match(r"\d{4}", plain):
        orders = [(False, True)]
    else:  # is the day first? Is the year?
        is_year_last = "/" in plain or re.search(r"\d{4}|[A-Za-z]{3}", plain)
        orders = [(False, False), (True, False), (False, not is_year_last)]
    try:
        first, second = (
            {
                parser.parse(plain, default=default, dayfirst=day, yearfirst=year, tzinfos=_zone)
                for day, year in orders
            }
            for default in _DEFAULTS
        )
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} cannot be read as a time. {_ADVICE}") from error
    if len(first) > 1:
        days = " or ".join(f"{moment:%d %B %Y}" for moment in sorted(first))
        raise UserError(f"{text!r} may mean {days}. {_ADVICE}")
    moment, other = first.pop(), second.pop()
    if moment.date() != other.date() or not 1970 <= moment.year <= 3000:
        raise UserError(f"{text!r} lacks the day, the month or the year. {_ADVICE}")
    return moment if moment == other else datetime.combine(moment, time.max)


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name:
        raise UserError(f"the zone {name!r} has several meanings. Give an offset, like -06:00.")
    return None
