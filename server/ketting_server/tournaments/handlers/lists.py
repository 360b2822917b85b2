"""Lists of tournaments, and telling a player's other connections of a new entry."""

from collections import defaultdict

from ketting import protocol as wire
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store.store import Store
from ketting_server.tournaments.queries import tournaments


class TournamentListHandlers:
    def __init__(self, store: Store, broadcast: Broadcast) -> None:
        self._store = store
        self._to_notify: defaultdict[str, set[Session]] = defaultdict(set)
        broadcast.listen(Topic.ENTRANT, self._notify)
        self.routes: Routes = {
            wire.ListTournaments: Route(self._list, Order.READ),
            wire.ListAllTournaments: Route(self._list, Order.READ),
        }

    async def _list(self, call: Call, request: wire.ListTournaments) -> wire.Tournaments:
        session, name = call.session, call.player.name
        everybodys = isinstance(request, wire.ListAllTournaments)
        if request.notify and name and session.is_open:
            self._to_notify[name].add(session)
            if self._forget not in session.on_close:
                session.on_close.append(self._forget)
        return await self._store.slow_reader.read(
            tournaments.page, name, everybodys, request.status, request.after
        )

    def _notify(self, name: str) -> None:
        for session in self._to_notify.pop(name, ()):
            session.send(wire.TournamentsChanged())

    def _forget(self, session: Session) -> None:
        name = session.player.name
        self._to_notify[name].discard(session)
        if not self._to_notify[name]:
            del self._to_notify[name]
