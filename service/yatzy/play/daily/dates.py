"""Which day it is, and when a day's dice become public."""

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from yatzy.errors import invalid

FIRST_ZONE = timezone(timedelta(hours=14))  # where each date begins


def parse_date(text: str) -> date:
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        raise invalid("Must be a date of the form YYYY-MM-DD.", "date")
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise invalid(f"There is no such date as {text}: {error}.", "date") from None


def is_public(series: str, day: date, now: datetime, opens_in: tzinfo | None) -> bool:
    """A day opens at midnight in one zone, or else as soon as it has begun anywhere."""
    return not series.startswith("private") and day <= now.astimezone(opens_in or FIRST_ZONE).date()


def today(zone: tzinfo, now: datetime) -> tuple[date, int]:
    """The date in `zone`, and the whole seconds that are left of it."""
    day = now.astimezone(zone).date()
    # Timestamps, because subtracting local times would ignore a change of daylight saving.
    midnight = datetime.combine(day + timedelta(days=1), time.min, zone).timestamp()
    return day, max(0, int(midnight - now.timestamp()))
