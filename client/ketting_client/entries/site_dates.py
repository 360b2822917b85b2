"""The moment in the name that Brightspace gives an attempt, in English, Dutch or French."""

import re
from datetime import datetime

from ketting.roster.names import plain_words

# How each month's names and their short forms start, without accents.
_MONTHS = (
    *("jan", "feb|fev", "mar|maa|mrt", "apr|avr", "may|mei|mai", "jun|juin"),
    *("jul|juil", "aug|aou", "sep", "oct|okt", "nov", "dec"),
)
# A file's name can't hold a colon, so 9:05 comes as 905, 9_05 or 9 h 05.
_TIME = r"(?P<hour>\d\d?)(?: ?[hu:] ?| )?(?P<minute>\d\d)(?: ?(?P<half>[ap]) ?m)?(?: uur)?"
_DAY, _YEAR, _MONTH = r"(?P<day>\d\d?)(?:er)?", r"(?P<year>\d{4})", r"(?P<month>[a-z]+)"
_DATES = (
    f"{_MONTH} {_DAY} {_YEAR}",
    f"{_DAY} {_MONTH} {_YEAR}",
    rf"{_YEAR} (?P<month>\d\d) {_DAY}",
)


def moment_in(text: str) -> datetime | None:
    """Read a date with its time, unless it is in doubt, as 01-02-2030 is.

    >>> str(moment_in("Jan 9, 2030 1205 AM")), str(moment_in("1er févr. 2030 à 14 h 05"))
    ('2030-01-09 00:05:00', '2030-02-01 14:05:00')
    """
    plain = " ".join(plain_words(text))
    for date in _DATES:
        if found := re.fullmatch(rf"(?:[a-z]+ )?{date} (?:(?:at|om|a) )?{_TIME}", plain):
            hour = int(found["hour"])
            if found["half"]:
                hour = hour % 12 + 12 * (found["half"] == "p")
            year, day, minute = (int(found[part]) for part in ("year", "day", "minute"))
            try:
                return datetime(year, _month(found["month"]), day, hour, minute)
            except ValueError:
                return None
    return None


def _month(text: str) -> int:
    named = (number for number, starts in enumerate(_MONTHS, 1) if re.match(starts, text))
    return next(named, None) or int(text)
