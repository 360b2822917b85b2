"""The other nodes, as the rooms and the handlers of this one see them."""

import asyncio
from collections.abc import Callable, Mapping

from ketting.protocol.requests import RoomRequest
from ketting_server.cluster import messages
from ketting_server.cluster.bus import Bus
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.timeout_check import TimeoutCheck
from ketting_server.live.peers import Peers
from ketting_server.live.room import LiveRoom
from ketting_server.sessions.call import Call
from ketting_server.sessions.hall import Recap

_PLAYERS_PER_RECAP = 64  # so that it fits one message of NATS, with the longest answers


class ClusterPeers(Peers):
    def __init__(
        self,
        bus: Bus,
        forwarding: Forwarding,
        timeout_check: TimeoutCheck,
        own_rooms: Mapping[str, LiveRoom],
    ) -> None:
        self.others: set[str] = set()  # as of the lease's last renewal
        self._bus = bus
        self._forwarding = forwarding
        self._timeout_check = timeout_check
        self._own_rooms = own_rooms

    @property
    def nodes(self) -> set[str]:
        return self.others

    def check_timeout(self, room: str, go_on: Callable[[], None]) -> None:
        self._timeout_check.start(self._own_rooms[room], self.others, go_on)

    def owner_of(self, room: str) -> str | None:
        return self._forwarding.owners.get(room)

    def forward(self, node: str, call: Call, request: RoomRequest) -> asyncio.Future[None]:
        return self._forwarding.forward(node, call, request)

    def publish(self, node: str, room: str, seq: int, last: bool, event: bytes) -> None:
        self._bus.send(node, messages.Publish(room, seq, last, event))

    def recap(self, node: str, recap: Recap) -> None:
        own = list(recap.own.items())
        while len(own) > _PLAYERS_PER_RECAP:
            some, own = own[:_PLAYERS_PER_RECAP], own[_PLAYERS_PER_RECAP:]
            self._bus.send(node, messages.Prepare(recap._replace(own=dict(some), is_for_all=False)))
        self._bus.send(node, messages.Prepare(recap._replace(own=dict(own))))

    def notify(self, node: str, room: str, notice: bytes, audience: frozenset[str] | None) -> None:
        self._bus.send(node, messages.Notify(room, notice, audience))

    def signal(self, topic: str, key: str) -> None:
        for node in self.others:
            self._bus.send(node, messages.Signal(topic, key))

    def report_presence(self, room: str) -> None:
        self._forwarding.report_presence(room)
