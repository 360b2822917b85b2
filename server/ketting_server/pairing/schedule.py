"""Who meets whom in a tournament, and in which seat. Entrants are numbers from 0."""

from collections import Counter
from itertools import combinations, cycle, islice, permutations
from random import Random

from ketting_server.pairing.seating import Round, take_seats

MAX_ENTRANTS = 100

_MOST_PASSES = 60
_MOST_SWAPS_TRIED = 500_000  # about half a second for the largest tournament


def usual_rounds(entrants: int, seats: int) -> int:
    """For two seats, a round robin in both seat orders; else two turns in every seat."""
    return 2 * _leg_length(entrants) if seats == 2 else min(2 * seats, 18)


def make_schedule(entrants: int, seats: int, rounds: int, rng: Random) -> list[Round]:
    """Each round's tables. Whoever is at none has a bye.

    Nobody has two more byes than another, or one seat twice more often than another seat.
    """
    if seats == 2:
        return _round_robin(entrants, rounds)
    schedule = _share_byes(entrants, min(seats, entrants), rounds, rng)
    _spread_rivals(schedule, entrants, rng)
    return take_seats(schedule)


def board_turn(number: int, entrants: int, seats: int) -> int:
    """Which board a round is on, counting both from 0. A return game is on that of the first."""
    if seats > 2:
        return number
    leg, step = divmod(number, _leg_length(entrants))
    return step + leg // 2


def _leg_length(entrants: int) -> int:
    """The rounds that it takes for everyone to meet everyone."""
    return entrants - 1 + entrants % 2


def _round_robin(entrants: int, rounds: int) -> list[Round]:
    """The circle method: two meet in the round that their numbers add up to.

    Who would so meet themselves plays the one entrant outside the circle, or has a bye.
    """
    circle = _leg_length(entrants)
    leg: list[Round] = [[] for _ in range(circle)]
    for one, other in combinations(range(entrants), 2):
        leg[(one + (one if other == circle else other)) % circle].append((one, other))
    # A game and its return cancel out, so one of these two parts is all that is left over.
    cut = rounds % circle
    leg = take_seats(leg[:cut]) + take_seats(leg[cut:])
    returns = [[table[::-1] for table in tables] for tables in leg]
    return list(islice(cycle(leg + returns), rounds))


def _share_byes(entrants: int, seats: int, rounds: int, rng: Random) -> list[Round]:
    """Random tables. Those rest who have done so least, and least often with each other."""
    byes: Counter[int] = Counter()
    together: Counter[tuple[int, int]] = Counter()
    schedule = []
    for _ in range(rounds):
        playing = rng.sample(range(entrants), entrants)
        bench: list[int] = []
        while len(playing) % seats:
            needs = [(byes[one], sum(together[one, other] for other in bench)) for one in playing]
            bench.append(playing.pop(needs.index(min(needs))))
        byes.update(bench)
        together.update(permutations(bench, 2))
        schedule.append([tuple(playing[at : at + seats]) for at in range(0, len(playing), seats)])
    return schedule


def _spread_rivals(schedule: list[Round], entrants: int, rng: Random) -> None:
    """Go over the rounds again and again, each time in view of all the others."""
    met = [[0] * entrants for _ in range(entrants)]

    def count(tables: Round, times: int) -> None:
        for table in tables:
            for one, other in permutations(table, 2):
                met[one][other] += times

    for tables in schedule:
        count(tables, 1)
    swaps_per_pass = len(schedule) * entrants**2 // 2
    for _ in range(min(_MOST_SWAPS_TRIED // swaps_per_pass, _MOST_PASSES)):
        for tables in schedule:
            count(tables, -1)
            tables[:] = _swap_rivals(tables, met, rng)
            count(tables, 1)


def _swap_rivals(tables: Round, met: list[list[int]], rng: Random) -> Round:
    """Let two change tables if either has a familiar rival, and that brings them no more."""
    table_of = {entrant: number for number, table in enumerate(tables) for entrant in table}
    # For each table, how often each entrant meets those at it.
    known = [list(map(sum, zip(*(met[each] for each in table), strict=True))) for table in tables]
    for a, b in combinations(rng.sample(list(table_of), len(table_of)), 2):
        at_a, at_b = known[table_of[a]], known[table_of[b]]
        now = at_a[a] + at_b[b]
        if now and at_a is not at_b and at_b[a] + at_a[b] - 2 * met[a][b] <= now:
            table_of[a], table_of[b] = table_of[b], table_of[a]
            for entrant, (with_a, with_b) in enumerate(zip(met[a], met[b], strict=True)):
                at_a[entrant] += with_b - with_a
                at_b[entrant] += with_a - with_b
    return [tuple(each for each in table_of if table_of[each] == at) for at in range(len(tables))]
