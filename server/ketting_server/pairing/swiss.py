"""Swiss pairing: each round, those who stand close together meet, and if possible not again."""

from collections.abc import Collection, Mapping, Sequence
from math import ceil, log2

from ketting_server.pairing.swiss_pairs import pair_twos
from ketting_server.pairing.swiss_past import Past, SwissRound, Table, after
from ketting_server.pairing.swiss_tables import pair_tables


def usual_swiss_rounds(entrants: int) -> int:
    """Enough to leave one unbeaten, and two more to sort the others.

    >>> [usual_swiss_rounds(entrants) for entrants in (2, 4, 5, 8, 40, 100)]
    [1, 3, 5, 5, 8, 9]
    """
    return min(ceil(log2(entrants)) + 2, entrants - 1 + entrants % 2)


def pair_swiss(
    ranked: Sequence[str],
    seats: int,
    earlier: Sequence[Table],
    byes: Mapping[str, int],
    rounds_left: int = 1,
    missed: Collection[str] = (),
) -> SwissRound:
    """The next round's tables, by seat, and who has a bye.

    `ranked` has the best first, `rounds_left` counts this round, and those who have `missed` a
    round are the last to get a bye.
    """
    blank = {name: Past(byes.get(name, 0), name in missed) for name in ranked}
    pasts = after(blank, SwissRound(list(earlier), []))
    seats = min(seats, len(ranked))
    return (
        pair_twos(ranked, pasts, rounds_left) if seats == 2 else pair_tables(ranked, pasts, seats)
    )
