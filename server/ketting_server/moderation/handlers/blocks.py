"""Blocking a player, and keeping this node's connections up to date with their blocks."""

from time import monotonic

from ketting import protocol as wire
from ketting.protocol.moderation import Block, Blocks, ListBlocks
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.moderation import transactions
from ketting_server.periodic import Periodic
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import blocks
from ketting_server.store.store import Store

_NAMES_AT_ONCE = 200


class BlockHandlers:
    def __init__(
        self, limits: Limits, store: Store, broadcast: Broadcast, sessions: set[Session]
    ) -> None:
        self._limits = limits
        self._store = store
        self._broadcast = broadcast
        self._sessions = sessions
        self._changes = RateLimit(limits.chat_per_minute, 60)
        self._outdated: set[str] = set()
        self.reloading = Periodic(1, self._reload_outdated)
        broadcast.listen(Topic.BLOCKS, self._outdate)
        self.routes: Routes = {Block: Route(self._block), ListBlocks: Route(self._list, Order.READ)}

    async def _block(self, call: Call, request: Block) -> wire.Ok:
        name = call.player.name
        self._changes.take(name, monotonic(), "blocks")
        await self._store.journal.write(transactions.block, name, request, self._limits)
        self._broadcast.signal(Topic.BLOCKS, name)
        self._broadcast.signal(Topic.ROOMS, name)
        await self._reload({name})  # so that it holds here before the reply
        return wire.Ok()

    async def _list(self, call: Call, request: ListBlocks) -> Blocks:
        return Blocks(await self._store.reader.read(blocks.listed, call.player.name))

    def _outdate(self, name: str) -> None:
        self._outdated |= {name} if name else {each.player.name for each in self._sessions}
        self.reloading.run_soon()

    async def _reload_outdated(self) -> None:
        while names := set(list(self._outdated)[:_NAMES_AT_ONCE]):
            self._outdated -= names
            try:
                await self._reload(names)
            except Exception:
                self._outdated |= names
                raise

    async def _reload(self, names: set[str]) -> None:
        # The connections are looked for afterwards: one may have signed in with an older list.
        found = await self._store.reader.read(blocks.blocked_by_each, names)
        for session in [each for each in self._sessions if each.player.name in found]:
            if (blocked := found[session.player.name]) != session.blocked:
                session.keep_out(blocked)
                for room in list(session.rooms):
                    session.send(wire.HistoryChanged(room))
