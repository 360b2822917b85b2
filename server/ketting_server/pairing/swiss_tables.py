"""A Swiss round at tables of three or more."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ketting_server.pairing.swiss_past import Past, SwissRound, Table, split_off_byes

_REACH = 40  # how many places up or down somebody may go to avoid a repeat
_MOST_PASSES = 4
_MOST_STEPS = 20_000  # of the search, which takes under a tenth of a second

_Met = Mapping[str, Counter[str]]


def pair_tables(ranked: Sequence[str], pasts: Mapping[str, Past], seats: int) -> SwissRound:
    playing, resting = split_off_byes(ranked, pasts, seats)
    met = {name: Counter(pasts[name].rivals) for name in playing}
    order = list(_fill(playing, seats, met))
    for _ in range(_MOST_PASSES):
        if not _part_acquaintances(order, seats, met):
            break
    tables = [order[at : at + seats] for at in range(0, len(order), seats)]
    if any(met[one][other] for table in tables for one, other in combinations(table, 2)):
        tables = _among_strangers(playing, seats, met) or tables
    return SwissRound([_seated(table, pasts) for table in tables], resting)


def _fill(ranked: Sequence[str], seats: int, met: _Met) -> Iterator[str]:
    """Fill tables from the top, each seat with the best of those who know the table least."""
    left = list(ranked)
    while left:
        known = Counter(dict.fromkeys(left, 0))
        for _ in range(seats):
            yield (name := min(left, key=known.__getitem__))
            left.remove(name)
            known.update(met[name])


def _part_acquaintances(order: list[str], seats: int, met: _Met) -> bool:
    """Let each who knows their table swap with the nearest for whom that saves a repeat."""

    def known(name: str, at: int) -> int:
        start = at - at % seats
        return sum(met[name].get(order[it], 0) for it in range(start, start + seats) if it != at)

    has_changed = False
    for here in (at for at in range(len(order)) if known(order[at], at)):
        near = range(max(here - _REACH, 0), min(here + _REACH, len(order)))
        for there in sorted(near, key=lambda at: abs(at - here)):
            one, other = order[here], order[there]
            if there // seats != here // seats and (
                known(one, there) + known(other, here) < known(one, here) + known(other, there)
            ):
                order[here], order[there], has_changed = other, one, True
                break
    return has_changed


def _among_strangers(ranked: Sequence[str], seats: int, met: _Met) -> list[list[str]] | None:
    """Search for tables without a repeat, each around whoever has the fewest strangers left."""
    strangers = {name: set(ranked) - met[name].keys() - {name} for name in ranked}
    place, steps = {name: at for at, name in enumerate(ranked)}, iter(range(_MOST_STEPS))

    def filled(table: list[str], guests: list[str]) -> Iterator[list[str]]:
        if len(table) == seats:
            yield table
            return
        for at, _ in zip(range(len(guests) + len(table) + 1 - seats), steps, strict=False):
            fitting = [name for name in guests[at + 1 :] if name in strangers[guests[at]]]
            yield from filled([*table, guests[at]], fitting)

    def tables_of(left: set[str]) -> list[list[str]] | None:
        if not left:
            return []
        host = min(left, key=lambda name: (len(strangers[name] & left), place[name]))
        guests = [name for name in ranked if name in left and name in strangers[host]]
        for table in filled([host], sorted(guests, key=lambda it: abs(place[it] - place[host]))):
            if (others := tables_of(left.difference(table))) is not None:
                return [sorted(table, key=place.__getitem__), *others]
        return None

    found = tables_of(set(ranked))
    return found and sorted(found, key=lambda table: place[table[0]])


def _seated(table: Sequence[str], pasts: Mapping[str, Past]) -> Table:
    """Swap seats for as long as that gives players seats that they have had less often."""
    seated = list(reversed(table))
    had = {name: Counter(pasts[name].seats) for name in table}

    def cost(seat: int, name: str) -> int:
        # A seat that one has had often weighs most, and the one just had a little more.
        return 3 * had[name][seat] ** 2 + (pasts[name].seats[-1:] == (seat,))

    has_changed = True
    while has_changed:
        has_changed = False
        for here, there in combinations(range(len(seated)), 2):
            one, other = seated[here], seated[there]
            if cost(there, one) + cost(here, other) < cost(here, one) + cost(there, other):
                seated[here], seated[there], has_changed = other, one, True
    return tuple(seated)
