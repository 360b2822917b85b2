"""Who moves first: the seats at a tournament's tables."""

from collections import Counter, defaultdict
from collections.abc import Hashable

Table = tuple[int, ...]  # entrants, by seat
Round = list[Table]

# For a table, the run in each of its seats; for a run, the table where it has each seat.
_Seats = dict[Hashable, dict[int, Hashable]]


def take_seats(schedule: list[Round]) -> list[Round]:
    """The same tables, in orders that give everyone each seat once before any seat again.

    An entrant's games are cut into *runs* of as many games as there are seats. Giving each table
    and each run every seat just once is colouring the edges of a bipartite graph, which Kőnig
    showed can always be done.
    """
    tables = [table for tables in schedule for table in tables]
    seats: _Seats = defaultdict(dict)
    games: Counter[int] = Counter()
    entrant_of: dict[Hashable, int] = {}
    for number, table in enumerate(tables):
        for entrant in table:
            run = entrant, games[entrant] // len(table)
            games[entrant] += 1
            entrant_of[run] = entrant
            free, new = (set(range(len(table))) - seats[each].keys() for each in (number, run))
            seat = min(free & new or free)
            if seat not in new:
                _exchange(seats, run, seat, min(new))
            seats[number][seat], seats[run][seat] = run, number
    seated = (
        tuple(entrant_of[run] for _, run in sorted(seats[number].items()))
        for number in range(len(tables))
    )
    return [[next(seated) for _ in tables] for tables in schedule]


def _exchange(seats: _Seats, start: Hashable, taken: int, free: int) -> None:
    """Free a seat in a run, by exchanging the two seats all along the chain that this upsets."""
    link: Hashable | None = start
    while link is not None:
        own = seats[link]
        link, before = own.pop(taken, None), own.pop(free, None)
        if link is not None:
            own[free] = link
        if before is not None:
            own[taken] = before
        taken, free = free, taken
