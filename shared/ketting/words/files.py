"""Word lists, and words with their totals, as people save them."""

import re
import unicodedata
from collections.abc import Sequence, Sized

from ketting import spreadsheet
from ketting.errors import InvalidInput, located
from ketting.reasons import Reason
from ketting.words.layout import entries_by_line
from ketting.words.puzzle import MAX_WORD_LENGTH

MAX_LISTED_WORDS = 2000

_Place = dict[str, int]

_BULLET = re.compile(r"^ *(?:[-*•]|[0-9]+[.)])[ \t]+", re.MULTILINE)
_NO_TOTAL = ("", "?", "-", "n/a", "nan", "inf")
_LIGATURES = str.maketrans({"Œ": "OE", "Æ": "AE", "ẞ": "SS"})
_JOINERS = " -‐‑'’‘ʼ`´"
# A letter can take several code points, but only a few. Normalising many takes quadratic time.
_MAX_ENTRY = 8 * MAX_WORD_LENGTH


def plain_word(text: str) -> str:
    """A word in capitals, without its accents, hyphens, apostrophes and spaces.

    >>> plain_word("Arc-en-ciel"), plain_word("cœur"), plain_word("één")
    ('ARCENCIEL', 'COEUR', 'EEN')
    """
    if len(text) > _MAX_ENTRY:
        raise _wrong_length(text)
    parts = unicodedata.normalize("NFKD", text).upper().translate(_LIGATURES)
    word = "".join(c for c in parts if c not in _JOINERS and not unicodedata.combining(c))
    for char in word:
        if not char.isupper():
            raise InvalidInput(Reason.NOT_A_LETTER(letter=char, word=text))
    if not 1 <= len(word) <= MAX_WORD_LENGTH:
        raise _wrong_length(text)
    return word


def _wrong_length(text: str) -> InvalidInput:
    return InvalidInput(Reason.WORD_LENGTH(n=MAX_WORD_LENGTH, word=text))


def read_words(data: bytes | str) -> list[str]:
    r"""The different words in a file, in their order: one a line, with commas, or in JSON.

    >>> read_words("Week 12\r\nKat, vis\r\ncafé\r\n")
    ['KAT', 'VIS', 'CAFE']
    """
    text = spreadsheet.file_text(data)
    entries = _json_entries(text) if spreadsheet.is_json(text) else _text_entries(text)
    if not entries:
        raise InvalidInput(Reason.NO_WORDS())
    check_listed(entries)
    return list(dict.fromkeys(_word(entry, place) for place, entry in entries))


def read_clues(data: bytes | str) -> tuple[list[str], list[int]]:
    r"""Words and their totals, one pair a line. Words without totals count up from zero.

    >>> read_clues("o = 3\nbob = 5"), read_clues("nul, een")
    ((['O', 'BOB'], [3, 5]), (['NUL', 'EEN'], [0, 1]))
    """
    text = spreadsheet.file_text(data)
    pairs = _json_pairs(text) if spreadsheet.is_json(text) else _text_pairs(text)
    if pairs:
        check_listed(pairs)
        words = [_word(word, place) for place, word, _ in pairs]
        return words, [_total(total, place) for place, _, total in pairs]
    words = read_words(text)
    return words, list(range(len(words)))


def check_listed(entries: Sized) -> None:
    if len(entries) > MAX_LISTED_WORDS:
        raise InvalidInput(Reason.TOO_MANY_WORDS(found=len(entries), n=MAX_LISTED_WORDS))


def _word(entry: object, place: _Place) -> str:
    with located(**place):
        if not isinstance(entry, str):
            raise InvalidInput("not a word")
        return plain_word(entry)


def _total(cell: object, place: _Place) -> int:
    with located(**place):
        return spreadsheet.whole_number(cell)


def _json_entries(text: str) -> Sequence[tuple[_Place, object]]:
    entries = spreadsheet.read_json(text)
    if not isinstance(entries, list):
        raise InvalidInput('a word list in JSON is a list, such as ["cat", "dog"]')
    check_listed(entries)
    return [({"item": at}, entry) for at, entry in enumerate(entries, 1)]


def _text_entries(text: str) -> Sequence[tuple[_Place, object]]:
    filled = spreadsheet.filled_lines(_BULLET.sub("", text), keep=spreadsheet.HEADINGS_WITH_HASH)
    lines = spreadsheet.split_cells(_with_commas(filled), ",")
    return [({"line": number}, entry) for number, row in entries_by_line(lines) for entry in row]


def _with_commas(lines: dict[int, str]) -> dict[int, str]:
    return {number: re.sub("[;\t]", ",", line) for number, line in lines.items()}


def _json_pairs(text: str) -> Sequence[tuple[_Place, str, object]]:
    totals = spreadsheet.read_json(text)
    if not isinstance(totals, dict):
        return []
    return [({"item": at}, *pair) for at, pair in enumerate(totals.items(), 1)]


def _text_pairs(text: str) -> Sequence[tuple[_Place, str, object]]:
    """Each word with its place and its total; nothing if the file has no totals."""
    filled = spreadsheet.filled_lines(_BULLET.sub("", text))
    below_title = list(filled.values())[1:] or list(filled.values())
    sample = next((line for line in reversed(below_title) if re.search(r"\d", line)), None)
    if sample is None:
        return []
    pairs: list[tuple[_Place, str, object]] = []
    last = max(filled)
    for number, padded in spreadsheet.split_cells(
        filled, spreadsheet.separator_in(sample, "=\t;:,")
    ):
        cells = [cell for cell in padded if cell]
        if len(cells) == 2 and re.search(r"\d", cells[1]):
            pairs.append(({"line": number}, cells[0], cells[1]))
        elif pairs or number == last or _is_broken_clue(padded):
            raise InvalidInput(f"line {number}: expected one word and its total, such as BOB=5")
    return pairs


def _is_broken_clue(cells: list[str]) -> bool:
    """Whether a line is a word with no total or too much beside it, and not a title or header."""
    word, *rest = cells
    if not rest or not word.isalpha() or word == "sep":
        return False
    return rest[0].lower() in _NO_TOTAL or any(map(spreadsheet.is_numeric, rest))
