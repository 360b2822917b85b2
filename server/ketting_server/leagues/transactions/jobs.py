"""The workers' queue. A job is chosen outside a commit, which then takes it if it is still free.

A lease only spares work. What keeps a game from counting twice is that it can end only once.
"""

from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from ketting.protocol import Code, Refused
from ketting.protocol import leagues as wire
from ketting.replay import ChainReplay
from ketting_server.leagues.queries import entrants, games, leagues, versions
from ketting_server.leagues.rules import final as finals
from ketting_server.leagues.rules import tally, views
from ketting_server.leagues.rules.agenda import Claimant, DrawRound, Drop, next_step
from ketting_server.leagues.rules.rating import successor
from ketting_server.leagues.rules.records import (
    Build,
    Contender,
    Final,
    JobLease,
    LeagueStage,
    StoredGame,
    StoredLeague,
    StoredVersion,
)
from ketting_server.leagues.transactions.organising import field_of
from ketting_server.limits import Limits, within
from ketting_server.store.database import Database, now_ms

_MOST_UNDER_WAY = 1000
_PRUNED_AT_ONCE = 5


class NewRound(NamedTuple):
    final: Final
    games: list[StoredGame]


class Choice(NamedTuple):
    """The step chosen for a worker. `job` is the reply, if the step can still be taken."""

    league: StoredLeague
    step: StoredVersion | StoredGame | Drop | NewRound | None
    job: wire.Job


def choose(db: Database, code: str, worker: Claimant) -> Choice:
    league = leagues.get(db, code)
    field, unplayed, job = (
        field_of(db, code),
        games.unplayed(db, code),
        wire.Job(league.stage.value),
    )
    step = next_step(league, field, unplayed, worker, now_ms(), Random())
    if isinstance(step, DrawRound):
        final, seats = league.final, league.plan.seats
        assert final
        if league.stage is LeagueStage.CLOSED:
            final = finals.with_field(final, field, seats)
        played = games.of_final(db, code) if final.swiss else []
        drawn = finals.next_round(final, field, played, seats) if final.rounds else []
        return Choice(league, NewRound(replace(final, drawn=final.drawn + bool(drawn)), drawn), job)
    if isinstance(step, StoredVersion):
        job.seats = [views.job_seat(step.seat, field)]
    elif isinstance(step, StoredGame):
        if not step.number and len(unplayed) >= _MOST_UNDER_WAY:
            return Choice(league, None, job)
        job.seats = [views.job_seat(seat, field) for seat in step.seats]
        job.board, job.seed = step.board % len(league.plan.boards), step.seed
    return Choice(league, step, job)


def take(db: Database, choice: Choice, key: str, limits: Limits) -> wire.Job | None:
    """Take the chosen step and return its job, or None if the worker has to choose again."""
    league = leagues.get_for_change(db, code := choice.league.code)
    leagues.note_worker(db, code)
    if (league.stage, league.final) != (choice.league.stage, choice.league.final):
        return None
    now, step = now_ms(), choice.step
    lease = JobLease(key, now + limits.job_lease_ms)
    match step:
        case StoredVersion():
            return choice.job if versions.take(db, step.entry, lease, now) else None
        case StoredGame(number=0):
            [number] = leagues.take_numbers(db, code, 1)
            games.add(db, code, [step._replace(number=number, lease=lease)])
            _forget_oldest(db, code, number, limits)
            return replace(choice.job, number=number)
        case StoredGame():
            taken = games.take(db, code, step.number, lease, now)
            return replace(choice.job, number=step.number) if taken else None
        case Drop():
            games.drop(db, code, step.game.number)
        case NewRound():
            # A build that ended meanwhile may have changed who is in the final.
            if league.stage is LeagueStage.FINAL or league.revision == choice.league.revision:
                _add_round(db, league, step)
        case None:
            return choice.job
    return None


def renew(db: Database, wish: wire.RenewJob, limits: Limits) -> None:
    leagues.get_for_change(db, wish.league)
    leagues.note_worker(db, wish.league)
    lease = JobLease(wish.key, 0 if wish.release else now_ms() + limits.job_lease_ms)
    for table in (versions, games):
        table.renew(db, wish.league, lease)


def end_build(db: Database, report: wire.ReportBuild) -> None:
    """Store a build's result. The first report counts, and none once the final has its field."""
    league = leagues.get_for_change(db, report.league)
    version = versions.find(db, league.code, report.entry)
    if (
        not version
        or version.build is not Build.WAITING
        or league.stage in (LeagueStage.FINAL, LeagueStage.OVER)
    ):
        return
    if report.unable or report.problem:
        build = Build.WAITING if report.unable else Build.FAILED
        versions.set_build(db, version.entry, build, report.problem, report.log)
    else:
        versions.set_build(db, version.entry, Build.GOOD, None, report.log)
        _let_play(db, version)
    leagues.note_change(db, league.code)


def end_game(db: Database, report: wire.ReportGame, played: ChainReplay | None) -> bool:
    """Store a game's first report, whoever sends it, and return whether this is that one."""
    league = leagues.get_for_change(db, code := report.league)
    if (game := games.find(db, code, report.number)) is None:
        return False
    if game.outcomes:
        return game.lease.key == report.key
    logs = report.logs or [""] * len(game.seats)
    if not len(game.seats) == len(report.outcomes) == len(logs):
        raise Refused(Code.BAD_MESSAGE, "`outcomes` and `logs` have one item for each seat")
    table = [versions.in_seat(db, seat) for seat in game.seats]
    # A version that is gone may be that of an erased player.
    logs = [log if version else "" for log, version in zip(logs, table, strict=True)]
    outcomes = report.outcomes
    if league.final:
        is_out = [entrants.get(db, seat.entrant).is_out for seat in game.seats]
        outcomes = finals.with_forfeits(outcomes, is_out)
    ended = game._replace(outcomes=outcomes, lease=JobLease(report.key))
    games.end(db, code, ended, logs, played)
    leagues.count_game(db, code)
    leagues.note_change(db, code)
    if final := league.final:
        if final.drawn == final.rounds and not games.unplayed(db, code):
            leagues.set_stage(db, code, LeagueStage.OVER, final)
    elif all(table):
        for version in tally.after_game(list(filter(None, table)), report.outcomes):
            versions.save_score(db, version)
    return True


def _let_play(db: Database, version: StoredVersion) -> None:
    entrant = entrants.get(db, version.seat.entrant)
    if earlier := versions.in_seat(db, Contender(entrant.id, entrant.playing)):
        versions.save_score(db, version._replace(rating=successor(earlier.rating)))
    entrants.set_playing(db, entrant.id, version.seat.version)
    versions.skip_before(db, version.seat)


def _add_round(db: Database, league: StoredLeague, new: NewRound) -> None:
    numbers = leagues.take_numbers(db, code := league.code, len(new.games))
    numbered = zip(new.games, numbers, strict=True)
    games.add(db, code, [game._replace(number=number) for game, number in numbered])
    if league.stage is LeagueStage.CLOSED:
        leagues.restart_count(db, code)
    leagues.set_stage(db, code, LeagueStage.FINAL if new.games else LeagueStage.OVER, new.final)
    leagues.note_change(db, code)


def _forget_oldest(db: Database, code: str, newest: int, limits: Limits) -> None:
    if not within(newest - 1, most := limits.games_per_league):
        games.delete(db, code, games.numbers_up_to(db, code, newest - most, _PRUNED_AT_ONCE))
