"""What the access policy needs to know of a room."""

from ketting.protocol import RoomSummary
from ketting_server.access import Thing
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room


def room_as_thing(
    opened: Opened, room: Room | RoomSummary, tournament: Thing | None = None
) -> Thing:
    host = None if room.host_left else room.host
    is_sealed = opened.shares_its_puzzles and not (tournament and tournament.is_over)
    return Thing(
        "room",
        host,
        organisers=_organisers(opened, host, tournament, is_sealed),
        players=[player.name for player in room.players],
        is_listed=opened.is_listed,
        is_over=room.result is not None,
        is_lesson=opened.lesson,
        is_sealed=is_sealed,
        among_equals=opened.is_among_equals,
        runs_its_course=opened.counts,
        is_rematch=opened.is_rematch,
    )


def _organisers(
    opened: Opened, host: str | None, tournament: Thing | None, is_sealed: bool
) -> list[str]:
    if tournament:
        # A co-organiser who has entered may still have these puzzles to play.
        rivals = {*tournament.players} - {tournament.host} if is_sealed else ()
        return [name for name in tournament.organisers if name not in rivals]
    if opened.is_for_class:  # whoever took over a stored lesson is not its pupils' teacher
        return [opened.host]
    return [host] if host else []
