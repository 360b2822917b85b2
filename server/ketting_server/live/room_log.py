"""What the server's log says of a room. It has neither the names nor the places of a class."""

import logging

from ketting import protocol as wire
from ketting_server.logs import room_label
from ketting_server.rooms.room import Room

log = logging.getLogger(__name__)


def log_start(room: Room) -> None:
    names = ", ".join(player.name for player in room.players)
    who = f"a class of {len(room.players)}" if room.opened.has_pupils else names
    label = room_label(room.id, room.opened.is_listed)
    log.info("room %s started: %s between %s", label, room.opened.game, who)


def log_end(room: Room, end: wire.Ended) -> None:
    places = "" if room.opened.has_pupils else f", places {list(end.places)}"
    log.info("room %s ended: %s%s", room_label(room.id, room.opened.is_listed), end.reason, places)
