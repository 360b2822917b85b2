"""What the access policy needs to know of a room."""

from ketting.protocol import RoomSummary
from ketting_server.access import Thing
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room


def room_as_thing(
    opened: Opened, room: Room | RoomSummary, tournament: Thing | None = None
) -> Thing:
    host = None if room.host_left else room.host
    # Whoever takes a room over does not become its players' teacher or organiser.
    organiser = opened.host if opened.is_for_class or opened.tournament else host
    return Thing(
        "room",
        host,
        organisers=tournament.organisers if tournament else (organiser,) if organiser else (),
        players=[player.name for player in room.players],
        is_listed=opened.is_listed,
        is_over=room.result is not None,
        is_lesson=opened.lesson,
        is_sealed=opened.shares_its_puzzles and not (tournament and tournament.is_over),
        among_equals=opened.is_among_equals,
        runs_its_course=opened.counts,
        is_rematch=opened.is_rematch,
    )
