"""Reading what the access policy needs to know of a room, a tournament or a league."""

from ketting.protocol import Code, Refused, RoomSummary
from ketting.text import quoted
from ketting_server.access import Thing
from ketting_server.rooms.access import room_as_thing
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.store import leagues, rooms, tournaments
from ketting_server.store.database import Database


def room(db: Database, id_: str) -> Thing:
    if (found := rooms.outline(db, id_)) is None:
        raise Refused(Code.NO_ROOM, f"there is no room {quoted(id_)}")
    return with_its_tournament(db, *found)


def with_its_tournament(db: Database, opened: Opened, room: Room | RoomSummary) -> Thing:
    if not (code := opened.tournament):
        return room_as_thing(opened, room)
    helpers = tournaments.co_organisers(db, code)
    return room_as_thing(opened, room, helpers, tournaments.is_over(db, code))


def tournament(db: Database, code: str, asker: str) -> Thing:
    organiser, _ = tournaments.organiser_and_version(db, code)
    organisers = (organiser, *tournaments.co_organisers(db, code))
    players = (asker,) if tournaments.takes_part(db, code, asker) else ()
    return Thing("tournament", organiser, organisers, players)


def league(db: Database, code: str, asker: str) -> Thing:
    organiser, *_ = organisers = leagues.organisers(db, code)
    players = (asker,) if leagues.takes_part(db, code, asker) else ()
    return Thing("league", organiser, organisers, players)
