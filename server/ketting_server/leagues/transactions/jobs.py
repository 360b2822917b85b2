"""The workers' queue. A job is chosen outside a commit, which then takes it if it is still free.

A report counts only under the key of the job's last claim, and while the job is as it was then.
"""

from collections.abc import Iterable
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
    Field,
    Final,
    JobLease,
    LeagueStage,
    Moment,
    StoredGame,
    StoredLeague,
    StoredVersion,
)
from ketting_server.leagues.transactions.organising import field_of
from ketting_server.limits import Limits, within
from ketting_server.store.database import Database

_MOST_UNDER_WAY = 1000
_PRUNED_AT_ONCE = 5


class NewRound(NamedTuple):
    final: Final | None  # None if too few entries were built for one
    games: list[StoredGame]


class Choice(NamedTuple):
    """The step chosen for a worker. `job` is the reply, if the step can still be taken."""

    league: StoredLeague
    step: StoredVersion | StoredGame | Drop | NewRound | None
    job: wire.Job


def choose(db: Database, code: str, worker: Claimant, moment: Moment, rng: Random) -> Choice:
    league = leagues.get(db, code)
    field, unplayed, job = (
        field_of(db, code),
        games.unplayed(db, code),
        wire.Job(league.stage.value),
    )
    step = next_step(league, field, unplayed, worker, moment, rng)
    if isinstance(step, DrawRound):
        return Choice(league, _draw(db, league, field), job)
    if isinstance(step, StoredVersion):
        job.seats = [views.job_seat(step.seat, field)]
    elif isinstance(step, StoredGame):
        if not step.number and len(unplayed) >= _MOST_UNDER_WAY:
            return Choice(league, None, job)
        job.seats = [views.job_seat(seat, field) for seat in step.seats]
        job.board, job.seed = step.board % len(league.plan.boards), step.seed
        step = step._replace(given_up=_as_bits(seat.entry is None for seat in job.seats))
    return Choice(league, step, job)


def take(db: Database, choice: Choice, key: str, moment: Moment, limits: Limits) -> wire.Job | None:
    """Take the chosen step and return its job, or None if the worker has to choose again."""
    league = leagues.get_for_change(db, code := choice.league.code)
    leagues.note_worker(db, code, moment.now)
    if (league.stage, league.final) != (choice.league.stage, choice.league.final):
        return None
    step, lease = choice.step, moment.lease(key)
    match step:
        case StoredVersion():
            return choice.job if versions.take(db, step.entry, key, moment) else None
        case StoredGame(number=0):
            [number] = leagues.take_numbers(db, code, 1)
            games.add(db, code, [step._replace(number=number, lease=lease)])
            _forget_oldest(db, code, number, limits)
            return replace(choice.job, number=number)
        case StoredGame():
            taken = games.take(db, code, step._replace(lease=lease), moment)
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


def renew(db: Database, wish: wire.RenewJob, moment: Moment) -> None:
    leagues.get_for_change(db, wish.league)
    leagues.note_worker(db, wish.league, moment.now)
    lease = JobLease() if wish.release else moment.lease(wish.key)
    for table in (versions, games):
        table.set_lease(db, wish.league, wish.key, lease)


def end_build(db: Database, report: wire.ReportBuild) -> None:
    """Store a build's result, unless the report is stale or the final has its field."""
    league = leagues.get_for_change(db, report.league)
    version = versions.find(db, league.code, report.entry)
    if not (version and report.key and version.lease.key == report.key):
        return
    if league.stage in (LeagueStage.FINAL, LeagueStage.OVER):
        versions.set_lease(db, league.code, report.key, JobLease())
        return
    versions.describe(db, version.entry, report.language, report.fingerprint)
    if report.unable:
        problem = report.problem or "a worker could not build it"
        versions.set_build(db, version.entry, Build.WAITING, problem, report.log)
    elif report.problem:
        versions.set_build(db, version.entry, Build.FAILED, report.problem, report.log)
    else:
        versions.set_build(db, version.entry, Build.GOOD, None, report.log)
        _let_play(db, version)
    leagues.note_change(db, league.code)


def end_game(db: Database, report: wire.ReportGame, played: ChainReplay | None, now: int) -> bool:
    """Store a game's result, and return whether this is the report that counts."""
    league = leagues.get_for_change(db, code := report.league)
    game = games.find(db, code, report.number)
    if game is None or game.lease.key != report.key:
        return False
    if game.outcomes:
        return True
    logs = report.logs or [""] * len(game.seats)
    if not len(game.seats) == len(report.outcomes) == len(logs):
        raise Refused(Code.BAD_MESSAGE, "`outcomes` and `logs` have one item for each seat")
    table = [_seated(db, seat) for seat in game.seats]
    given_up = [version is None for version in table]
    if _as_bits(given_up) != game.given_up:  # somebody has been removed or readmitted since
        games.set_lease(db, code, report.key, JobLease())
        return False
    logs = [log if version else "" for log, version in zip(logs, table, strict=True)]
    outcomes = finals.with_forfeits(report.outcomes, given_up)
    games.end(db, code, game._replace(outcomes=outcomes, ended_at=now), logs, played)
    leagues.count_game(db, code)
    leagues.note_change(db, code)
    if final := league.final:
        if final.drawn == final.rounds and not games.unplayed(db, code):
            leagues.set_stage(db, code, LeagueStage.OVER, final)
    elif all(table):
        for version in tally.after_game(list(filter(None, table)), outcomes):
            versions.save_score(db, version)
    return True


def _seated(db: Database, seat: Contender) -> StoredVersion | None:
    return None if entrants.get(db, seat.entrant).is_out else versions.in_seat(db, seat)


def _let_play(db: Database, version: StoredVersion) -> None:
    entrant = entrants.get(db, version.seat.entrant)
    if earlier := versions.in_seat(db, Contender(entrant.id, entrant.playing)):
        versions.save_score(db, version._replace(rating=successor(earlier.rating)))
    entrants.set_playing(db, entrant.id, version.seat.version)
    versions.skip_before(db, version.seat)


def _draw(db: Database, league: StoredLeague, field: Field) -> NewRound:
    final, seats = league.final, league.plan.seats
    if final and league.stage is LeagueStage.CLOSED:
        final = finals.with_field(final, field, seats)
    if final is None:
        return NewRound(None, [])
    played = games.of_final(db, league.code) if final.swiss else []
    return NewRound(*finals.next_round(final, field, played, seats))


def _add_round(db: Database, league: StoredLeague, new: NewRound) -> None:
    numbers = leagues.take_numbers(db, code := league.code, len(new.games))
    numbered = zip(new.games, numbers, strict=True)
    games.add(db, code, [game._replace(number=number) for game, number in numbered])
    if new.final and league.stage is LeagueStage.CLOSED:
        leagues.set_count(db, code, 0)
    leagues.set_stage(db, code, LeagueStage.FINAL if new.final else LeagueStage.OPEN, new.final)
    leagues.note_change(db, code)


def _as_bits(flags: Iterable[bool]) -> int:
    return sum(flag << at for at, flag in enumerate(flags))


def _forget_oldest(db: Database, code: str, newest: int, limits: Limits) -> None:
    if not within(newest - 1, most := limits.games_per_league):
        games.delete(db, code, games.numbers_up_to(db, code, newest - most, _PRUNED_AT_ONCE))
