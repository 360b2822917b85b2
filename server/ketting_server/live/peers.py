"""What a node asks of the other nodes. A server on its own has none."""

from collections.abc import Awaitable, Callable, Iterable
from enum import StrEnum, auto

from ketting.protocol.requests import RoomRequest
from ketting_server.sessions.call import Call
from ketting_server.sessions.hall import Recap
from ketting_server.store.database import Unavailable


class Topic(StrEnum):
    """What has changed. A signal only says where to look: the database has the news."""

    QUEUE = auto()
    TOURNAMENT = auto()
    AGENDA = auto()  # a tournament has something to do, with or without followers
    ENTRANT = auto()  # somebody has entered a tournament
    PLAYER = auto()
    BAN = auto()  # this name has just been banned
    ORPHANS = auto()
    LEAGUE = auto()
    GROUP = auto()  # what `get_group` shows
    MEMBERS = auto()  # a group's running rooms may have somebody to put out or let back
    OUSTED = auto()  # somebody is no longer in a group: its code, a space and the name
    ROOMS = auto()  # what `list` shows; with a name, only its `mine`
    NAMES = auto()  # a rename or an erasure has begun
    LOGS = auto()  # a room's log has been rewritten
    CHALLENGE = auto()  # this room has been opened for one
    BLOCKS = auto()  # whom this name has blocked; without one, anybody
    ANNOUNCEMENT = auto()  # is not stored, so its key is the news itself


class Peers:
    """No other nodes. `cluster.peers.ClusterPeers` is the same with some."""

    @property
    def nodes(self) -> Iterable[str]:
        return ()

    def check_timeout(self, room: str, go_on: Callable[[], None]) -> None:
        """Call `go_on` if players on other nodes had a fair turn, or else restart the clock."""
        go_on()

    def owner_of(self, room: str) -> str | None:
        """The node that ran this room when last heard of."""
        return None

    def forward(self, node: str, call: Call, request: RoomRequest) -> Awaitable[None]:
        raise Unavailable("another server has taken this room")

    def publish(self, node: str, room: str, seq: int, last: bool, event: bytes) -> None:
        pass

    def recap(self, node: str, recap: Recap) -> None:
        pass

    def notify(self, node: str, room: str, notice: bytes, audience: frozenset[str] | None) -> None:
        pass

    def signal(self, topic: str, key: str) -> None:
        pass

    def report_presence(self, room: str) -> None:
        pass
