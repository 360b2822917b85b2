"""What organisers and the operator do to a league."""

import secrets
from collections.abc import Iterator

from msgspec.structs import replace

from ketting.protocol import Code, Refused
from ketting.protocol import leagues as wire
from ketting.reasons import Reason
from ketting.text import printable
from ketting_server.leagues.queries import entrants, erasing, games, leagues, versions
from ketting_server.leagues.rules import final
from ketting_server.leagues.rules.records import (
    Author,
    Field,
    Final,
    LeaguePlan,
    LeagueStage,
    StoredLeague,
)
from ketting_server.limits import Limits, within
from ketting_server.rate_limit import too_many
from ketting_server.rosters import events
from ketting_server.store import players
from ketting_server.store.damage import Damaged
from ketting_server.store.database import Database
from ketting_server.store.ids import created_by


def create(
    db: Database,
    key: str,
    organiser: str,
    plan: LeaguePlan,
    wish: wire.CreateLeague,
    limits: Limits,
) -> str:
    if code := created_by(db, "leagues", key, organiser):
        return code
    if not within(leagues.count_of(db, organiser), most := limits.leagues_per_player):
        raise too_many(f"this server keeps {most} leagues for a name, and you have that many")
    while (code := created_by(db, "leagues", key, organiser)) is None:
        leagues.insert(db, key, organiser, plan)
    leagues.set_deadline(db, code, wish.deadline or None)
    people = (wish.roster, wish.co_organisers, wish.student_ids)
    events.set_people(db, code, organiser, wish.group, *people)
    if wish.group:
        events.add_to_group(db, "leagues", "code", code, wish.group)
    return code


def change(db: Database, wish: wire.ChangeLeague) -> None:
    league = leagues.get_for_change(db, code := wish.league)
    leagues.note_change(db, code)
    if wish.reopen:
        _reopen(db, league, wish.discard_final)
    if wish.deadline is not None:
        if league.stage is not LeagueStage.OPEN and not wish.reopen:
            raise Refused(Code.ROOM_STARTED, Reason.FINAL_BEGUN())
        leagues.set_deadline(db, code, wish.deadline or None)
    asked = {"title": wish.title, "late_entry": wish.late_entry}
    if changes := {name: value for name, value in asked.items() if value is not None}:
        leagues.set_plan(db, code, replace(league.plan, **changes))
    people = (wish.roster, wish.co_organisers, wish.student_ids)
    events.set_people(db, code, league.organiser, league.group, *people)
    for name, removed in (wish.remove, True), (wish.readmit, False):
        if name is not None:
            entrants.set_removed(db, entrant_named(db, code, name).id, removed)


def _reopen(db: Database, league: StoredLeague, discard: bool) -> None:
    if league.stage in (LeagueStage.FINAL, LeagueStage.OVER):
        if league.games and not discard:
            raise Refused(Code.NOT_ALLOWED, Reason.FINAL_PLAYED(n=league.games))
        games.dissolve_final(db, league.code)
        erasing.give_up_places(db, league.code)
        leagues.set_count(db, league.code, games.count(db, league.code))
    leagues.set_stage(db, league.code, LeagueStage.OPEN, None)


def expel(db: Database, code: str, name: str, expelled: bool) -> None:
    leagues.note_change(db, code)
    entrants.set_expelled(db, code, name, expelled)


def close(db: Database, wish: wire.StartFinal) -> None:
    """Close the hand-in. The final's rounds are drawn as workers ask for them."""
    league = leagues.get_for_change(db, code := wish.league)
    if (wishes := league.final) is None:
        field = field_of(db, code)
        hopeful = {version.seat.entrant for version in (*field.playing(), *field.waiting())}
        wishes = Final(wish.swiss, wish.rounds, secrets.randbits(31))
        final.check_wishes(wishes, len(hopeful), league.plan.seats)
        games.drop(db, code)
    elif wish.swiss > wishes.swiss or wish.rounds not in (None, wishes.rounds):
        raise Refused(Code.ROOM_STARTED, "the final has begun, with another pairing or length")
    elif league.stage is not LeagueStage.CLOSED or not wish.without:
        return
    without = sorted({*wishes.without, *_ids_of(db, code, wish.without)})
    leagues.set_stage(db, code, LeagueStage.CLOSED, replace(wishes, without=without))
    leagues.note_change(db, code)


def _ids_of(db: Database, code: str, names: list[str]) -> Iterator[str]:
    ids = {name: id_ for id_, name in entrants.names(db, code).items()}
    for name in names:
        if name not in ids:
            raise Refused(Code.NO_PLAYER, Reason.NOTHING_HANDED_IN(name=name))
        yield ids[name]


def field_of(db: Database, code: str) -> Field:
    return Field(
        {entrant.id: entrant for entrant in entrants.of_league(db, code)},
        {version.seat: version for version in versions.current(db, code)},
    )


def entrant_named(db: Database, code: str, name: str) -> Author:
    claim = players.find(db, name)
    # An erased entrant of a finished league has a row, but is no player.
    if not (entrant := entrants.find(db, code, claim.name if claim else printable(name[:99]))):
        raise Refused(Code.NO_PLAYER, Reason.NOTHING_HANDED_IN(name=name))
    return entrant


def prune(db: Database, before: int, most: int) -> int:
    """Delete a few old games, or a part of an old league. Returns 0 when nothing is left to."""
    db.take_turns()
    if old := games.ended_before(db, before, most):
        for code, number in old:
            games.delete(db, code, [number])
        return len(old)
    if (code := leagues.one_ended_before(db, before)) is None:
        return 0
    delete_some(db, code, most)
    return 1


def delete_some(db: Database, code: str, most: int = 20) -> None:
    if numbers := games.numbers_up_to(db, code, 2**62, most):
        games.delete(db, code, numbers)
    elif entry := versions.any_of_league(db, code):
        versions.delete(db, [entry])
    else:
        leagues.delete(db, code)


def find_damage(db: Database) -> Iterator[Damaged]:
    for table in (leagues, entrants, versions, games):
        yield from table.find_damage(db)
