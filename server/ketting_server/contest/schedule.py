"""Who meets whom in a tournament, and in which seat. Entrants are numbers from 0."""

from collections import Counter
from itertools import combinations
from random import Random

Table = tuple[int, ...]
Round = list[Table]

_SHUFFLES = 8


def usual_rounds(entrants: int, seats: int) -> int:
    """For two seats, a round robin in both seat orders; else two turns in every seat."""
    if seats == 2:
        return 2 * (entrants - 1 + entrants % 2)
    return min(2 * seats, 18)


def make_schedule(entrants: int, seats: int, rounds: int, rng: Random) -> list[Round]:
    """Whoever is at no table in a round has a bye. Nobody has two more byes than another."""
    if seats == 2:
        cycle = _round_robin(entrants)
        cycle += [[(second, first) for first, second in tables] for tables in cycle]
        return [cycle[number % len(cycle)] for number in range(rounds)]
    return _balanced(entrants, min(seats, entrants), rounds, rng)


def _round_robin(entrants: int) -> list[Round]:
    """The circle method, which also alternates the seats as evenly as can be."""
    circle = entrants - 1 + entrants % 2
    schedule = []
    for pivot in range(circle):
        tables = [
            ((pivot + step) % circle, (pivot - step) % circle) for step in range(circle // 2 + 1)
        ]
        tables[0] = (pivot, circle)
        turned = [pivot % 2, *(step % 2 for step in range(1, len(tables)))]
        schedule.append(
            [
                table[::-1] if turn else table
                for table, turn in zip(tables, turned, strict=True)
                if max(table) < entrants
            ]
        )
    return list(map(list, schedule))


def _balanced(entrants: int, seats: int, rounds: int, rng: Random) -> list[Round]:
    met = [[0] * entrants for _ in range(entrants)]
    sat: Counter[tuple[int, int]] = Counter()
    resting = entrants % seats
    schedule = []
    for number in range(rounds):
        byes = {(number * resting + step) % entrants for step in range(resting)}
        playing = [entrant for entrant in range(entrants) if entrant not in byes]
        tries = [_fill_tables(playing, seats, met, rng) for _ in range(_SHUFFLES)]
        tables = min(tries, key=lambda tables: sum(_familiarity(table, met) for table in tables))
        schedule.append([_take_seats(table, sat) for table in tables])
        for table in schedule[-1]:
            sat.update((entrant, seat) for seat, entrant in enumerate(table))
            for one, other in combinations(table, 2):
                met[one][other] = met[other][one] = met[one][other] + 1
    return schedule


def _fill_tables(playing: list[int], seats: int, met: list[list[int]], rng: Random) -> Round:
    """Keep adding to a table whoever has met it least."""
    left = rng.sample(playing, len(playing))
    tables = []
    while left:
        table, known = [], [0] * len(met)
        for _ in range(seats):
            table.append(min(left, key=known.__getitem__))
            left.remove(table[-1])
            known = [total + times**2 for total, times in zip(known, met[table[-1]], strict=True)]
        tables.append(tuple(table))
    return tables


def _familiarity(table: Table, met: list[list[int]]) -> int:
    return sum(met[one][other] ** 2 for one, other in combinations(table, 2))


def _take_seats(table: Table, sat: Counter[tuple[int, int]]) -> Table:
    """The order that puts people least often where they sat before, found by swapping."""
    order = list(table)
    improved = True
    while improved:
        improved = False
        for a, b in combinations(range(len(order)), 2):
            now = sat[order[a], a] ** 2 + sat[order[b], b] ** 2
            if sat[order[a], b] ** 2 + sat[order[b], a] ** 2 < now:
                order[a], order[b] = order[b], order[a]
                improved = True
    return tuple(order)
