"""The seam between one node and the others. A server on its own has none."""

from collections.abc import Awaitable, Callable, Iterable
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from ketting.protocol.requests import RoomRequest
from ketting_server.sessions.call import Call
from ketting_server.store.database import Unavailable

if TYPE_CHECKING:
    from ketting_server.live.room import LiveRoom


class Topic(StrEnum):
    """What a nudge is about. A nudge only says where to look: the database has the news."""

    QUEUE = auto()
    TOURNAMENT = auto()
    PLAYER = auto()
    ORPHANS = auto()


class Peers:
    """No other nodes. `cluster.Cluster` is the same with some."""

    @property
    def available(self) -> bool:
        return True

    @property
    def nodes(self) -> Iterable[str]:
        return ()

    async def connect(self) -> None:
        pass

    async def start(self) -> None:
        """Begin, once this node is enrolled in the database."""

    async def run(self) -> None:
        pass

    async def stop(self) -> None:
        pass

    def interrupted(self) -> None:
        """This node has stopped taking requests, or takes them again."""

    def call_roll(self, live: "LiveRoom", go_on: Callable[[], None]) -> None:
        """Call `go_on` if players on other nodes had a fair turn, or else restart the clock."""
        go_on()

    def owner_of(self, room: str) -> str | None:
        """The node that ran this room when last heard of."""
        return None

    def forward(self, node: str, call: Call, request: RoomRequest) -> Awaitable[None]:
        raise Unavailable("another server has taken this room")

    def publish(self, node: str, room: str, seq: int, last: bool, event: bytes) -> None:
        pass

    def tell(self, node: str, room: str, notice: bytes) -> None:
        pass

    def nudge(self, topic: Topic, key: str) -> None:
        pass

    def report_presence(self, room: str) -> None:
        pass
