"""What the lines of a word list mean: a title, columns, one entry each, or spaced words."""

import re
from itertools import pairwise

from ketting.spreadsheet import Line, is_numeric, is_total, names_row_numbers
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
_BESIDE_WORDS = re.compile(
    "meaning|definition|translation|example|sentence|hint|level|points?|score|value|length|"
    "category|notes?|week|betekenis|definitie|vertaling|voorbeeld(zin)?|zin|niveau|punten|waarde|"
    "lengte|categorie|lidwoord|opmerking|sens|définition|traduction|exemple|phrase|valeur|catégorie"
)
_LANGUAGES = re.compile(
    "english|dutch|french|german|engels|nederlands|frans|duits|anglais|néerlandais|français|nl|fr|en"
)
_ROW_NUMBER = re.compile("[0-9]+[.)]?")
_LINES_ABOVE_HEADINGS = 5
_ABOUT_THE_LIST = re.compile(
    r"\b(words|word ?list|spelling\w*|vocabula\w+|\w*woorden(lijst)?|woordpakket|mots|dict[eé]e)\b"
)


def entries_by_line(lines: list[Line]) -> list[Line]:
    """The lines without titles, headings and numbers, with one entry in each cell."""
    under_headings = _under_headings(lines)
    lines = [
        Line(number, filled)
        for number, cells in _without_numbering(_without_total(under_headings or lines))
        if (filled := [cell for cell in cells if cell])
    ]
    if not under_headings and len(lines) > 1 and _is_title(lines[0].cells, lines[1:]):
        lines = lines[1:]
    parted = _spaces_part_words(lines)
    return [
        Line(number, " ".join(cells).split() if parted or _is_too_long(cells) else cells)
        for number, cells in lines
    ]


def _under_headings(lines: list[Line]) -> list[Line]:
    """The columns that hold words, if a row of headings says which those are."""
    for at, (_, cells) in enumerate(lines[:-1][:_LINES_ABOVE_HEADINGS]):
        headings = {column: cell.lower() for column, cell in enumerate(cells) if cell}
        words = [column for column, cell in headings.items() if _names_words(cell)]
        others = [cell for column, cell in headings.items() if column not in words]
        below = _without_total(lines[at + 1 :])
        next_row = [cell.lower() for cell in below[0].cells if cell]
        is_known = all(map(_names_other, others)) or (
            any(map(_names_other, others)) and not all(map(str.islower, filter(None, cells)))
        )
        if (
            len(headings) > 1
            and words
            and is_known
            and not any(map(_LANGUAGES.fullmatch, next_row))
        ):
            kept = set(words)
            return [
                Line(number, [cell for column, cell in enumerate(row) if column in kept])
                for number, row in below
                if row != cells
            ]
        if len(headings) > 1 and not re.search(r"[\d:]", " ".join(cells)):
            break
    return []


def _names_words(heading: str) -> bool:
    return heading.rstrip(" 0123456789") in _COLUMN_NAMES or bool(_LANGUAGES.fullmatch(heading))


def _names_other(heading: str) -> bool:
    return names_row_numbers(heading) or is_total(heading) or bool(_BESIDE_WORDS.fullmatch(heading))


def _without_total(lines: list[Line]) -> list[Line]:
    last = [cell for cell in lines[-1].cells if cell] if len(lines) > 1 else []
    is_sum = len(last) > 1 and is_total(last[0]) and all(map(is_numeric, last[1:]))
    return lines[:-1] if is_sum else lines


def _without_numbering(lines: list[Line]) -> list[Line]:
    """Drop the cells that number the word to their right, if most lines start with one."""
    starts = (next(filter(None, cells), "") for _, cells in lines)
    if 2 * sum(bool(_ROW_NUMBER.fullmatch(start)) for start in starts) <= len(lines):
        return lines
    return [
        Line(number, [a for a, b in pairwise([*cells, ""]) if not (b and _ROW_NUMBER.fullmatch(a))])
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
