"""What a Swiss round is drawn from: each entrant's earlier rivals, seats and byes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Table = tuple[str, ...]  # by seat


class SwissRound(NamedTuple):
    tables: list[Table]
    resting: list[str]


class Past(NamedTuple):
    byes: int
    has_missed: bool  # a round, by coming late or staying away
    rivals: tuple[str, ...] = ()
    seats: tuple[int, ...] = ()  # from 0, oldest first


def after(pasts: Mapping[str, Past], played: SwissRound) -> dict[str, Past]:
    """The pasts with these games too, which may have players who have left since."""
    new = dict(pasts)
    for table in played.tables:
        for seat, name in enumerate(table):
            if own := new.get(name):
                rivals = own.rivals + table[:seat] + table[seat + 1 :]
                new[name] = Past(own.byes, own.has_missed, rivals, (*own.seats, seat))
    for name in played.resting:
        new[name] = new[name]._replace(byes=new[name].byes + 1)
    return new


def split_off_byes(
    ranked: Sequence[str], pasts: Mapping[str, Past], seats: int
) -> tuple[list[str], list[str]]:
    """Who plays, and who rests: the lowest of those with fewest byes.

    Among those, whoever has missed a round comes last, or coming late would earn a free point.
    """
    worst_first = ranked[::-1]
    queue = sorted(worst_first, key=lambda name: (pasts[name].byes, pasts[name].has_missed))
    resting = queue[: len(ranked) % seats]
    return [name for name in ranked if name not in resting], resting
