"""Word lists, and words with their totals, as people save them."""

import re
import unicodedata

from ketting.errors import InvalidInput
from ketting.text import decode_text, quoted
from ketting.words.puzzle import MAX_WORD_LENGTH

_LIGATURES = str.maketrans({"Œ": "OE", "Æ": "AE", "ẞ": "SS"})
_JOINERS = " -‐‑'’"


def plain_word(text: str) -> str:
    """A word in capitals, without its accents, hyphens, apostrophes and spaces.

    >>> plain_word("Arc-en-ciel"), plain_word("cœur"), plain_word("één")
    ('ARCENCIEL', 'COEUR', 'EEN')
    """
    parts = unicodedata.normalize("NFKD", text).upper().translate(_LIGATURES)
    word = "".join(c for c in parts if c not in _JOINERS and not unicodedata.combining(c))
    for char in word:
        if not char.isupper():
            raise InvalidInput(f"{quoted(char)} in {quoted(text)} is not a letter with a capital")
    if not 1 <= len(word) <= MAX_WORD_LENGTH:
        raise InvalidInput(f"a word has 1 to {MAX_WORD_LENGTH} letters, unlike {quoted(text)}")
    return word


def read_words(data: bytes | str) -> list[str]:
    return [plain_word(word) for word in re.split(r"[,;\t\n]", decode_text(data)) if word.strip()]
