"""Lee Sallows' puzzle: letter values that make the name of each number worth that number."""

from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting.words.puzzle import LettersPuzzle
from ketting.words.values import alphabet_of

# From zero to twenty. Accents are dropped, but German counts its umlauts as letters.
_NAMES = {
    "en": """ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE THIRTEEN
        FOURTEEN FIFTEEN SIXTEEN SEVENTEEN EIGHTEEN NINETEEN TWENTY""",
    "nl": """NUL EEN TWEE DRIE VIER VIJF ZES ZEVEN ACHT NEGEN TIEN ELF TWAALF DERTIEN
        VEERTIEN VIJFTIEN ZESTIEN ZEVENTIEN ACHTTIEN NEGENTIEN TWINTIG""",
    "fr": """ZERO UN DEUX TROIS QUATRE CINQ SIX SEPT HUIT NEUF DIX ONZE DOUZE TREIZE
        QUATORZE QUINZE SEIZE DIXSEPT DIXHUIT DIXNEUF VINGT""",
    "de": """NULL EINS ZWEI DREI VIER FÜNF SECHS SIEBEN ACHT NEUN ZEHN ELF ZWÖLF DREIZEHN
        VIERZEHN FÜNFZEHN SECHZEHN SIEBZEHN ACHTZEHN NEUNZEHN ZWANZIG""",
    "es": """CERO UNO DOS TRES CUATRO CINCO SEIS SIETE OCHO NUEVE DIEZ ONCE DOCE TRECE
        CATORCE QUINCE DIECISEIS DIECISIETE DIECIOCHO DIECINUEVE VEINTE""",
    "it": """ZERO UNO DUE TRE QUATTRO CINQUE SEI SETTE OTTO NOVE DIECI UNDICI DODICI TREDICI
        QUATTORDICI QUINDICI SEDICI DICIASSETTE DICIOTTO DICIANNOVE VENTI""",
}

# How many names can be right at once, and the smallest values for that, in alphabet order.
_RECORDS = {
    "en": (13, (-2, -6, 0, -7, 7, 9, 2, 1, 4, 3, 10, 5, 6, -9, -4, -3)),
    "nl": (14, (-2, 7, 11, -1, 2, 5, -5, 0, -9, 10, 3, -7, 13, 8, -13, 12, -4, -6)),
    "fr": (14, (15, 1, 16, -1, 9, 11, 0, 8, -10, -8, -4, -3, 12, 4, -7, -6, 14)),
    "de": (17, (6, -3, 2, -12, 9, 3, -5, -6, -1, -2, 12, 0, 5, 4, -11, -9, 8, 11, 1)),
    "es": (12, (-9, 20, 4, 7, 10, -19, -5, -11, -16, 9, 3, 17, -17, 18)),
    "it": (13, (-6, 21, -4, -3, -2, -11, 3, -9, 5, 11, 1, 9, 20, -5)),
}

NUMBER_NAME_LANGUAGES = tuple(_NAMES)


def names_to_twenty(language: str) -> list[str]:
    if language not in _NAMES:
        raise InvalidInput(
            f"there are no number names in {quoted(language)}: choose from {', '.join(_NAMES)}"
        )
    return _NAMES[language].split()


def number_names(language: str) -> tuple[LettersPuzzle, list[int]]:
    """The longest run from zero, in the narrowest range that allows it, and a solution."""
    names = names_to_twenty(language)
    run, values = _RECORDS[language]
    words, bound = names[:run], max(map(abs, values))
    return LettersPuzzle(alphabet_of(words), words, list(range(run)), -bound, bound), list(values)
