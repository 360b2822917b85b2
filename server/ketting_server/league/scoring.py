"""What a game before the final does to the versions that played it."""

from collections.abc import Sequence

from ketting.protocol.leagues import Outcome
from ketting_server.league.rating import rate
from ketting_server.league.records import Tally, Version


def after_game(versions: Sequence[Version], outcomes: Sequence[Outcome]) -> list[Version]:
    places = [outcome.place for outcome in outcomes]
    ratings = rate([version.rating for version in versions], places)
    return [
        version._replace(rating=rating, tally=_added(version.tally, outcome, places))
        for version, rating, outcome in zip(versions, ratings, outcomes, strict=True)
    ]


def _added(tally: Tally, own: Outcome, places: list[int]) -> Tally:
    """As in a tournament: a point for each rival beaten, and half for each tied with."""
    tied = places.count(own.place) - 1
    return Tally(
        tally.games + 1,
        tally.points + sum(place > own.place for place in places) + tied / 2,
        tally.wins + (own.place == 1 and not tied),
        tally.crashes + own.crashes,
        tally.timeouts + own.timeouts,
        tally.illegal + own.illegal,
    )
