"""Matchmaking, for the connections of this node."""

import secrets

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting_server.desks.rooms import RoomDesk
from ketting_server.node import Node
from ketting_server.peers import Topic
from ketting_server.rhythm import Rhythm
from ketting_server.rooms.games import check_settings
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Access, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import tickets
from ketting_server.store.tickets import Line


class QueueDesk:
    def __init__(self, node: Node, desk: RoomDesk) -> None:
        self._node = node
        self._desk = desk
        self._tickets: dict[Session, dict[Line, str]] = {}
        self._holders: dict[str, tuple[Session, Line]] = {}
        self.rhythm = Rhythm(0.5, self._match)
        node.on_nudge[Topic.QUEUE] = self.rhythm.hurry
        node.on_fenced.append(self._send_everyone_away)
        self.routes: Routes = {
            wire.Queue: Route(Access.PLAYER, self._queue),
            wire.Unqueue: Route(Access.PLAYER, self._unqueue),
        }

    async def _queue(self, call: Call, request: wire.Queue) -> wire.Ok:
        check_settings(request.game, {"seats": request.seats})
        await self._desk.check_room_count(call)
        session, line = call.session, (request.game, request.seats)
        if session.is_open:
            if session not in self._tickets:
                session.on_close.append(self._forget)
            id_ = self._tickets.setdefault(session, {}).setdefault(line, secrets.token_hex(8))
            self._holders[id_] = session, line
            await self._node.journal.write(tickets.add, self._node.id, id_, call.player, request)
            self.rhythm.hurry()
        return wire.Ok()

    async def _unqueue(self, call: Call, request: wire.Unqueue) -> wire.Ok:
        id_ = self._tickets.get(call.session, {}).get((request.game, request.seats))
        if id_ is not None:
            removed = await self._node.journal.write(tickets.remove, [id_], unless_matched=True)
            if removed:
                self._hand_in(id_)
        return wire.Ok()

    async def _match(self) -> None:
        node = self._node
        if not (self._holders and node.available):
            return
        lines = {line for _, line in self._holders.values()}
        if opened := await node.journal.write(tickets.match, node.id, lines):
            await node.owner.adopt(opened)
            node.peers.nudge(Topic.QUEUE, "")
        if matched := await node.reader.read(tickets.matched, node.id):
            node.journal.write(tickets.remove, list(matched))
            for id_, room in matched.items():
                if session := self._hand_in(id_):
                    session.summon(room)

    def _hand_in(self, id_: str) -> Session | None:
        if id_ not in self._holders:
            return None
        session, line = self._holders.pop(id_)
        del self._tickets[session][line]
        return session

    def _forget(self, session: Session) -> None:
        if ids := list(self._tickets.pop(session).values()):
            for id_ in ids:
                del self._holders[id_]
            self._node.journal.write(tickets.remove, ids)

    def _send_everyone_away(self) -> None:
        """The tickets went with the lease. A client that reconnects queues again."""
        for session in {session for session, _ in self._holders.values()}:
            session.close(CloseCode.SERVICE_RESTART, "the queue was lost")
