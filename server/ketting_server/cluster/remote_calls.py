"""This node as an owner: serving the connections that other nodes have in its rooms."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting.protocol.codec import MAX_INTEGER, to_msgpack
from ketting.protocol.requests import RoomRequest
from ketting_server.availability import Availability
from ketting_server.cluster.bus import Bus
from ketting_server.cluster.messages import Forward, ForwardedReply, Notify, Presence, Reached
from ketting_server.live.registry import Registry
from ketting_server.live.room import LiveRoom
from ketting_server.rooms.chain import has_banks
from ketting_server.sessions.call import unavailable
from ketting_server.store.damage import Damaged, refusal_for
from ketting_server.store.database import Unavailable
from ketting_server.store.journal import Journal
from ketting_server.tasks import spawn

# Nodes repeat their presence well within this time; the message that ends it may be lost.
PRESENCE_SECONDS = 20


@dataclass(slots=True)
class _RemoteCall:
    send_reply: Callable[["_RemoteCall", wire.Reply], None]
    sender: str
    id: int
    player: Player
    round_trip_ms: int
    address: str
    seconds: float = 0

    def book(self, seconds: float) -> None:
        self.seconds += seconds

    def reply(self, reply: wire.Reply) -> None:
        self.send_reply(self, reply)

    def refuse(self, refusal: Refused) -> None:
        self.reply(refusal.as_reply())


class RemoteCalls:
    def __init__(
        self, bus: Bus, journal: Journal, availability: Availability, registry: Registry
    ) -> None:
        self._bus = bus
        self._journal = journal
        self._availability = availability
        self._registry = registry
        self._loop = asyncio.get_running_loop()
        # For each node, when it last said that it is in each room.
        self._heard: dict[str, dict[str, float]] = defaultdict(dict)

    def perform(self, sender: str, message: Forward) -> None:
        request, asker = message.request, (message.player, message.round_trip_ms, message.address)
        call = _RemoteCall(self._send_reply, sender, message.id, *asker)
        if not self._availability.holds():
            call.refuse(unavailable())
        elif live := self._registry.rooms.get(request.room):
            live.perform(call, request)
        else:
            spawn(self._find_and_perform(call, request), (call.address, call.player.name))

    def note_presence(self, sender: str, message: Presence) -> None:
        if (live := self._registry.rooms.get(message.room)) is None:
            if message.names is not None:
                spawn(self._find_and_note(sender, message))
            return
        is_new = sender not in live.nodes
        live.set_presence(sender, message.names, message.connections)
        if message.names is None:
            self._heard[sender].pop(message.room, None)
            return
        self._heard[sender][message.room] = self._loop.time()
        if is_new:
            self._bring_up_to_date(sender, live)

    def compensate(self, node: str) -> None:
        """Give time and news to a node's players, who missed something or were not heard."""
        for live in self._rooms_with(node):
            live.grant_grace()
            self._bring_up_to_date(node, live)

    def spare_banks(self, node: str) -> None:
        """Spare the banks of a silent node's players, who may be back before its lease ends."""
        for live in self._rooms_with(node):
            if has_banks(live.room.settings):
                live.grant_grace()

    def forget_node(self, gone: str) -> None:
        for live in self._rooms_with(gone):
            live.grant_grace()  # its players have to reconnect
            live.set_presence(gone, None)
        self._heard.pop(gone, None)

    def forget_silent(self) -> None:
        stale = self._loop.time() - PRESENCE_SECONDS
        for node, heard in self._heard.items():
            for room in [room for room, at in heard.items() if at < stale]:
                del heard[room]
                if live := self._registry.rooms.get(room):
                    live.set_presence(node, None)

    def _send_reply(self, call: _RemoteCall, reply: wire.Reply) -> None:
        node = call.sender
        if isinstance(reply, wire.Snapshot) and (live := self._registry.rooms.get(reply.room)):
            live.expect(node)
            self._heard[node][reply.room] = self._loop.time()
        packed = None if type(reply) is wire.Ok else to_msgpack(reply)
        self._bus.send(node, ForwardedReply(call.id, packed, call.seconds))

    def _rooms_with(self, node: str) -> list[LiveRoom]:
        rooms = self._registry.rooms
        return [rooms[room] for room in self._heard.get(node, ()) if room in rooms]

    def _bring_up_to_date(self, node: str, live: LiveRoom) -> None:
        room = live.room
        online = to_msgpack(wire.Online(room.id, room.online))
        for message in (Reached(room.id, room.seq), Notify(room.id, online)):
            self._journal.then(self._bus.send, node, message)

    async def _find_and_note(self, sender: str, message: Presence) -> None:
        try:
            await self._registry.find(message.room)
        except Refused:
            return
        if message.room in self._registry.rooms:
            self.note_presence(sender, message)
        else:  # it has ended or moved, so only the log has the rest
            self._bus.send(sender, Reached(message.room, MAX_INTEGER))

    async def _find_and_perform(self, call: _RemoteCall, request: RoomRequest) -> None:
        try:
            found = await self._registry.find(request.room)
        except Refused as refusal:
            call.refuse(refusal)
        except Damaged as damage:
            call.refuse(refusal_for(damage))
        except Unavailable:
            call.refuse(unavailable("the room is moving to another node"))
        else:
            if isinstance(found, str):
                call.refuse(unavailable("the room has moved to another node"))
            else:
                found.perform(call, request)
