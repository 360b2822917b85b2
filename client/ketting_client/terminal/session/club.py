"""A person among the others: their games and challenges, and whom they block or report."""

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import RoomSummary
from ketting.protocol.moderation import Block, Report
from ketting.protocol.names import name_key
from ketting.text import quoted
from ketting_client import pages
from ketting_client.connection import Connection
from ketting_client.terminal import listings
from ketting_client.terminal.wording import counted, listing

_MOST_ROOMS = 500


async def own_rooms(connection: Connection) -> list[RoomSummary]:
    """Fetch the person's unfinished rooms, the most pressing first."""
    found = await pages.listed_rooms(connection, wire.List(mine=True), _MOST_ROOMS)
    return listings.by_urgency(found, connection.welcome.name)


async def challenges(connection: Connection) -> list[RoomSummary]:
    """Fetch those that wait for the person's answer."""
    return [room for room in await own_rooms(connection) if connection.welcome.name in room.invited]


async def challenge_by(connection: Connection, who: str) -> RoomSummary:
    """Find a challenge by its sender or its room. Without either, there has to be just one."""
    waiting = await challenges(connection)
    found = [
        it for it in waiting if not who or who == it.room or name_key(who) == name_key(it.host)
    ]
    if not found:
        raise KettingError(f"you have no open challenge{f' from {quoted(who)}' * bool(who)}")
    if len(found) > 1:
        which = listing(f"{room.room} from {room.host}" for room in found)
        raise KettingError(f"say which one, by its room: there are {which}")
    return found[0]


async def other_turns(connection: Connection, besides: str | None) -> list[RoomSummary]:
    """Fetch the other games in which the person is to move, the most pressing first."""
    name = connection.welcome.name
    return [it for it in await own_rooms(connection) if it.mover == name and it.room != besides]


def turns_in_words(rooms: list[RoomSummary], name: str) -> str:
    if not rooms:
        return ""
    rivals = listings.some(player.name for player in rooms[0].players if player.name != name)
    first = ", ".join(filter(None, [f"against {rivals}", listings.deadline_in_words(rooms[0])]))
    return f"Your move in {counted(len(rooms), 'more game')}: {first}."


async def block(connection: Connection, name: str, blocked: bool = True) -> str:
    await connection.request(Block(name, blocked))
    if blocked:
        return f"{name} is blocked, and isn't told. Their challenges and chat won't reach you."
    return f"{name} is no longer blocked."


async def report(connection: Connection, name: str, text: str, room: str | None = None) -> str:
    await connection.request(Report(name, text, room))
    chat = ", with the room's chat" * bool(room)
    return f"The operator gets your report{chat}. It doesn't block {name}."
