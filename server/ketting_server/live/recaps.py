"""Whom a step in a hall concerns, and what they have to know before they hear of it."""

from ketting.protocol.codec import to_msgpack
from ketting_server.rooms import views
from ketting_server.rooms.records import Answered, Joined, Left, Record, Resigned, Said
from ketting_server.rooms.room import Room
from ketting_server.sessions.hall import Own, Recap


def recap_before(record: Record, hall: Room, time_ms: int) -> Recap | None:
    """None if the step needs none: whoever joins or answers learns enough from the reply."""
    match record:
        case Answered() if hall.race and (names := hall.race.ahead_untouched(record)):
            is_for_all = False
        case Joined() | Answered():
            return None
        case Said() if hall.seat_of(record.name) and record.name != hall.host:
            return None
        case Left(kicked=False) if record.name != hall.host:
            names, is_for_all = [record.name], False
        case Resigned(cause=None):
            names, is_for_all = [hall.players[record.seat - 1].name], False
        case _:
            names, is_for_all = [player.name for player in hall.players], True
    snapshot = views.snapshot(hall, "", time_ms)
    snapshot.recap = True
    own = {name: _own(hall, hall.seat_of(name)) for name in names}
    return Recap(hall.id, hall.seq, to_msgpack(snapshot), own, is_for_all)


def _own(hall: Room, seat: int) -> Own:
    return Own(seat, *hall.match.secrets(seat)) if hall.match else Own(seat)
