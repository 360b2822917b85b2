"""What the lines of a word list mean: a title, one entry each, or words with spaces between."""

import re

from ketting.spreadsheet import Line
from ketting.words.puzzle import MAX_WORD_LENGTH

# Small words that tie a phrase together, in English, Dutch and French.
_LINKS = frozenset(
    """
    a an the to of and at for from in on up with my your is are i you he she it we they
    de het een 's 't te van en met naar op aan uit voor ik jij je hij zij ze wij mijn zich zijn
    le la les un une des du au aux à et tu il elle nous vous ils elles se mon ma mes est
    """.split()  # noqa: SIM905
)
_ARTICLES = frozenset(("a", "an", "the", "de", "het", "een", "le", "la", "les", "un", "une"))
_COLUMN_NAMES = frozenset(("word", "words", "woord", "woorden", "mot", "mots"))
_ABOUT_THE_LIST = re.compile(
    r"\b(words|word ?list|spelling\w*|vocabula\w+|\w*woorden(lijst)?|woordpakket|mots|dict[eé]e)\b"
)


def entries_by_line(lines: list[Line]) -> list[Line]:
    """The lines without the title, with one entry in each cell."""
    if len(lines) > 1 and _is_title(lines[0].cells, lines[1:]):
        lines = lines[1:]
    parted = _spaces_part_words(lines)
    return [
        Line(number, " ".join(cells).split() if parted or _is_too_long(cells) else cells)
        for number, cells in lines
    ]


def _is_too_long(cells: list[str]) -> bool:
    return len(cells) == 1 and sum(map(len, _words(cells[0]))) > MAX_WORD_LENGTH


def _spaces_part_words(lines: list[Line]) -> bool:
    """Whether spaces part words: only if the lines can't be entries, such as "ice cream"."""
    spaced = [_words(cells[0]) for _, cells in lines if len(cells) == 1 and " " in cells[0]]
    if len(spaced) <= len(lines) / 2:
        return False
    too_long = sum(_is_too_long(cells) for _, cells in lines) >= len(spaced) / 2
    unlinked = sum(len(words) > 2 and _LINKS.isdisjoint(words) for words in spaced)
    return len(lines) == 1 or too_long or unlinked > len(spaced) / 2


def _is_title(cells: list[str], rest: list[Line]) -> bool:
    text = " ".join(cells)
    if text.endswith(":") or text == "sep=" or (" " in text and re.search(r"[\d:]", text)):
        return True
    if len(cells) != 1 or _words(text)[0] in _ARTICLES:
        return False
    entries = [cell for line in rest for cell in line.cells]
    capital = text[0].isupper() and not any(entry[0].isupper() for entry in entries)
    if " " not in text:
        return capital and text.lower() in _COLUMN_NAMES
    if _ABOUT_THE_LIST.search(text.lower()):
        return True
    # Else a phrase is a title only if it is written unlike all that follows.
    return not any(" " in entry for entry in entries) and (capital or len(entries) > len(rest))


def _words(text: str) -> list[str]:
    return re.sub("[‘’]", "'", text.lower()).split()
