"""The connections of this node that are open to challenges, and the list of all nodes'."""

import asyncio

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting.protocol.challenges import Available, ListAvailable, SetAvailable
from ketting_server.challenges import queries
from ketting_server.fairness.share import on_behalf_of
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store.store import Store

# One share keeps a name's changes in their order, from whichever address they come.
_SHARE = "", "available"


class AvailableHandlers:
    def __init__(self, store: Store, broadcast: Broadcast) -> None:
        self._store = store
        self._broadcast = broadcast
        self._shown: dict[str, set[Session]] = {}  # by name
        store.journal.on_fenced.append(self._disconnect_all)
        self.routes: Routes = {
            SetAvailable: Route(self._set),
            ListAvailable: Route(self._list, Order.READ),
        }

    async def _set(self, call: Call, request: SetAvailable) -> wire.Ok:
        session = call.session
        if self._hide not in session.on_close:
            session.on_close.append(self._hide)
        if request.on and session.is_open:
            self._shown.setdefault(session.player.name, set()).add(session)
            await self._save(session.player.name)
        elif saving := self._withdraw(session):
            await saving
        return wire.Ok()

    async def _list(self, call: Call, request: ListAvailable) -> Available:
        return await self._store.slow_reader.read(
            queries.available, call.player.name, request.after
        )

    def _hide(self, session: Session) -> None:
        self._withdraw(session)

    def _withdraw(self, session: Session) -> asyncio.Future[None] | None:
        name = session.player.name
        if session not in (own := self._shown.get(name, set())):
            return None
        own.remove(session)
        if not own:
            del self._shown[name]
        return self._save(name)

    def _save(self, name: str) -> asyncio.Future[None]:
        journal = self._store.journal
        player = next((each.player for each in self._shown.get(name, ())), None)
        with on_behalf_of(_SHARE):
            saving = journal.write(queries.set_available, journal.node, name, player)
        saving.add_done_callback(lambda _: self._broadcast.signal(Topic.ROOMS))  # for the lobbies
        return saving

    def _disconnect_all(self) -> None:
        """Drop those whose rows went with the lease. A client that reconnects asks again."""
        for session in [each for own in self._shown.values() for each in own]:
            session.close(CloseCode.SERVICE_RESTART, "the list of available players was lost")
