"""A room as it is shown: members under their roster's names, and removed players under none."""

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol import Message, Snapshot
from ketting_client.terminal.roster_names import RosterNames

_ABOUT_A_PLAYER = (
    *(wire.Joined, wire.Left, wire.Readmitted),
    *(wire.Said, wire.SaidAfter, wire.RematchOffered, wire.RematchWithdrawn),
)


def in_room(room: Snapshot, names: RosterNames) -> Snapshot:
    """Rename a room's people. A removed player's seat stays in a race, with a blank name."""
    players = tuple(replace(each, name=_shown(each.name, room, names)) for each in room.players)
    online = [_shown(name, room, names) for name in room.online]
    return replace(room, players=players, online=online, host=names.of(room.host))


def in_message(message: Message, room: Snapshot, names: RosterNames) -> Message:
    if type(message) not in _ABOUT_A_PLAYER:
        return message
    return replace(message, name=_shown(getattr(message, "name", ""), room, names))


def _shown(name: str, room: Snapshot, names: RosterNames) -> str:
    return "" if name in room.removed else names.of(name)
