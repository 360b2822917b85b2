"""A roster: the names of those who may enter, and which of them a player's name stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from ketting.errors import InvalidInput
from ketting.text import printable, quoted

MAX_ROSTER = 500
MAX_LISTED_NAME = 100

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that have no accent to take off, but that a foreign keyboard lacks all the same.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""}
)
_BETWEEN_WORDS = re.compile(r"[\s,._\-‐–()/・]+")


def clean_roster(names: Sequence[str]) -> list[str]:
    """The names with single spaces, and without blank ones and repeats."""
    if len(names) > MAX_ROSTER:
        raise InvalidInput(f"a roster has at most {MAX_ROSTER} names")
    for name in names:
        if len(name) > MAX_LISTED_NAME:
            raise InvalidInput(f"{quoted(name)} is longer than {MAX_LISTED_NAME} characters")
    cleaned = (printable(" ".join(name.split())) for name in names)
    return list(dict.fromkeys(name for name in cleaned if name))


def find_on_roster(roster: Sequence[str], name: str) -> str | None:
    """The one listed name that a player's name stands for.

    Case, accents, punctuation and the order of the words don't matter. As a listed name may be
    too long for a player, two of its words will do, if they fit nobody else.

    >>> find_on_roster(["Vries, Zoë Anna de", "Jan de Vries"], "zoe de vries")
    'Vries, Zoë Anna de'
    >>> find_on_roster(["Vries, Zoë Anna de", "Jan de Vries"], "de Vries")
    """
    if name in roster:
        return name
    own, listed = _words(name), {line: _words(line) for line in roster}
    # Joined, since not every language puts a space between names.
    found = [line for line, words in listed.items() if "".join(words) == "".join(own)]
    found = found or [line for line, words in listed.items() if sorted(words) == sorted(own)]
    if not found and len(own) > 1:
        found = [line for line, words in listed.items() if Counter(own) <= Counter(words)]
    return found[0] if own and len(found) == 1 else None


def _words(name: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return [word for word in _BETWEEN_WORDS.split(plain.translate(_PLAIN_LETTERS)) if word]
