"""This node as an owner: serving the connections that other nodes have in its rooms."""

from collections import defaultdict
from dataclasses import dataclass

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting.protocol.codec import MAX_INTEGER, to_msgpack
from ketting.protocol.requests import RoomRequest
from ketting_server.cluster.letters import Answer, Ask, Presence, Reached, Tell
from ketting_server.cluster.post import Post
from ketting_server.live.room import LiveRoom
from ketting_server.node import Node
from ketting_server.sessions.call import unavailable
from ketting_server.store.database import Unavailable

# Nodes repeat their presence well within this time; the letter that ends it may be lost.
PRESENCE_SECONDS = 20


@dataclass(slots=True)
class _RemoteCall:
    hosting: "Hosting"
    sender: str
    id: int
    player: Player

    def reply(self, reply: wire.Reply) -> None:
        if isinstance(reply, wire.Snapshot):
            self.hosting.expect(self.sender, reply.room)
        packed = None if type(reply) is wire.Ok else to_msgpack(reply)
        self.hosting.post.send(self.sender, Answer(self.id, packed))

    def refuse(self, refusal: Refused) -> None:
        self.reply(wire.Error(refusal.code, str(refusal), retry_ms=refusal.retry_ms))


class Hosting:
    def __init__(self, node: Node, post: Post) -> None:
        self.post = post
        self._node = node
        # For each node, when it last said that it is in each room.
        self._heard: dict[str, dict[str, float]] = defaultdict(dict)

    def ask(self, sender: str, letter: Ask) -> None:
        call, request = _RemoteCall(self, sender, letter.id, letter.player), letter.request
        if not self._node.available:
            call.refuse(unavailable())
        elif live := self._node.owner.rooms.get(request.room):
            live.perform(call, request)
        else:
            self._node.spawn(self._find_and_perform(call, request))

    def expect(self, sender: str, room: str) -> None:
        if live := self._node.owner.rooms.get(room):
            live.expect(sender)
            self._heard[sender][room] = self._node.loop.time()

    def presence(self, sender: str, letter: Presence) -> None:
        if (live := self._node.owner.rooms.get(letter.room)) is None:
            if letter.names is not None:
                self._node.spawn(self._find_and_note(sender, letter))
            return
        is_new = sender not in live.nodes
        live.set_presence(sender, letter.names)
        if letter.names is None:
            self._heard[sender].pop(letter.room, None)
            return
        self._heard[sender][letter.room] = self._node.loop.time()
        if is_new:
            self._brief(sender, live)

    def make_up_to(self, node: str) -> None:
        """That node's players have missed something, or were not heard."""
        for live in self._rooms_with(node):
            live.excuse()
            self._brief(node, live)

    def forget_node(self, gone: str) -> None:
        for live in self._rooms_with(gone):
            live.excuse()  # its players have to reconnect
            live.set_presence(gone, None)
        self._heard.pop(gone, None)

    def forget_silent(self) -> None:
        stale = self._node.loop.time() - PRESENCE_SECONDS
        for node, heard in self._heard.items():
            for room in [room for room, at in heard.items() if at < stale]:
                del heard[room]
                if live := self._node.owner.rooms.get(room):
                    live.set_presence(node, None)

    def _rooms_with(self, node: str) -> list[LiveRoom]:
        rooms = self._node.owner.rooms
        return [rooms[room] for room in self._heard.get(node, ()) if room in rooms]

    def _brief(self, node: str, live: LiveRoom) -> None:
        room = live.room
        online = to_msgpack(wire.Online(room.id, room.online))
        for letter in (Reached(room.id, room.seq), Tell(room.id, online)):
            self._node.journal.then(self.post.send, node, letter)

    async def _find_and_note(self, sender: str, letter: Presence) -> None:
        try:
            await self._node.owner.find(letter.room)
        except Refused:
            return
        if letter.room in self._node.owner.rooms:
            self.presence(sender, letter)
        else:  # it has ended or moved, so only the log has the rest
            self.post.send(sender, Reached(letter.room, MAX_INTEGER))

    async def _find_and_perform(self, call: _RemoteCall, request: RoomRequest) -> None:
        try:
            found = await self._node.owner.find(request.room)
        except Refused as refusal:
            call.refuse(refusal)
        except Unavailable:
            call.refuse(unavailable("the room is moving to another node"))
        else:
            if isinstance(found, str):
                call.refuse(unavailable("the room has moved to another node"))
            else:
                found.perform(call, request)
