"""What people do to a tournament, and a game's end. None of it reads the schedule.

A request that changes nothing takes no step, or repeating it would keep the tournament from any.
"""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused, RoomSummary
from ketting.reasons import Reason
from ketting_server.limits import Limits, within
from ketting_server.pairing.entrants import Status
from ketting_server.rate_limit import too_many
from ketting_server.rooms.conduct import Conduct
from ketting_server.rosters import events, members
from ketting_server.store import players
from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import Database
from ketting_server.store.ids import created_by
from ketting_server.tournaments.queries import entrants, fixtures
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.rules import checks as rules
from ketting_server.tournaments.rules.planning import changed_plan
from ketting_server.tournaments.rules.records import Tournament, TournamentPlan


def create(
    db: Database,
    key: str,
    organiser: str,
    plan: TournamentPlan,
    limits: Limits,
    wish: wire.CreateTournament,
) -> str:
    if code := created_by(db, "tournaments", key, organiser):
        return code
    kept, waiting, _ = stored.count_of(db, organiser)
    if not within(waiting, most := limits.tournaments_per_player):
        raise too_many(Reason.TOO_MANY_WAITING(n=most))
    if not within(kept, most := limits.stored_tournaments_per_player):
        raise too_many(f"this server keeps {most} tournaments for a name, and you have that many")
    while (code := created_by(db, "tournaments", key, organiser)) is None:
        stored.insert(db, key, organiser, plan)
    events.set_people(db, code, organiser, wish.group, wish.roster, wish.co_organisers)
    if wish.group:
        events.add_to_group(db, "tournaments", "code", code, wish.group)
    if wish.starts_at:
        _check_running(db, organiser, limits)
        stored.set_start_time(db, code, wish.starts_at)
    return code


def change(db: Database, wish: wire.ChangeTournament, limits: Limits) -> None:
    tournament = stored.get_for_change(db, code := wish.tournament)
    rules.check_unfinished(tournament)
    if (wish.starts_at, wish.swiss, wish.rounds) != (None, None, None):
        rules.check_waiting(tournament)
    plan = changed_plan(tournament.plan, wish)
    stored.take_step(db, code)
    stored.set_plan(db, code, plan)
    opener, group = tournament.organiser, tournament.group
    events.set_people(db, code, opener, group, wish.roster, wish.co_organisers)
    if wish.starts_at is not None:
        if wish.starts_at and not tournament.starts_at:
            _check_running(db, tournament.organiser, limits)
        stored.set_start_time(db, code, wish.starts_at or None)


def roster_line(db: Database, code: str, name: str) -> str | None:
    return None if entrants.has_entered(db, code, name) else members.find_line(db, code, name)


def enter(db: Database, code: str, player: Player, listed_as: str | None = None) -> None:
    tournament = stored.get_for_change(db, code)
    if entrant := rules.new_entrant(tournament, player):
        members.take_line(db, code, listed_as, player.name)
        stored.take_step(db, code)
        entrants.add(db, code, entrant, position=tournament.version + 1)


def withdraw(db: Database, code: str, asker: str, name: str, for_good: bool) -> None:
    tournament = stored.get_for_change(db, code)
    name = claim.name if (claim := players.find(db, name)) else name
    status = rules.status_after_withdrawal(tournament, asker, name, for_good)
    if (entrant := rules.entrant_named(tournament, name)) and entrant.status is status:
        return
    stored.take_step(db, code)
    if status:
        entrants.set_status(db, code, [name], status)
    else:
        entrants.delete(db, code, name)
        members.release_line(db, code, name)


def expel(db: Database, code: str, name: str, expelled: bool) -> None:
    stored.take_step(db, code)
    entrants.set_expelled(db, code, name, expelled)
    if expelled and stored.outline(db, code)[1] == "playing":
        entrants.set_status(db, code, [name], Status.PAUSED, Status.IN)


def start(db: Database, code: str, limits: Limits) -> None:
    """Close the entries. The schedule follows in `steps`."""
    tournament = stored.get_for_change(db, code)
    if tournament.status == "waiting":
        if not rules.can_start(tournament):
            raise Refused(Code.TOO_FEW_PLAYERS, "a tournament needs at least two entrants")
        if not tournament.starts_at:
            _check_running(db, tournament.organiser, limits)
        stored.take_step(db, code)
        _start(db, tournament)


def start_on_time(db: Database, code: str, now: int) -> None:
    """Start a tournament that is due. With too few entrants, that is left to the organiser."""
    tournament = stored.get_for_change(db, code)
    if tournament.starts_at and tournament.starts_at <= now:
        stored.take_step(db, code)
        stored.set_start_time(db, code, None)
        if tournament.status == "waiting" and rules.can_start(tournament):
            _start(db, tournament)


def stop(db: Database, code: str) -> None:
    """Open no more games. It works on a damaged tournament too."""
    stored.take_step(db, code)
    stored.stop(db, code)


def follow_ban(db: Database, name: str, banned: bool) -> list[str]:
    """Apply a ban, or its end, and return the unfinished tournaments that it has changed."""
    changed = stored.note_change_of_player(db, name)
    if banned:
        stored.stop_all_of(db, name)
    return changed


def record(db: Database, code: str, ended: RoomSummary, conduct: Sequence[Conduct] = ()) -> None:
    """Count a game that has ended, and pause whoever had no seat in it."""
    stored.note_result(db, code)
    for player, own in zip(ended.players, conduct, strict=False):
        entrants.add_conduct(db, code, player.name, own)
    try:
        slot = fixtures.in_room(db, code, ended.room)
    except Damaged as damage:  # the game's own end has to be stored all the same
        report(damage)
        return
    places = rules.places_in(slot.fixture, ended, conduct)
    fixtures.save(db, code, slot._replace(fixture=replace(slot.fixture, places=places)))
    seated = {player.name for player in ended.players}
    missing = [name for name in slot.fixture.names if name not in seated]
    entrants.set_status(db, code, missing, Status.PAUSED, Status.IN)


def _start(db: Database, tournament: Tournament) -> None:
    for banned in (
        entrant for entrant in tournament.entrants if entrant.is_out or entrant.expelled
    ):
        entrants.delete(db, tournament.code, banned.name)
    stored.start(db, tournament.code, None if tournament.plan.swiss else secrets.randbits(62))


def _check_running(db: Database, organiser: str, limits: Limits) -> None:
    if not within(stored.count_of(db, organiser)[2], most := limits.running_tournaments_per_player):
        raise too_many(Reason.TOO_MANY_RUNNING(n=most))
