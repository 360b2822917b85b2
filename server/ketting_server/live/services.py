"""What a live room is handed: its callers, its owner and the node's parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ketting import protocol as wire
from ketting.protocol import Player, Refused
from ketting_server.availability import Availability
from ketting_server.fairness.scheduler import Scheduler
from ketting_server.hooks import Hooks
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.house import House
from ketting_server.live.house_seats import HouseSeats
from ketting_server.live.peers import Peers
from ketting_server.live.uptime import Uptime
from ketting_server.store.journal import Journal


class Caller(Protocol):
    """Who made a request: a connection of this node, or of another."""

    @property
    def player(self) -> Player: ...

    @property
    def round_trip_ms(self) -> int: ...

    @property
    def address(self) -> str: ...

    def book(self, seconds: float) -> None:
        """Count work that the request has set off against the caller."""

    def reply(self, reply: wire.Reply) -> None: ...

    def refuse(self, refusal: Refused) -> None: ...


class Owner(Protocol):
    """Whoever runs a room, and has to know of its end."""

    def release(self, id_: str) -> None: ...


@dataclass(frozen=True, slots=True)
class RoomServices:
    """What all rooms of a node use."""

    limits: Limits
    availability: Availability
    journal: Journal
    broadcast: Broadcast
    peers: Peers
    house: House
    house_seats: HouseSeats
    scheduler: Scheduler
    hooks: Sequence[Hooks]
    uptime: Uptime
