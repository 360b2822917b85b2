"""This node as a gateway: its connections in rooms that other nodes run."""

import asyncio
import itertools
from typing import NamedTuple

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.codec import decode_message, to_msgpack
from ketting.protocol.requests import RoomRequest
from ketting_server.cluster.hosting import PRESENCE_SECONDS
from ketting_server.cluster.lease import Lease
from ketting_server.cluster.letters import Answer, Ask, Presence
from ketting_server.cluster.post import Post
from ketting_server.node import Node
from ketting_server.sessions.call import Call, unavailable
from ketting_server.store import rooms

_ANSWER_SECONDS = 3.0
_ROOMS_PER_QUERY = 2_000


class _Asked(NamedTuple):
    call: Call
    room: str
    owner: str
    at: float
    done: asyncio.Future[None]


class Forwarding:
    def __init__(self, node: Node, post: Post, lease: Lease) -> None:
        self.owners: dict[str, str] = {}
        self._node = node
        self._post = post
        self._lease = lease
        self._ids = itertools.count()
        self._asked: dict[int, _Asked] = {}
        self._stored: dict[str, int] = {}  # each room's last `seq` at the last look
        self._reported = 0.0

    def ask(self, owner: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        if not self._lease.is_responsive(owner):
            self.owners.pop(request.room, None)
            raise _no_answer()
        id_, loop = next(self._ids), self._node.loop
        done: asyncio.Future[None] = loop.create_future()
        self._asked[id_] = _Asked(call, request.room, owner, loop.time(), done)
        self._post.send(owner, Ask(id_, call.player, to_msgpack(request)))
        return done

    def answer(self, sender: str, letter: Answer) -> None:
        if (asked := self._asked.pop(letter.id, None)) is None:
            return
        reply = decode_message(letter.reply)
        assert isinstance(reply, wire.Reply)
        if not isinstance(reply, wire.Error):
            self.owners[asked.room] = sender
            asked.call.reply(reply)
        else:
            if reply.code == Code.UNAVAILABLE:
                self.owners.pop(asked.room, None)
            asked.call.refuse(Refused(reply.code, reply.message, reply.retry_ms))
        asked.done.set_result(None)

    def give_up_on_silent(self) -> None:
        too_old = self._node.loop.time() - _ANSWER_SECONDS
        for id_, asked in list(self._asked.items()):
            if asked.at < too_old or not self._lease.is_responsive(asked.owner):
                del self._asked[id_]
                self.owners.pop(asked.room, None)
                asked.call.refuse(_no_answer())
                asked.done.set_result(None)

    def report_presence(self, room: str) -> None:
        if owner := self.owners.get(room):
            names = self._node.audiences.names(room)
            self._post.send(owner, Presence(room, None if names is None else frozenset(names)))

    async def follow_the_log(self) -> None:
        """Find the rooms' owners, and the events that never arrived, also the very last one."""
        node = self._node
        remote = [room for room in node.audiences.unfinished() if room not in node.owner.rooms]
        for room in self.owners.keys() - remote:
            del self.owners[room]
        found: list[rooms.Progress] = []
        for start in range(0, len(remote), _ROOMS_PER_QUERY):
            found += await node.reader.read(
                rooms.progress, remote[start : start + _ROOMS_PER_QUERY]
            )
        if report_all := node.loop.time() - self._reported > PRESENCE_SECONDS / 5:
            self._reported = node.loop.time()
        for room, owner, _ in found:
            # Not up to the newest `seq`: that event is probably just on its way.
            node.audiences.catch_up(room, self._stored.get(room, 0))
            known = self.owners.pop(room, None)
            if owner and owner != node.id:
                self.owners[room] = owner
                if report_all or owner != known:
                    self.report_presence(room)
        self._stored = {room: seq for room, _, seq in found}


def _no_answer() -> Refused:
    return unavailable("the node that runs this room does not answer")
