"""Opening a room, and how many a player may have."""

from collections.abc import Iterable

from msgspec.structs import replace

from ketting.protocol import Player
from ketting.protocol.names import house_level
from ketting.reasons import Reason
from ketting_server.limits import Limits
from ketting_server.rate_limit import too_many
from ketting_server.rooms import views
from ketting_server.rooms.records import Joined, Opened, Record
from ketting_server.rooms.room import Room
from ketting_server.rosters.events import add_to_group
from ketting_server.store import ids, rooms
from ketting_server.store.database import Database, now_ms
from ketting_server.store.players import find as find_player


def open_room(
    db: Database,
    node: str,
    key: str,
    opened: Opened,
    players: Iterable[Player],
    opener: str | None = None,
) -> str:
    """Open a room for a node to run, unless this key has one already. Returns its id.

    The `opener` is the player who asked for it, and None for the queue and a tournament.
    """
    opened = replace(opened, opened_at=now_ms())
    log: list[Record] = [opened, *(Joined(player.name, player.bot) for player in players)]
    while (found := rooms.find_created(db, key)) is None:
        id_ = ids.new_id(ids.PRIVATE_LENGTH if opened.private else ids.PUBLIC_LENGTH)
        summary = views.summary(Room.replay(id_, log), now_ms())
        if rooms.insert(db, node, key, summary, log, opener):
            return id_
    return found


def open_own_room(
    db: Database, node: str, key: str, opened: Opened, players: Iterable[Player], limits: Limits
) -> str:
    """Open a room that its host asks for. Counting here leaves no gap for a second request."""
    found = rooms.find_created(db, key)
    # A rematch's key is shared, as a group's is. Any other has a name, which may change hands.
    if found and not (opened.lineup or opened.group or rooms.find_own(db, key, opened.host)):
        rooms.free_key(db, found)
        found = None
    if found:
        return found
    check_room_count(db, opened.host, None, limits)
    id_ = open_room(db, node, key, opened, players, opener=opened.host)
    if opened.group and not opened.lineup:  # pupils' own rematches earn no marks
        add_to_group(db, "rooms", "id", id_, opened.group)
    if opened.is_rematch:
        rooms.invite(db, id_, _rivals_elsewhere(db, Room(id_, opened)), rated=False)
    return id_


def _rivals_elsewhere(db: Database, rematch: Room) -> list[str]:
    """List those who won't see the offer in the finished room: bots, and all after a slow game."""
    rivals = [it for it in rematch.opened.lineup if it != rematch.host and not house_level(it)]
    if rematch.is_slow_rematch:
        return rivals
    return [name for name in rivals if (claim := find_player(db, name)) and claim.bot]


def check_room_count(db: Database, name: str, room: str | None, limits: Limits) -> None:
    """Refuse a player this room, or else a new one, if it would be one too many."""
    if most := limits.rooms_per_player:
        held = rooms.held_by(db, name)
        if room not in held and len(held) >= most:
            raise too_many(Reason.TOO_MANY_ROOMS(n=most))


def check_stored_rooms(db: Database, name: str, limits: Limits) -> None:
    if 0 < (most := limits.stored_rooms_per_player) <= rooms.count_opened_by(db, name):
        raise too_many(f"the server keeps {most} rooms that you opened; ask its operator")
