"""What a game before the final does to the versions that played it."""

from collections.abc import Sequence

from ketting import scoring
from ketting.protocol.leagues import Outcome
from ketting_server.leagues.rules.rating import rate
from ketting_server.leagues.rules.records import StoredVersion, VersionTally


def after_game(
    versions: Sequence[StoredVersion], outcomes: Sequence[Outcome]
) -> list[StoredVersion]:
    places = [outcome.place for outcome in outcomes]
    ratings = rate([version.rating for version in versions], places)
    points = scoring.points(places)
    return [
        version._replace(
            rating=ratings[at],
            tally=_added(version.tally, outcomes[at], points[at], scoring.winner(places) == at + 1),
        )
        for at, version in enumerate(versions)
    ]


def _added(tally: VersionTally, own: Outcome, points: float, won: bool) -> VersionTally:
    return VersionTally(
        tally.games + 1,
        tally.points + points,
        tally.wins + won,
        tally.crashes + own.crashes,
        tally.timeouts + own.timeouts,
        tally.illegal + own.illegal,
    )
