"""Names that could pass for another, by Unicode's properties and its skeleton (UTS #39).

This only judges new names. Which spellings are one and the same name is for `name_key`.
"""

import unicodedata
from functools import cache

import regex
from confusable_homoglyphs.categories import alias as script_of  # type: ignore[import-untyped]
from confusable_homoglyphs.utils import load  # type: ignore[import-untyped]

from ketting.protocol.names import HOUSE_LEVELS, name_key

_IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Where an ignorable character changes the shape of its neighbours, and so belongs to the spelling.
_SHAPING = regex.compile(
    r"""
    (?<=[\p{jt=D}\p{jt=R}\p{jt=L}\p{jt=C}]\p{M}*) \p{Join_Control}  # Persian
    | (?<=[[\p{L}\p{M}]--\p{InSC=Other}]) \p{Join_Control}  # Indic scripts
    | (?<=\p{ExtPict}[\p{Emoji_Modifier}\ufe0f]?) \u200d (?=\p{ExtPict})  # emoji made of several
    | (?<=\p{ExtPict}) [\ufe0e\ufe0f] | (?<=\p{Emoji}) \ufe0f (?=\u20e3)  # in colour, or a keycap
    | (?<=[\p{L}&&[\p{Han}\p{Mongolian}\p{Myanmar}]]) \p{Variation_Selector}  # a letter's variant
    | (?<=\p{Hebrew}) \u034f (?=\p{M})  # the order of two vowel points
    """,
    regex.VERBOSE | regex.VERSION1,
)
# Letters and symbols that are drawn as a gap. Unicode has no property for that.
_BLANKS = regex.compile("[\u2800\u303f\ufffc\U00013441\U00013442\U0001d159]")
# A dot on a letter that has one, and a mark on top of the same mark.
_COVERED = regex.compile(r"(?<=[\p{Soft_Dotted}l])\u0307|(\p{Mn})(?=\1)")
_OF_ANY_SCRIPT = ("COMMON", "INHERITED", "Unknown")


def look(name: str) -> str:
    """What look-alikes have in common. It is stored, so that an index can find them."""
    return _COVERED.sub("", _skeleton(name_key(_skeleton(_shown(name))))).replace("i", "l")


def look_alike(first: str, second: str) -> bool:
    """Whether one passes for the other. A capital I does for a small l, but Ian not for Lan."""
    return look(first) == look(second) and (
        _strokes(first) == _strokes(second)
        or _strokes(name_key(first)) == _strokes(name_key(second))
    )


def is_legible(name: str) -> bool:
    """Whether it has something to see, and no character that shows nothing."""
    spelled = _SHAPING.sub("", name)
    categories = {unicodedata.category(char)[0] for char in name_key(name)}
    return _shown(spelled) == spelled and not categories.isdisjoint("LNPS")


def is_reserved(name: str) -> bool:
    """Whether it looks like a house bot's name, or like what stands in for an absent player."""
    levels = "|".join(map(look, HOUSE_LEVELS))
    pattern = rf"house ({levels})( [\dlo]+)?|(erased|{look('member')}) [\dlo]{{6}}"
    return bool(regex.fullmatch(pattern, look(name)))


def _shown(name: str) -> str:
    """The name without what shows nothing.

    Many scripts have a joiner or a filler among their marks. Those only do something to a letter
    of their own script. So a mark on another letter only counts if Unicode says what it looks like.
    """
    shown, base = "", ""
    for char in _BLANKS.sub(" ", _IGNORABLE.sub("", name)):
        if not unicodedata.category(char).startswith("M"):
            base = script_of(char)
        elif script_of(char) not in (base, *_OF_ANY_SCRIPT) and char not in _known_shapes():
            continue
        shown += char
    return shown


def _strokes(name: str) -> list[str]:
    return regex.findall("[ilL]", _skeleton(name))


def _skeleton(text: str) -> str:
    """Each character as the usual form of its shape.

    The first round is the standard's, as NFKD would make a Σ of the Ϲ that looks like C. The second
    adds the compatibility forms that the standard doesn't list.
    """
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_shapes())
    return unicodedata.normalize("NFKD", text)


@cache
def _shapes() -> dict[int, str]:
    """For each character that looks like something else, the usual form of that shape."""
    alikes = _alikes()
    return {
        ord(char): usual
        for char, (usual, *more) in alikes.items()
        if len(char) == 1 and not more
        if len(usual) > 1 or len(alikes[usual]) > 1 or usual < char
    }


@cache
def _known_shapes() -> set[str]:
    return set("".join(_alikes()))


def _alikes() -> dict[str, list[str]]:
    """Unicode's confusables, each pair in both directions."""
    return {  # the library puts marks around right-to-left text
        key.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for key, others in load("confusables.json").items()
    }
