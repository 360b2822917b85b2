"""This node as an owner: serving the connections that other nodes have in its rooms."""

from collections.abc import Collection
from dataclasses import dataclass

import msgspec

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting.protocol.codec import REQUESTS, to_msgpack
from ketting.protocol.requests import RoomRequest
from ketting_server.cluster.letters import Answer, Ask, Presence
from ketting_server.cluster.post import Post
from ketting_server.live.room import LiveRoom
from ketting_server.node import Node
from ketting_server.sessions.call import unavailable
from ketting_server.store.database import Unavailable

# Nodes repeat their presence well within this time; the letter that ends it may be lost.
PRESENCE_SECONDS = 15


@dataclass(slots=True)
class _RemoteCall:
    hosting: "Hosting"
    sender: str
    id: int
    player: Player

    def reply(self, reply: wire.Reply) -> None:
        if isinstance(reply, wire.Snapshot):
            self.hosting.expect(self.sender, reply.room)
        self.hosting.post.send(self.sender, Answer(self.id, to_msgpack(reply)))

    def refuse(self, refusal: Refused) -> None:
        self.reply(wire.Error(refusal.code, str(refusal), retry_ms=refusal.retry_ms))


class Hosting:
    def __init__(self, node: Node, post: Post) -> None:
        self.post = post
        self._node = node
        self._heard: dict[tuple[str, str], float] = {}  # by node and room

    def ask(self, sender: str, letter: Ask) -> None:
        fields = msgspec.msgpack.decode(letter.request)
        request = msgspec.convert(fields, REQUESTS[fields["type"]])
        assert isinstance(request, RoomRequest)
        call = _RemoteCall(self, sender, letter.id, letter.player)
        if not self._node.available:
            call.refuse(unavailable())
        elif live := self._node.owner.rooms.get(request.room):
            live.perform(call, request)
        else:
            self._node.spawn(self._find_and_perform(call, request))

    def expect(self, sender: str, room: str) -> None:
        if live := self._node.owner.rooms.get(room):
            live.expect(sender)
            self._heard[sender, room] = self._node.loop.time()

    def presence(self, sender: str, letter: Presence) -> None:
        if live := self._node.owner.rooms.get(letter.room):
            live.set_presence(sender, letter.names)
            self._heard[sender, letter.room] = self._node.loop.time()

    def forget_silent(self) -> None:
        stale = self._node.loop.time() - PRESENCE_SECONDS
        for key in [key for key, heard in self._heard.items() if heard < stale]:
            self._forget(*key)

    def forget_nodes(self, gone: Collection[str]) -> None:
        for key in [key for key in self._heard if key[0] in gone]:
            # Their players have had to reconnect, which was not their doing.
            if live := self._forget(*key):
                live.clock.restart()

    def _forget(self, sender: str, room: str) -> LiveRoom | None:
        del self._heard[sender, room]
        if live := self._node.owner.rooms.get(room):
            live.set_presence(sender, None)
        return live

    async def _find_and_perform(self, call: _RemoteCall, request: RoomRequest) -> None:
        try:
            found = await self._node.owner.find(request.room)
        except Refused as refusal:
            call.refuse(refusal)
        except Unavailable:
            call.refuse(unavailable())
        else:
            if isinstance(found, str):
                call.refuse(unavailable("the room has moved to another node"))
            else:
                found.perform(call, request)
