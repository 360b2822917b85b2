"""Which of the waiting players sit down together."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from ketting_server.rooms.games import SETTINGS, check_settings
from ketting_server.rooms.records import Opened

# In rating points. Within a few seconds, anyone will do.
_FIRST_RANGE = 150
_WIDENING_PER_SECOND = 400


class Ticket(NamedTuple):
    id: str
    name: str
    bot: bool
    accepts_bots: bool
    strength: float
    since: int  # milliseconds, on a clock that is never set

    def suits(self, other: "Ticket") -> bool:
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
    tables = [[first, *pool[: seats - 1]] for pool in pools if len(pool) >= seats - 1]
    return min(tables, key=lambda table: distance(table[-1]), default=[])
