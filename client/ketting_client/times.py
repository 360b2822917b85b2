"""A moment to come, as people type it."""

import re
from datetime import datetime, timedelta

from ketting.durations import read_duration
from ketting.errors import InvalidInput
from ketting.text import quoted

_FROM_NOW = re.compile(r"(?:\+|in )?([^:]*)", re.IGNORECASE)
_ON_THE_CLOCK = re.compile(r"(?:([0-9]{4}-[0-9]{2}-[0-9]{2})[ T]+)?([0-9]{1,2})(:[0-9]{2}.*)")


def read_time(text: str, now: datetime) -> int:
    """Read a time into milliseconds since 1970. By default it is local, and today's.

    >>> now = datetime.fromisoformat("2030-01-01 12:00Z")
    >>> read_time("+90m", now) == read_time("2030-01-01 14:30+01:00", now)
    True
    """
    try:
        moment = _moment(text.strip(), now)
    except (InvalidInput, ValueError, OverflowError, OSError):
        forms = "14:30, 2030-05-17 14:30 or +10m"
        raise InvalidInput(f"{quoted(text)} is no time; write it as {forms}") from None
    if moment < now:
        raise InvalidInput(f"{moment:%Y-%m-%d %H:%M} has passed")
    return round(1000 * moment.timestamp())


def _moment(text: str, now: datetime) -> datetime:
    if delay := _FROM_NOW.fullmatch(text):
        return now + timedelta(milliseconds=read_duration(delay[1], bare=None))
    # A date alone could mean that day's start or its end.
    if (parts := _ON_THE_CLOCK.fullmatch(text)) is None:
        raise ValueError(text)
    day = parts[1] or now.astimezone().date()
    return datetime.fromisoformat(f"{day} {parts[2]:0>2}{parts[3]}").astimezone()
