"""Names that could pass for another, by Unicode's confusables (UTS #39).

This only judges new names. Which spellings are one and the same name is for `name_key`.
"""

import re
import unicodedata
from functools import cache

from confusable_homoglyphs.utils import load  # type: ignore[import-untyped]

from ketting.protocol.names import HOUSE_LEVELS, name_key

# Letters and symbols that show as a gap.
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159]")
# A dot on a letter that has one, and a mark on top of the same mark.
_UNSEEN = re.compile("(?<=[ijl])\u0307|([\u0300-\u036f])(?=\\1)")


def look(name: str) -> str:
    """What look-alikes have in common. It is stored, so that an index can find them."""
    return _UNSEEN.sub("", _skeleton(name_key(_skeleton(name)))).replace("i", "l")


def look_alike(first: str, second: str) -> bool:
    """A capital I passes for a small l, but that doesn't make Ian look like Lan."""
    return look(first) == look(second) and (
        _strokes(first) == _strokes(second)
        or _strokes(name_key(first)) == _strokes(name_key(second))
    )


def is_legible(name: str) -> bool:
    """Whether it has something to see, and no letter that poses as a space."""
    categories = {unicodedata.category(char)[0] for char in name_key(name)}
    return not (_BLANKS.search(name) or categories.isdisjoint("LNPS"))


def is_reserved(name: str) -> bool:
    """Whether it looks like a house bot's name, or like the placeholder of an erased one."""
    levels = "|".join(map(look, HOUSE_LEVELS))
    return bool(re.fullmatch(rf"house ({levels})( [\dlo]+)?|erased \d{{6}}", look(name)))


def _strokes(name: str) -> list[str]:
    return re.findall("[ilL]", _skeleton(name))


def _skeleton(text: str) -> str:
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).translate(_shapes()))


@cache
def _shapes() -> dict[int, str]:
    """For each character that looks like something else, the usual form of that shape."""
    # The library lists each pair in both directions, with marks around right-to-left text.
    alikes = {
        key.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for key, others in load("confusables.json").items()
    }
    return {
        ord(char): usual
        for char, (usual, *more) in alikes.items()
        if len(char) == 1 and not more
        if len(usual) > 1 or len(alikes[usual]) > 1 or usual < char
    }
