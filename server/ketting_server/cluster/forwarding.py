"""This node as a gateway: its connections in rooms that other nodes run."""

import asyncio
import itertools
from typing import cast

from msgspec import Struct

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.codec import decode_message
from ketting.protocol.requests import RoomRequest
from ketting_server.cluster.letters import Answer, Ask, Aye, Forwarded, Hindered, Presence, Roll
from ketting_server.cluster.post import Post
from ketting_server.node import Node
from ketting_server.sessions.call import Call, unavailable
from ketting_server.sessions.session import Session
from ketting_server.store import rooms

_ANSWER_SECONDS = 3.0
_OVERDUE_SECONDS = 0.25
_IN_THE_POST_SECONDS = 0.1
_ROOMS_PER_QUERY = 2_000
_BUSY_REQUESTS = 8


class _Asked(Struct, gc=False):
    call: Call
    room: str
    owner: str
    at: float
    done: asyncio.Future[None]


class Forwarding:
    def __init__(self, node: Node, post: Post) -> None:
        self.owners: dict[str, str] = {}
        #: The nodes that have yet to be told that requests for them went astray.
        self.hindered: set[str] = set()
        self._node = node
        self._post = post
        self._ids = itertools.count()
        self._asked: dict[int, _Asked] = {}

    def ask(self, owner: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        if owner in self._post.silent:
            raise self._no_answer(request.room, owner)
        id_, loop = next(self._ids), self._node.loop
        done: asyncio.Future[None] = loop.create_future()
        self._asked[id_] = _Asked(call, request.room, owner, loop.time(), done)
        send = self._post.send if len(self._asked) < _BUSY_REQUESTS else self._post.send_soon
        send(owner, Ask(id_, call.player, cast(Forwarded, request)))
        return done

    def answer(self, sender: str, letter: Answer) -> None:
        if (asked := self._asked.get(letter.id)) is None:
            return
        call, room = asked.call, asked.room
        reply = wire.Ok(room) if letter.reply is None else decode_message(letter.reply)
        assert isinstance(reply, wire.Reply)
        if isinstance(reply, wire.Snapshot) and reply.seq < self._sent(room, call):
            # Events from the log have overtaken it, and they must not be shown twice.
            self._post.send(sender, Ask(letter.id, call.player, wire.Watch(room)))
            return
        del self._asked[letter.id]
        if isinstance(reply, wire.Error):
            if reply.code == Code.UNAVAILABLE:
                self.owners.pop(room, None)
            call.refuse(Refused(reply.code, reply.message, reply.retry_ms))
        else:
            self.owners[room] = sender
            if call.leaves:  # after the `left` event, which is next in the bundle
                self._node.loop.call_soon(call.reply, reply)
            else:
                call.reply(reply)
        asked.done.set_result(None)

    def answer_roll(self, sender: str, roll: Roll) -> None:
        """Silence is the other answer: the clock then starts again."""
        node = self._node
        if min(node.audiences.sent(roll.room).values(), default=roll.seq) < roll.seq:
            node.audiences.catch_up(roll.room, roll.seq)
        elif waiting := {call.session for call in node.open_calls if call.room == roll.room}:
            node.spawn(self._say_aye_unless_stuck(sender, roll, waiting))
        else:
            self._say_aye(sender, roll)

    def check(self) -> None:
        too_old = self._node.loop.time() - _ANSWER_SECONDS
        for id_, asked in list(self._asked.items()):
            if asked.at < too_old or asked.owner in self._post.silent:
                self._give_up(id_)
        self.report_hindrance()

    def report_hindrance(self) -> None:
        while self.hindered:
            self._post.send(self.hindered.pop(), Hindered())

    def forget_node(self, gone: str) -> None:
        for id_ in [id_ for id_, asked in self._asked.items() if asked.owner == gone]:
            self._give_up(id_)
        self.owners = {room: owner for room, owner in self.owners.items() if owner != gone}
        self.hindered.discard(gone)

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
        for start in range(0, len(remote), _ROOMS_PER_QUERY):
            found = await node.reader.read(rooms.progress, remote[start : start + _ROOMS_PER_QUERY])
            for room, owner, _ in found:
                if owner and owner != node.id:
                    self.owners[room] = owner
                    self.report_presence(room)
                else:
                    self.owners.pop(room, None)
            await asyncio.sleep(_IN_THE_POST_SECONDS)
            for room, _, seq in found:
                node.audiences.catch_up(room, seq)

    async def _say_aye_unless_stuck(self, sender: str, roll: Roll, waiting: set[Session]) -> None:
        """A move may be lost, or be behind a request that waits for a failed node."""
        called = self._node.loop.time()
        await self._node.journal.stored()
        await asyncio.sleep(_OVERDUE_SECONDS)
        if not any(
            asked.at <= called and asked.call.session in waiting for asked in self._asked.values()
        ):
            self._say_aye(sender, roll)

    def _say_aye(self, sender: str, roll: Roll) -> None:
        if self._node.available and sender not in self.hindered:
            self._post.send(sender, Aye(roll.id))

    def _sent(self, room: str, call: Call) -> int:
        return self._node.audiences.sent(room).get(call.session, 0)

    def _give_up(self, id_: int) -> None:
        asked = self._asked.pop(id_)
        asked.call.refuse(self._no_answer(asked.room, asked.owner))
        asked.done.set_result(None)

    def _no_answer(self, room: str, owner: str) -> Refused:
        self.owners.pop(room, None)
        self.hindered.add(owner)
        return unavailable("the node that runs this room does not answer")
