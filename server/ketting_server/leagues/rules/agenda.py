"""What has to happen next in a league, when a worker asks for a job."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

from ketting_server.leagues.rules.pairing import ENOUGH_GAMES, Candidate, next_table
from ketting_server.leagues.rules.records import (
    Field,
    LeagueStage,
    Moment,
    StoredGame,
    StoredLeague,
    StoredVersion,
)


class Claimant(NamedTuple):
    key: str
    #: The entries that it can't build.
    unable: Collection[str] = ()
    #: Whether it also wants games that are not needed for sure ratings.
    eager: bool = False


class DrawRound(NamedTuple):
    """The final needs its next round, or its first."""


class Drop(NamedTuple):
    """A game that a worker left is not played again, since a version in it has been replaced."""

    game: StoredGame


#: A version is to be built. A game without a number is new.
Step = StoredVersion | StoredGame | Drop | DrawRound


def next_step(
    league: StoredLeague,
    field: Field,
    unplayed: Sequence[StoredGame],
    worker: Claimant,
    moment: Moment,
    rng: Random,
) -> Step | None:
    """Choose a worker's next step: builds first, then the games that wait, then new ones."""
    jobs: list[StoredVersion | StoredGame] = [*field.waiting(), *unplayed]
    if own := next((job for job in jobs if job.lease.key == worker.key), None):
        return own  # the claim has been sent again
    if league.stage in (LeagueStage.OPEN, LeagueStage.CLOSED) and (
        version := _to_build(field, worker, moment)
    ):
        return version
    beyond_it = {seat for seat, version in field.versions.items() if version.entry in worker.unable}
    playing = field.playing()
    current = {version.seat for version in playing}
    free = [game for game in unplayed if not moment.holds(game.lease)]
    for game in rng.sample(free, len(free)):  # or all workers would want the same one
        if not (game.round or current.issuperset(game.seats)):
            return Drop(game)
        if beyond_it.isdisjoint(current.intersection(game.seats)):
            return game
    if league.stage is LeagueStage.OPEN:
        able = [version for version in playing if version.seat not in beyond_it]
        return _new_game(league, able, unplayed, worker, rng)
    return DrawRound() if _needs_round(league, field, unplayed, moment) else None


def _to_build(field: Field, worker: Claimant, moment: Moment) -> StoredVersion | None:
    """Choose a build: an entrant's newest, one at a time, so that nobody keeps others waiting."""
    busy = field.being_built(moment)
    newest = {
        version.seat.entrant: version
        for version in field.waiting()
        if version.seat.entrant not in busy and version.entry not in worker.unable
    }
    return min(newest.values(), key=lambda version: version.submitted_at, default=None)


def _new_game(
    league: StoredLeague,
    versions: list[StoredVersion],
    unplayed: Sequence[StoredGame],
    worker: Claimant,
    rng: Random,
) -> StoredGame | None:
    under_way = Counter(seat for game in unplayed for seat in game.seats)
    candidates = [
        Candidate(each.rating, each.tally.games + under_way[each.seat], under_way[each.seat])
        for each in versions
    ]
    if len(candidates) < 2:
        return None
    if not worker.eager and all(each.games >= ENOUGH_GAMES for each in candidates):
        return None
    table = [versions[at].seat for at in next_table(candidates, league.plan.seats, rng)]
    return StoredGame(0, 0, league.games + len(unplayed), rng.getrandbits(31), table)


def _needs_round(
    league: StoredLeague, field: Field, unplayed: Sequence[StoredGame], moment: Moment
) -> bool:
    final = league.final
    assert final
    if league.stage is LeagueStage.CLOSED:
        excused = set(final.without) - field.being_built(moment)
        return all(version.seat.entrant in excused for version in field.waiting())
    return final.drawn != final.rounds and not (final.swiss and unplayed)
