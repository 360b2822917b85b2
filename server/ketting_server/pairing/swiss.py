"""Swiss pairing: each round, those who stand close together meet, and if possible not again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from math import ceil, log2

Table = tuple[str, ...]

_MOST_TRIES = 20_000  # late in a long tournament, there may be no round without a repeat


def usual_swiss_rounds(entrants: int) -> int:
    """Enough to leave one unbeaten, and two more to sort the others.

    >>> [usual_swiss_rounds(entrants) for entrants in (2, 4, 5, 8, 40, 100)]
    [1, 3, 5, 5, 8, 9]
    """
    return min(ceil(log2(entrants)) + 2, entrants - 1 + entrants % 2)


def pair_swiss(
    ranked: Sequence[str], seats: int, earlier: Sequence[Table], byes: Mapping[str, int]
) -> tuple[list[Table], list[str]]:
    """The next round's tables, by seat, and who has a bye. `ranked` has the best first."""
    seats = min(seats, len(ranked))
    worst_first = ranked[::-1]
    resting = sorted(worst_first, key=lambda name: byes.get(name, 0))[: len(ranked) % seats]
    playing = [name for name in ranked if name not in resting]
    met: Counter[Table] = Counter(pair for table in earlier for pair in permutations(table, 2))
    tables = _new_pairs(playing, met, iter(range(_MOST_TRIES))) if seats == 2 else None
    taken = Counter(place for table in earlier for place in enumerate(table))
    return [_seated(each, taken) for each in tables or _fill(playing, seats, met)], resting


def _new_pairs(ranked: list[str], met: Counter[Table], tries: Iterator[int]) -> list[Table] | None:
    """Pair from the top, and go back on a pair if it leaves only repeats for the others."""
    if not ranked:
        return []
    best, *others = ranked
    for rival, _ in zip((each for each in others if not met[best, each]), tries, strict=False):
        rest = _new_pairs([each for each in others if each != rival], met, tries)
        if rest is not None:
            return [(best, rival), *rest]
    return None


def _fill(ranked: list[str], seats: int, met: Counter[Table]) -> Iterator[Table]:
    """Fill tables from the top, each seat with the best of those who know the table least."""
    left = list(ranked)
    while left:
        known, table = dict.fromkeys(left, 0), []
        for _ in range(seats):
            table.append(name := min(left, key=known.__getitem__))
            left.remove(name)
            for other in left:
                known[other] += met[name, other]
        yield tuple(table)


def _seated(table: Table, taken: Counter[tuple[int, str]]) -> Table:
    """Each seat goes to whoever has had it least, and then the later seats most."""
    left, seated = list(reversed(table)), []
    for seat in range(len(table)):
        needs = [(taken[seat, name] - taken[seat + 1, name], taken[seat, name]) for name in left]
        seated.append(left.pop(needs.index(min(needs))))
    return tuple(seated)
