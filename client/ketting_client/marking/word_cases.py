"""The cases of the exercise `woordwaarde`.

It doesn't say what an empty word, list or series gives, nor whether equal words follow an alphabet
that is out of order. So no case asks.
"""

from collections.abc import Iterator
from random import Random
from string import ascii_uppercase

from ketting import words
from ketting_client.marking.exercise import Case, Exercise, Part, worked_out

_EXAMPLE = "the exercise's example"
_SEEDED = "other words and values"
_AGAIN = "a call doesn't depend on the one before"
_UNCHANGED = "the caller's list stays as it is"
_FRENCH = "ZERO,UN,DEUX,TROIS,QUATRE,CINQ,SIX,SEPT,HUIT,NEUF,DIX,ONZE,DOUZE,TREIZE"
_ENGLISH = "ZERO,ONE,TWO,THREE,FOUR,FIVE,SIX,SEVEN,EIGHT,NINE,TEN"
_SALLOWS = (
    "'ACDEFHINOPQRSTUXZ', [20, -19, 14, 16, -8, 17, 18, 7, 0, 2, -1, -4, 10, -21, -6, -22, -12]"
)
_A_TO_Z = (
    f"'{ascii_uppercase}', [-10, -14, 17, -6, -14, 17, 17, 5, -12, 6, 7, 18, 3, -6, -3, 15, -16, "
    "-15, -10, 11, -12, -13, -7, 20, -16, 17]"
)

#: What a case is about, and its lines.
_Lines = Iterator[tuple[str, ...]]


def exercise() -> Exercise:
    rng = Random(1990)
    return (
        _part("woordwaarde", _woordwaarde(rng)),
        _part("woordwaarden", _woordwaarden(rng)),
        _part("isgesorteerd", _isgesorteerd(rng)),
        _part("sorteer", _sorteer(rng), has_stand_in=False),
    )


def _part(name: str, cases: _Lines, has_stand_in: bool = True) -> Part:
    blames = name if has_stand_in else None
    return Part(
        name, tuple(Case(it, worked_out(lines, vars(words)), blames) for it, *lines in cases)
    )


def _woordwaarde(rng: Random) -> _Lines:
    for word in _FRENCH.split(",")[:5]:
        yield _EXAMPLE, f"woordwaarde('{word}', {_SALLOWS})"
    yield "a letter counts each time", "woordwaarde('BOBBEE', 'BEO', [1, 40, 300])"
    yield "a word of one letter", "woordwaarde('Z', 'AZ', [3, 7])"
    yield "a value can be negative", "woordwaarde('NEE', 'EN', [-4, 3])"
    yield "letters can have the same value", "woordwaarde('KAT', 'AKT', [5, 5, 2])"
    yield "the alphabet can be in any order", "woordwaarde('TAK', 'TSKA', [1, 20, 300, 4000])"
    yield _AGAIN, "woordwaarde('AB', 'AB', [1, 2])", "woordwaarde('AB', 'AB', [30, 40])"
    yield _UNCHANGED, "waarden = [3, 1, 2]", "woordwaarde('CAB', 'ABC', waarden)", "waarden"
    for _ in range(3):
        yield _SEEDED, f"woordwaarde({_arguments(rng, words=1)})"


def _woordwaarden(rng: Random) -> _Lines:
    for arguments in (
        f"'{_ENGLISH}', {_A_TO_Z}",
        f"'{_FRENCH}', {_SALLOWS}",
        f"'{_FRENCH}', {_A_TO_Z}",
    ):
        yield _EXAMPLE, f"woordwaarden({arguments})"
    yield "one word gives a tuple too", "woordwaarden('BOB', 'BEO', [1, 4, 3])"
    yield "a word can come twice", "woordwaarden('BOB,BEE,BOB', 'BEO', [1, 4, 3])"
    yield "words can have the same value", "woordwaarden('AB,C,BA', 'ABC', [1, -1, 0])"
    yield "the alphabet can be in any order", "woordwaarden('TAK,AS', 'TSKA', [1, 20, 300, 4000])"
    yield _AGAIN, "woordwaarden('A,AB', 'AB', [1, 2])", "woordwaarden('A,AB', 'AB', [30, 40])"
    yield _UNCHANGED, "waarden = [3, 1, 2]", "woordwaarden('CA,B', 'ABC', waarden)", "waarden"
    for count in (2, 5, 9):
        yield _SEEDED, f"woordwaarden({_arguments(rng, count)})"


