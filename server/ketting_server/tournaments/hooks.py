"""What tournaments do when a game ends, a name changes or a player is banned."""

import msgspec
from msgspec.structs import replace

from ketting.protocol import Fixture
from ketting_server.access import Thing
from ketting_server.hooks import Competition, Hooks, SavedRoom
from ketting_server.live.peers import Topic
from ketting_server.pairing.entrants import Status
from ketting_server.rooms.records import NameChange
from ketting_server.rosters.erasing import RosterPlace
from ketting_server.store import name_places
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing
from ketting_server.tournaments.queries import entrants, fixtures, tournaments
from ketting_server.tournaments.rules.records import TournamentPlan
from ketting_server.tournaments.transactions import organising, steps

NAME_PLACES = {
    "tournaments.organiser": ("code", Erasing.LEAVES_A_PLACEHOLDER),
    "co_organisers.name": ("tournament", Erasing.DELETES_THE_ROW),
    "entrants.name": ("tournament", Erasing.LEAVES_A_PLACEHOLDER),
}

_read_plan = msgspec.json.Decoder(TournamentPlan).decode


def _look_up(db: Database, code: str, asker: str) -> Thing:
    organiser, status = tournaments.organiser_and_status(db, code)
    organisers = (organiser, *tournaments.co_organisers(db, code))
    players = (asker,) if entrants.has_entered(db, code, asker) else ()
    return Thing("tournament", organiser, organisers, players, is_over=status == "over")


def _after_game(db: Database, room: SavedRoom) -> None:
    code = fixtures.tournament_of(db, room.summary.room) if room.was_set_aside else room.tournament
    if not code:
        return
    for change in name_places.pending_changes(db):  # so that the result finds its entrant
        if any(player.name == change.new for player in room.summary.players):
            _change_name(db, code, change)
    organising.record(db, code, room.summary, room.conduct)


def _change_name(db: Database, code: str, change: NameChange) -> bool:
    def of_fixture(fixture: Fixture) -> Fixture:
        return replace(fixture, names=change.of_all(fixture.names))

    tournaments.take_step(db, code)
    if change.erased:
        _erase(db, code, change)
    where = {"tournament": code}
    name_places.change_json(db, "fixtures.fixture", where, "number", change, Fixture, of_fixture)
    name_places.change_columns(db, NAME_PLACES, code, change)
    return True


def _erase(db: Database, code: str, change: NameChange) -> None:
    if (row := db.row("SELECT organiser, status FROM tournaments WHERE code = ?", code)) is None:
        return
    organiser, status = row
    entrant, values = "WHERE tournament = ? AND name = ?", (code, change.old)
    update = f"UPDATE entrants SET listed_as = ? {entrant} AND listed_as IS NOT NULL"
    db.run(update, change.new, *values)
    if status == "waiting":
        db.run(f"DELETE FROM entrants {entrant}", *values)
    elif status == "playing":
        update = f"UPDATE entrants SET status = ? {entrant} AND status != ?"
        db.run(update, Status.REMOVED.value, *values, Status.BARRED.value)
    if organiser == change.old:
        tournaments.stop(db, code)


_ROSTERS = RosterPlace(
    *("tournaments", "plan", '%"roster":["%'),
    *("entrants", "tournament", "status NOT IN ('removed', 'barred')"),
    read=lambda plan: _read_plan(plan).roster,
    write=lambda plan, roster: replace(_read_plan(plan), roster=roster),
    note_change=tournaments.take_step,
)

HOOKS = Hooks(
    after_game=_after_game,
    find_damage=steps.find_damage,
    competition=Competition(
        *("tournament", Topic.AGENDA, _ROSTERS, _look_up),
        *(tournaments.codes_with, _change_name, organising.follow_ban),
    ),
)
