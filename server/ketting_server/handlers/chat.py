"""A room's chat: saying a line, muting a player, and what the history doesn't have."""

from time import monotonic

from ketting import protocol as wire
from ketting.protocol import Code, Refused, RoomSummary
from ketting_server.archive import no_room
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.rate_limit import RateLimit, too_many
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Access
from ketting_server.store import chat, listings, players
from ketting_server.store.database import Database
from ketting_server.store.store import Store

_MOST_MUTED = 200


class ChatHandlers:
    def __init__(
        self, limits: Limits, store: Store, router: RoomRouter, broadcast: Broadcast
    ) -> None:
        self._store = store
        self._router = router
        self._broadcast = broadcast
        self._lines = RateLimit(limits.chat_per_minute, 60, limits.chat_per_minute // 3)
        # Each makes everybody in the room read its history again.
        self._mutes = RateLimit(limits.chat_per_minute, 60)
        self.routes: Routes = {
            wire.Say: Route(Access.PLAYER, self._say, Order.PLAY),  # or it would hold up a move
            wire.Mute: Route(Access.PLAYER, self._mute),
            wire.GetChat: Route(Access.VISITOR, self._get_chat, Order.READ),
        }

    async def _say(self, call: Call, request: wire.Say) -> None:
        self._lines.take(call.player.name, monotonic(), "chat lines")
        self._router.check_guess(call, request.room)
        if call.player.name in await self._store.reader.read(chat.muted, request.room):
            raise Refused(Code.NOT_ALLOWED, "the host has muted you")
        await self._router.find_and_route(call, request)

    async def _mute(self, call: Call, request: wire.Mute) -> wire.Ok:
        self._mutes.take(call.player.name, monotonic(), "mutes")
        self._router.check_guess(call, request.room)
        await self._store.journal.write(_set_muted, call.player.name, request)
        self._broadcast.notify(wire.HistoryChanged(request.room))
        return wire.Ok(request.room)

    async def _get_chat(self, call: Call, request: wire.GetChat) -> wire.Chat:
        self._router.check_guess(call, request.room)
        await self._store.journal.stored()
        return await self._store.archive.read(_read_chat, request.room)


def _set_muted(db: Database, host: str, request: wire.Mute) -> None:
    room = _summary(db, request.room)
    if room.host != host or room.host_left:
        raise Refused(Code.NOT_HOST, "only the room's host can do that")
    name = players.get(db, request.name).name
    if name == host:
        raise Refused(Code.NOT_ALLOWED, "you can't mute yourself")
    if request.muted and len(chat.muted(db, room.room)) >= _MOST_MUTED:
        raise too_many(f"a room has at most {_MOST_MUTED} muted players")
    chat.set_muted(db, room.room, name, request.muted)


def _read_chat(db: Database, id_: str) -> wire.Chat:
    room = _summary(db, id_).room
    return wire.Chat(room, chat.muted(db, room), chat.late_lines(db, room))


def _summary(db: Database, id_: str) -> RoomSummary:
    if (found := listings.summary(db, id_)) is None:
        raise no_room(id_)
    return found
