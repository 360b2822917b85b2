"""What leagues do when a name changes, a player is banned or old games are deleted."""

from ketting_server.access import Thing
from ketting_server.hooks import Competition, GroupHooks, Hooks
from ketting_server.leagues.queries import erasing, games, leagues
from ketting_server.leagues.rules import views
from ketting_server.leagues.transactions import organising
from ketting_server.live.peers import Topic
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import organisers
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing, change_columns

NAME_PLACES = {
    "leagues.organiser": ("code", Erasing.LEAVES_A_PLACEHOLDER),
    "league_entrants.name": ("league", Erasing.LEAVES_A_PLACEHOLDER),
}


def look_up(db: Database, code: str, asker: str) -> Thing:
    thing = organisers.as_thing(db, "league", code, *leagues.organiser_and_group(db, code), asker)
    players = (asker,) if leagues.takes_part(db, code, asker) else ()
    return thing._replace(players=players)


def _change_name(db: Database, code: str, change: NameChange) -> bool:
    """Change a name, and return whether that is done. Erasing takes a commit for each file."""
    db.take_turns()
    leagues.note_change(db, code)
    if change.erased and erasing.erase_some(db, code, change.old):
        return False
    change_columns(db, NAME_PLACES, code, change)
    return True


def _points(db: Database, code: str) -> dict[str, float]:
    """Those of the final, for whoever played in it."""
    field, played = organising.field_of(db, code), games.of_final(db, code)
    rows = views.rows(leagues.get(db, code), field, played)
    return {row.name: row.points for row in rows if row.games or row.place}


_IN_GROUP = GroupHooks(
    *("leagues", leagues.of_group, "stage != 'over'", _points),
    *(organising.expel, leagues.note_change, organising.delete_some),
)

HOOKS = Hooks(
    find_damage=organising.find_damage,
    prune=organising.prune,
    competition=Competition(
        *("league", Topic.LEAGUE, look_up, leagues.codes_with, _change_name),
        after_ban=lambda db, name, _: leagues.note_change_of_player(db, name),
        in_group=_IN_GROUP,
    ),
)
