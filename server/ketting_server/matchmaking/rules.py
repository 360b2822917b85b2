"""Which of the waiting players sit down together."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from ketting_server.rooms.games import SETTINGS, check_settings
from ketting_server.rooms.records import Opened

# In rating points. Within a few seconds, anyone will do.
_FIRST_RANGE = 150
_WIDENING_PER_SECOND = 400

WALKOUTS_KEPT_MS = 86_400_000
_PAUSE_MS = 5 * 60_000


class Ticket(NamedTuple):
    id: str
    name: str
    bot: bool
    accepts_bots: bool
    strength: float
    since: int  # milliseconds, on a clock that is never set
    avoids: frozenset[str] = frozenset()  # who has blocked its player, or was blocked by them

    def suits(self, other: "Ticket") -> bool:
        if other.name in self.avoids:
            return False
        return (self.accepts_bots or not other.bot) and (other.accepts_bots or not self.bot)


def pair(tickets: Sequence[Ticket], seats: int, now: int, rng: Random) -> list[list[Ticket]]:
    """Full tables in random seat order. Who has waited longest picks the closest rivals.

    A player who waits on several connections takes part with the oldest ticket.
    """
    waiting: dict[str, Ticket] = {}
    for ticket in sorted(tickets, key=lambda ticket: ticket.since):
        waiting.setdefault(ticket.name, ticket)
    tables = []
    for first in list(waiting.values()):
        if len(waiting) < seats:
            break
        if first.name in waiting and (table := _table_for(first, waiting.values(), seats, now)):
            tables.append([waiting.pop(ticket.name) for ticket in rng.sample(table, seats)])
    return tables


def pause_ms(walkouts: Sequence[int], allowed: int, now: int) -> int:
    """How long a player who left these games before a first move still has to wait.

    Each one past those that are `allowed` in a day makes the pause longer. 0 allows any number.
    """
    recent = [at for at in walkouts if 0 <= now - at < WALKOUTS_KEPT_MS]
    if not 0 < allowed < len(recent):
        return 0
    return max(max(recent) + _PAUSE_MS * (len(recent) - allowed) - now, 0)


def matched_room(game: str, table: Sequence[Ticket]) -> Opened:
    settings = SETTINGS[game].for_matchmaking(only_bots=all(ticket.bot for ticket in table))
    return Opened(
        game,
        check_settings(game, settings | {"seats": len(table)}),
        host=table[0].name,
        rated=len(table) > 1,
        lineup=tuple(ticket.name for ticket in table),
    )


def _table_for(first: Ticket, waiting: Iterable[Ticket], seats: int, now: int) -> list[Ticket]:
    def distance(ticket: Ticket) -> float:
        return abs(ticket.strength - first.strength)

    reach = _FIRST_RANGE + _WIDENING_PER_SECOND * max(now - first.since, 0) / 1000
    rivals = (each for each in waiting if each is not first and distance(each) <= reach)
    near = sorted(filter(first.suits, rivals), key=distance)
    # Rivals suit each other if none of them minds bots, or none of them is one.
    pools = [each for each in near if each.accepts_bots], [each for each in near if not each.bot]
    tables = [table for pool in pools if (table := _filled(first, pool, seats))]
    return min(tables, key=lambda table: distance(table[-1]), default=[])


def _filled(first: Ticket, rivals: Iterable[Ticket], seats: int) -> list[Ticket]:
    """Seat the first rivals that avoid nobody at the table. Empty if those are too few."""
    table = [first]
    for rival in rivals:
        if len(table) == seats:
            break
        if rival.avoids.isdisjoint(each.name for each in table):
            table.append(rival)
    return table if len(table) == seats else []
