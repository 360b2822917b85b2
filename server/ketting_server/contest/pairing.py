"""Which of the waiting players sit down together."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

# In rating points. Within a few seconds, anyone will do.
_FIRST_RANGE = 150
_WIDENING_PER_SECOND = 400


class Ticket(NamedTuple):
    id: str
    name: str
    bot: bool
    accepts_bots: bool
    strength: float
    since: int  # milliseconds

    def suits(self, other: "Ticket") -> bool:
        return (
            self.name != other.name
            and (self.accepts_bots or not other.bot)
            and (other.accepts_bots or not self.bot)
        )


def pair(tickets: Sequence[Ticket], seats: int, now: int, rng: Random) -> list[list[Ticket]]:
    """Full tables in random seat order. Who has waited longest picks the closest rivals."""
    waiting = sorted(tickets, key=lambda ticket: ticket.since)
    tables = []
    for first in list(waiting):
        if first in waiting and (table := _table_for(first, waiting, seats, now)):
            waiting = [ticket for ticket in waiting if ticket not in table]
            tables.append(rng.sample(table, seats))
    return tables


def _table_for(first: Ticket, waiting: list[Ticket], seats: int, now: int) -> list[Ticket] | None:
    def distance(ticket: Ticket) -> float:
        return abs(ticket.strength - first.strength)

    reach = _FIRST_RANGE + _WIDENING_PER_SECOND * max(now - first.since, 0) / 1000
    near = sorted((ticket for ticket in waiting if distance(ticket) <= reach), key=distance)
    # A table has either no bots or nobody who minds them, so try both.
    for pool in ([t for t in near if t.accepts_bots], [t for t in near if not t.bot]):
        table = [first]
        for ticket in pool:
            if len(table) < seats and all(map(ticket.suits, table)):
                table.append(ticket)
        if len(table) == seats:
            return table
    return None
