"""What the access policy needs to know of a room."""

from ketting.protocol import RoomSummary
from ketting.protocol.names import house_level
from ketting_server.access import Thing
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room


def room_as_thing(opened: Opened, room: Room | RoomSummary, above: Thing | None = None) -> Thing:
    """Describe a room. `above` is its tournament, or else its group."""
    host = None if room.host_left else room.host
    is_sealed = opened.shares_its_puzzles and not (above and above.is_over)
    return Thing(
        "room",
        host,
        organisers=_organisers(opened, host, above, is_sealed),
        players=[player.name for player in room.players],
        is_listed=opened.is_listed,
        is_over=room.result is not None,
        is_lesson=opened.lesson,
        is_sealed=is_sealed,
        among_equals=opened.is_among_equals,
        runs_its_course=opened.counts,
        is_rematch=opened.is_rematch,
        removed=room.removed,
        insiders=_insiders(room, above),
    )


def _insiders(room: Room | RoomSummary, above: Thing | None) -> list[str] | None:
    if above is None or above.insiders is None:
        return None
    return [*above.insiders, *(it.name for it in room.players if it.bot and house_level(it.name))]


def _organisers(
    opened: Opened, host: str | None, above: Thing | None, is_sealed: bool
) -> list[str]:
    if above:
        # A co-organiser who has entered may still have these puzzles to play.
        rivals = {*above.players} - {above.host} if is_sealed else ()
        return [name for name in above.organisers if name not in rivals]
    if opened.is_for_class:  # whoever took over a stored lesson is not its pupils' teacher
        return [opened.host]
    return [host] if host else []
