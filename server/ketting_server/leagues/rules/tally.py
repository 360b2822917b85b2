"""What a game before the final does to the versions that played it."""

from collections.abc import Sequence

from ketting.protocol.leagues import Outcome
from ketting_server.leagues.rules.rating import rate
from ketting_server.leagues.rules.records import StoredVersion, VersionTally


def after_game(
    versions: Sequence[StoredVersion], outcomes: Sequence[Outcome]
) -> list[StoredVersion]:
    places = [outcome.place for outcome in outcomes]
    ratings = rate([version.rating for version in versions], places)
    return [
        version._replace(rating=rating, tally=_added(version.tally, outcome, places))
        for version, rating, outcome in zip(versions, ratings, outcomes, strict=True)
    ]


def _added(tally: VersionTally, own: Outcome, places: list[int]) -> VersionTally:
    """As in a tournament: a point for each rival beaten, and half for each tied with."""
    tied = places.count(own.place) - 1
    return VersionTally(
        tally.games + 1,
        tally.points + sum(place > own.place for place in places) + tied / 2,
        tally.wins + (own.place == 1 and not tied),
        tally.crashes + own.crashes,
        tally.timeouts + own.timeouts,
        tally.illegal + own.illegal,
    )
