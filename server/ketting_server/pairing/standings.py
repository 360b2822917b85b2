"""A tournament's standings, from the games that have ended."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, permutations
from math import lcm

from ketting.protocol import Fixture, Standing
from ketting.scoring import NO_SHOW, places_by, points_against, winner
from ketting_server.pairing.entrants import Entrant, Status

NO_PLACE = 0


def standings(
    entrants: Sequence[Entrant],
    fixtures: Sequence[Fixture],
    bye_points: Fraction | None = None,
) -> list[Standing]:
    """Rank the entrants: by points, then by the points of those beaten, then by wins.

    A bye is worth `bye_points`. Without those, `fixtures` has to be the whole schedule, and
    whoever has fewer games in it than others gets their own average for the difference.
    """
    played = [(each.names, each.places) for each in fixtures if each.places is not None]
    games = Counter(chain.from_iterable(names for names, _ in played))
    wins = Counter(names[seat - 1] for names, places in played if (seat := winner(places)))
    forfeits: Counter[str] = Counter()
    halves: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))  # from each rival
    for names, places in played:
        if NO_SHOW in places:
            forfeits.update(name for name, at in zip(names, places, strict=True) if at == NO_SHOW)
        for seat, rival, won in _half_points_taken(places):
            halves[names[seat]][names[rival]] += won

    points = {each.name: Fraction(sum(halves[each.name].values()), 2) for each in entrants}
    if bye_points is None:
        points = _with_average_for_byes(points, games, fixtures)
    else:
        points = {each.name: points[each.name] + bye_points * each.byes for each in entrants}
    tiebreak = _points_of_those_beaten(points, halves)
    placed = [it.name for it in entrants if not (it.expelled or it.status is Status.REMOVED)]
    merits = [(-points[name], -tiebreak[name], -wins[name]) for name in placed]
    place_of = dict(zip(placed, places_by(merits), strict=True))

    def row(entrant: Entrant) -> Standing:
        name, conduct = entrant.name, entrant.conduct
        return Standing(
            place=place_of.get(name, NO_PLACE),
            name=name,
            bot=entrant.bot,
            points=round(float(points[name]), 2),
            tiebreak=round(float(tiebreak[name]), 2),
            wins=wins[name],
            games=games[name],
            forfeits=forfeits[name],
            byes=entrant.byes,
            status=(Status.REMOVED if entrant.expelled else entrant.status).value,
            crashes=conduct.crashes,
            timeouts=conduct.timeouts,
            illegal=conduct.illegal,
            mean_ms=round(conduct.total_ms / conduct.turns) if conduct.turns else None,
            longest_ms=conduct.longest_ms if conduct.turns else None,
        )

    return sorted(map(row, entrants), key=lambda row: (row.place == NO_PLACE, row.place))


def count_byes(names: Sequence[str], fixtures: Sequence[Fixture], seats: int) -> dict[str, int]:
    """For each name, the rounds without a game among those that have begun.

    A round that has lost games to a stop no longer tells who would have rested, and is left out.
    """
    tables = Counter(fixture.round for fixture in fixtures)
    begun = {each.round for each in fixtures if each.room or each.places}
    whole = {number for number in begun if tables[number] >= len(names) // seats}
    seated = Counter(chain.from_iterable(each.names for each in fixtures if each.round in whole))
    return {name: len(whole) - seated[name] for name in names}


@lru_cache(maxsize=32)  # thousands of games of two have only a few outcomes
def _half_points_taken(places: tuple[int, ...]) -> list[tuple[int, int, int]]:
    """For each seat and each rival that it took anything from, how much."""
    pairs = permutations(range(len(places)), 2)
    taken = (
        (seat, rival, int(2 * points_against(places[seat], places[rival]))) for seat, rival in pairs
    )
    return [each for each in taken if each[2]]


def _with_average_for_byes(
    points: Mapping[str, Fraction], games: Counter[str], fixtures: Sequence[Fixture]
) -> dict[str, Fraction]:
    """Give an average for one bye more than others, once all that player's games are played."""
    scheduled = Counter(chain.from_iterable(fixture.names for fixture in fixtures))
    most = max(scheduled.values(), default=0)
    return {
        name: own * Fraction(most, games[name]) if 0 < games[name] == scheduled[name] else own
        for name, own in points.items()
    }


def _points_of_those_beaten(
    points: Mapping[str, Fraction], halves: Mapping[str, Mapping[str, int]]
) -> dict[str, Fraction]:
    # In whole numbers, as adding ten thousand fractions would take longer than all the rest.
    scale = lcm(*(each.denominator for each in points.values()))
    scaled = {name: int(each * scale) for name, each in points.items()}
    return {
        name: Fraction(sum(scaled[rival] * won for rival, won in halves[name].items()), 2 * scale)
        for name in points
    }
