"""What leagues do when a name changes, a player is banned or old games are deleted."""

import msgspec

from ketting_server.access import Thing
from ketting_server.hooks import Competition, Hooks
from ketting_server.leagues.queries import erasing, leagues
from ketting_server.leagues.transactions import organising
from ketting_server.live.peers import Topic
from ketting_server.rooms.records import NameChange
from ketting_server.rosters.erasing import RosterPlace
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing, change_columns

NAME_PLACES = {
    "leagues.organiser": ("code", Erasing.LEAVES_A_PLACEHOLDER),
    "league_organisers.name": ("league", Erasing.DELETES_THE_ROW),
    "league_entrants.name": ("league", Erasing.LEAVES_A_PLACEHOLDER),
}


def look_up(db: Database, code: str, asker: str) -> Thing:
    organiser, *_ = organisers = leagues.organisers(db, code)
    players = (asker,) if leagues.takes_part(db, code, asker) else ()
    return Thing("league", organiser, organisers, players)


def _change_name(db: Database, code: str, change: NameChange) -> bool:
    """Change a name, and return whether that is done. Erasing takes a commit for each file."""
    db.take_turns()
    leagues.note_change(db, code)
    if change.erased:
        if erasing.erase_some(db, code, change.old):
            return False
        update = "UPDATE league_entrants SET listed_as = NULL WHERE league = ? AND name = ?"
        db.run(update, code, change.old)
    change_columns(db, NAME_PLACES, code, change)
    return True


_ROSTERS = RosterPlace(
    *("leagues", "roster", '%"%', "league_entrants", "league", "removed = 0"),
    read=msgspec.json.Decoder(list[str]).decode,
    write=lambda _, roster: roster,
    note_change=leagues.note_change,
)

HOOKS = Hooks(
    find_damage=organising.find_damage,
    prune=organising.prune,
    competition=Competition(
        *("league", Topic.LEAGUE, _ROSTERS, look_up, leagues.codes_with, _change_name),
        after_ban=lambda db, name, _: leagues.note_change_of_player(db, name),
    ),
)
