"""A tournament's standings, from the games that have ended."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations

from ketting.protocol import Fixture, Player, Standing

NO_SHOW = 0


def standings(entrants: Sequence[Player], fixtures: Sequence[Fixture]) -> list[Standing]:
    """Best first: by points, then by the points of those beaten, then by wins."""
    halves: dict[str, Counter[str]] = defaultdict(Counter)  # half points taken from each rival
    wins: Counter[str] = Counter()
    games: Counter[str] = Counter()
    forfeits: Counter[str] = Counter()
    for fixture in fixtures:
        if fixture.places is None:
            continue
        results = list(zip(fixture.names, fixture.places, strict=True))
        games.update(fixture.names)
        forfeits.update(name for name, place in results if place == NO_SHOW)
        if fixture.places.count(1) == 1:
            wins[fixture.names[fixture.places.index(1)]] += 1
        for (name, place), (rival, rival_place) in permutations(results, 2):
            halves[name][rival] += _half_points(place, rival_place)

    byes = _byes(entrants, fixtures)
    points = {name: Fraction(halves[name].total(), 2) for name in byes}
    if fixtures:
        # Byes that everyone has cancel out. One more is worth the player's average game.
        scheduled = Counter(name for fixture in fixtures for name in fixture.names)
        for name in points:
            if games[name] and games[name] == scheduled[name]:
                points[name] *= Fraction(max(scheduled.values()), games[name])
    tiebreak = {
        name: sum(points[rival] * taken / 2 for rival, taken in halves[name].items())
        for name in points
    }
    merit = {name: (points[name], tiebreak[name], wins[name]) for name in points}
    rows = [
        Standing(
            place=1 + sum(other > merit[name] for other in merit.values()),
            name=name,
            bot=bot,
            points=round(float(points[name]), 2),
            tiebreak=round(float(tiebreak[name]), 2),
            wins=wins[name],
            games=games[name],
            forfeits=forfeits[name],
            byes=byes[name],
        )
        for name, bot in ((entrant.name, entrant.bot) for entrant in entrants)
    ]
    return sorted(rows, key=lambda row: row.place)


def _half_points(place: int, rival_place: int) -> int:
    if place == NO_SHOW:
        return 0
    return 2 if rival_place == NO_SHOW or place < rival_place else int(place == rival_place)


def _byes(entrants: Sequence[Player], fixtures: Sequence[Fixture]) -> dict[str, int]:
    """For each entrant, the rounds without a game among those that have begun."""
    begun = {fixture.round for fixture in fixtures if fixture.room}
    seated = Counter(name for each in fixtures if each.round in begun for name in each.names)
    return {entrant.name: len(begun) - seated[entrant.name] for entrant in entrants}
