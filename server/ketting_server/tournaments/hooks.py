"""What tournaments do when a game ends, a name changes or a player is banned."""

from msgspec.structs import replace

from ketting.protocol import Fixture
from ketting_server.access import Thing
from ketting_server.hooks import Competition, GroupHooks, Hooks, SavedRoom
from ketting_server.live.peers import Topic
from ketting_server.pairing.entrants import Status
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import organisers
from ketting_server.store import name_places
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing
from ketting_server.tournaments.queries import entrants, fixtures, tournaments
from ketting_server.tournaments.transactions import organising, steps

NAME_PLACES = {
    "tournaments.organiser": ("code", Erasing.LEAVES_A_PLACEHOLDER),
    "entrants.name": ("tournament", Erasing.LEAVES_A_PLACEHOLDER),
}


def _look_up(db: Database, code: str, asker: str) -> Thing:
    organiser, status, group = tournaments.outline(db, code)
    thing = organisers.as_thing(db, "tournament", code, organiser, group, asker)
    players = (asker,) if entrants.has_entered(db, code, asker) else ()
    return thing._replace(players=players, is_over=status == "over")


def _after_game(db: Database, room: SavedRoom) -> None:
    code = fixtures.tournament_of(db, room.summary.room) if room.was_set_aside else room.tournament
    if not code:
        return
    for change in name_places.pending_changes(db):  # so that the result finds its entrant
        is_here = change.group in (None, room.summary.group)
        if is_here and any(player.name == change.new for player in room.summary.players):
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
    if status == "waiting":
        db.run(f"DELETE FROM entrants {entrant}", *values)
    elif status == "playing":
        update = f"UPDATE entrants SET status = ? {entrant} AND status != ?"
        db.run(update, Status.REMOVED.value, *values, Status.BARRED.value)
    if organiser == change.old:
        tournaments.stop(db, code)


def _points(db: Database, code: str) -> dict[str, float]:
    return {row.name: row.points for row in steps.survey(db, code).standings.rows}


_IN_GROUP = GroupHooks(
    *("tournaments", tournaments.of_group, "status != 'over'", _points),
    *(organising.expel, organising.stop, tournaments.delete_some),
)

HOOKS = Hooks(
    after_game=_after_game,
    find_damage=steps.find_damage,
    competition=Competition(
        *("tournament", Topic.AGENDA, _look_up, tournaments.codes_with, _change_name),
        after_ban=organising.follow_ban,
        in_group=_IN_GROUP,
    ),
)