def _isgesorteerd(rng: Random) -> _Lines:
    """Each case has a yes and a no, so that always giving the same answer earns nothing."""

    def calls(*arguments: object) -> Iterator[str]:
        return (f"isgesorteerd({each})" for each in arguments)

    up, down = tuple(range(14)), tuple(range(13, -1, -1))
    strict, falling, both = "strikt=True", "dalend=True", "dalend=True, strikt=True"
    yield _EXAMPLE, *calls(up, f"{up}, {falling}")
    yield _EXAMPLE, *calls(f"{up}, {strict}", f"{up}, {both}", f"{down}, {both}")
    yield "a series can be a list", *calls([1, 4, 9], [9, 4, 1], f"[9, 4, 1], {falling}")
    yield "only strikt forbids repeats", *calls([1, 2, 2, 3], f"[1, 2, 2, 3], {strict}")
    yield "only strikt forbids repeats", *calls(f"(3, 2, 2), {falling}", f"(3, 2, 2), {both}")
    yield (
        "equal numbers rise and fall, but not strictly",
        *calls([4, 4], f"[4, 4], {falling}", f"[4, 4], {strict}", f"[4, 4], {both}"),
    )
    yield "one number is always in order", *calls([7], f"[7], {both}", [7, 6])
    yield "numbers can be 0 or negative", *calls([-100, -9, 0, 2, 10], [0, -1], [-1, 0, -1])
    yield "dalend comes before strikt", *calls("[3, 3, 1], True", "[1, 3, 3], False, True")
    yield _UNCHANGED, "reeks = [3, 1, 2]", *calls("reeks"), "reeks", *calls([1, 2, 3])
    for options in ("", f", {falling}", f", {strict}", f", {both}"):
        series = sorted(rng.sample(range(-50, 50), 6), reverse=falling in options)
        swapped = ([*series[:at], series[at + 1], series[at], *series[at + 2 :]] for at in range(5))
        yield "every pair counts", *calls(*(f"{each}{options}" for each in (series, *swapped)))


def _sorteer(rng: Random) -> _Lines:
    yield _EXAMPLE, f"sorteer('{_ENGLISH}', {_A_TO_Z})"
    yield _EXAMPLE, f"sorteer('{_FRENCH}', {_SALLOWS}, True)"
    yield _EXAMPLE, f"sorteer('{_FRENCH}', {_A_TO_Z}, dalend=True)"
    yield "one word gives a list too", "sorteer('BOB', 'BEO', [1, 4, 3])"
    ties = "'BA,C,AAA,B,AB', 'ABC', [1, 2, 3]"
    yield "equal values go alphabetically", f"sorteer({ties})"
    yield "dalend reverses equal values too", f"sorteer({ties}, dalend=True)"
    starts = "'AB,A,ABB,B', 'AB', [5, 0]"
    yield "a word comes after its start", f"sorteer({starts})", f"sorteer({starts}, dalend=True)"
    yield "a word can come twice", "sorteer('BOB,BEE,O,BOB', 'BEO', [1, 4, 3])"
    yield "the alphabet can be in any order", "sorteer('TAK,AS,ST,K', 'TSKA', [1, 20, 300, -4000])"
    yield _AGAIN, "sorteer('A,B', 'AB', [1, 2])", "sorteer('A,B', 'AB', [40, 30])"
    yield _UNCHANGED, "waarden = [3, 1, 2]", "sorteer('CA,B', 'ABC', waarden)", "waarden"
    for options in ("", ", dalend=False", ", dalend=True"):
        yield _SEEDED, f"sorteer({_arguments(rng, words=9, largest=3)}{options})"


def _arguments(rng: Random, words: int, largest: int = 30) -> str:
    alphabet = "".join(sorted(rng.sample(ascii_uppercase, 7)))
    listed = ("".join(rng.choices(alphabet, k=rng.randint(2, 7))) for _ in range(words))
    return (
        f"'{','.join(listed)}', '{alphabet}', {[rng.randint(-largest, largest) for _ in alphabet]}"
    )
