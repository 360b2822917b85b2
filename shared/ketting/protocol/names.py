"""Players' names: which are allowed, and which count as the same."""

import re
import unicodedata

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.text import printable

MAX_NAME = 24
HOUSE_LEVELS = ("random", "easy", "medium", "hard", "max")

_MOST_CODE_POINTS = 4 * MAX_NAME  # one letter can take several, but only a few
# Fillers, joiners and variation selectors count as printable, but show nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_HOUSE = re.compile(rf"house ({'|'.join(HOUSE_LEVELS)})( \d+)?")


def clean_name(name: str) -> str:
    """The name without the spaces around it, if it is a valid one."""
    name = name.replace("\u3000", " ").strip(" ")  # the space that Japanese keyboards type
    if len(name) > _MOST_CODE_POINTS or len(unicodedata.normalize("NFC", name)) > MAX_NAME:
        raise InvalidInput(Reason.NAME_TOO_LONG(n=MAX_NAME))
    if printable(name) != name:
        raise InvalidInput(Reason.NAME_UNPRINTABLE())
    if not name_key(name):
        raise InvalidInput(Reason.NAME_BLANK())
    return name


def name_key(name: str) -> str:
    """What two spellings of one name have in common.

    >>> name_key("ZOË") == name_key("zoe\u0308")
    True
    """
    if len(name) > _MOST_CODE_POINTS:
        return name  # it is nobody's, and normalising can take quadratic time
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(_INVISIBLE.sub("", folded).split())


def house_name(level: str, number: int) -> str:
    return f"House {level}" if number == 1 else f"House {level} {number}"


def house_level(name: str) -> str | None:
    """The level of the house bot that this name is reserved for, if any."""
    match = _HOUSE.fullmatch(name_key(name))
    return match[1] if match else None
