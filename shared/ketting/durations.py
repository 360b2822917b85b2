"""A length of time, as people type and read it."""

import re
from fractions import Fraction

from ketting.errors import InvalidInput
from ketting.text import quoted

MINUTE_MS, HOUR_MS, DAY_MS = 60_000, 3_600_000, 86_400_000

_UNITS = {"ms": 1, "min": MINUTE_MS, "m": MINUTE_MS, "s": 1000, "h": HOUR_MS, "d": DAY_MS}
_NUMBER = r"[0-9][0-9_]{0,19}(?:\.[0-9]{1,9})?"
_PART = re.compile(rf"({_NUMBER}) ?({'|'.join(_UNITS)}) ?")


def read_duration(text: str, least: int = 0, most: int = 10**12, bare: str | None = "ms") -> int:
    """Read a duration into milliseconds. `bare` is the unit of a number alone, if it may be.

    >>> [read_duration(each) for each in ("250", "1.5s", "5min", "1h 30m")]
    [250, 1500, 300000, 5400000]
    """
    typed = " ".join(text.lower().split())
    if bare and re.fullmatch(_NUMBER, typed):
        typed += bare
    parts = _PART.findall(typed)
    if not parts or _PART.sub("", typed):
        raise InvalidInput(f"{quoted(text)} is no duration such as 500ms, 90s, 5min, 24h or 3d")
    ms = sum(Fraction(number.replace("_", "")) * _UNITS[unit] for number, unit in parts)
    if ms % 1:
        raise InvalidInput(f"{quoted(text)} is no whole number of milliseconds")
    if not least <= ms <= most:
        bound = f"at least {duration(least)}" if ms < least else f"at most {duration(most)}"
        raise InvalidInput(f"it has to be {bound}, not {duration(int(ms))}")
    return int(ms)


def duration(ms: int) -> str:
    """Write a duration exactly, in the largest unit that fits. `read_duration` reads it back.

    >>> [duration(each) for each in (500, 1500, 90_000, DAY_MS, 3 * DAY_MS)]
    ['500 ms', '1.5 s', '90 s', '24 h', '3 d']
    """
    if 0 < ms < 1000:
        return f"{ms} ms"
    for unit, least in ("d", 2 * DAY_MS), ("h", HOUR_MS), ("min", MINUTE_MS):
        if ms >= least and ms % _UNITS[unit] == 0:
            return f"{ms // _UNITS[unit]} {unit}"
    return f"{ms / 1000:.3f}".rstrip("0").removesuffix(".") + " s"
