"""A room's chat: saying a line, muting a player, and what the history doesn't have."""

from collections import deque
from functools import partial
from time import monotonic

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.access import audience
from ketting_server.archive.archive import Archive
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.rate_limit import RateLimit, too_many
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import chat, players
from ketting_server.store.database import Database
from ketting_server.store.store import Store

_MOST_MUTED = 200
_MOST_LINES = 1000


class ChatHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        archive: Archive,
        router: RoomRouter,
        broadcast: Broadcast,
    ) -> None:
        self._store = store
        self._archive = archive
        self._router = router
        self._broadcast = broadcast
        self._lines = RateLimit(limits.chat_per_minute, 60, limits.chat_per_minute // 3)
        # Each makes everybody in the room read its history again.
        self._mutes = RateLimit(limits.chat_per_minute, 60)
        self.routes: Routes = {
            wire.Say: Route(self._say, Order.PLAY),  # or it would hold up a move
            wire.Mute: Route(self._mute),
            wire.GetChat: Route(self._get_chat, Order.READ),
        }

    async def _say(self, call: Call, request: wire.Say) -> None:
        self._lines.take(call.player.name, monotonic(), "chat lines")
        if call.player.name in await self._store.reader.read(chat.muted, request.room):
            raise Refused(Code.NOT_ALLOWED, Reason.MUTED())
        await self._router.find_and_route(call, request)

    async def _mute(self, call: Call, request: wire.Mute) -> wire.Ok:
        self._mutes.take(call.player.name, monotonic(), "mutes")
        await self._store.journal.write(_set_muted, call.player.name, request)
        self._broadcast.notify(wire.HistoryChanged(request.room), audience(call.thing))
        return wire.Ok(request.room)

    async def _get_chat(self, call: Call, request: wire.GetChat) -> wire.Chat:
        if request.whole:
            return await self.whole(request.room)
        await self._store.journal.stored()
        return await self._store.slow_reader.read(_read_chat, request.room, call.player.name)

    async def whole(self, room: str) -> wire.Chat:
        """Read a room's chat for the operator, with nothing hidden."""
        await self._store.journal.stored()
        reply = await self._store.slow_reader.read(_read_chat, room, None)
        said: deque[wire.ChatLine] = deque(maxlen=_MOST_LINES)
        await self._archive.replay(room, partial(_collect_line, said))
        reply.said = list(said)
        return reply


def _collect_line(said: deque[wire.ChatLine], room: Room, event: wire.Event) -> None:
    if isinstance(event, wire.Said):
        said.append(wire.ChatLine(event.name, event.text))


def _set_muted(db: Database, host: str, request: wire.Mute) -> None:
    name = players.get(db, request.name).name
    if name == host:
        raise Refused(Code.NOT_ALLOWED, "you can't mute yourself")
    if request.muted and len(chat.muted(db, request.room)) >= _MOST_MUTED:
        raise too_many(f"a room has at most {_MOST_MUTED} muted players")
    chat.set_muted(db, request.room, name, request.muted)


def _read_chat(db: Database, room: str, reader: str | None) -> wire.Chat:
    lines = chat.late_lines(db, room)
    speakers = {line.name for line in lines}
    hidden = set() if reader is None else chat.hidden(db, room, speakers, reader)
    return wire.Chat(room, chat.muted(db, room), [it for it in lines if it.name not in hidden])
