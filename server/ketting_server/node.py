"""One server process: its parts, and how news gets from one to the others."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Coroutine, Iterable
from typing import TYPE_CHECKING, Any

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.allowance import Allowance
from ketting_server.config import Config
from ketting_server.house import House
from ketting_server.live.owner import Owner
from ketting_server.net.frames import Outgoing
from ketting_server.peers import Peers, Topic
from ketting_server.sessions.audiences import Audiences
from ketting_server.sessions.call import Call, unavailable
from ketting_server.store.database import Database, Unavailable
from ketting_server.store.journal import Journal
from ketting_server.store.worker import Worker

if TYPE_CHECKING:
    from ketting_server.sessions.session import Session

log = logging.getLogger(__name__)


class Node:
    def __init__(self, config: Config, db: Database) -> None:
        self.id = secrets.token_hex(8)
        self.config = config
        self.limits = config.limits
        self.loop = asyncio.get_running_loop()
        self.journal = Journal(db, self.id, alone=config.nats is None)
        self.reader = Worker(db.another())
        # Replaying a long game takes a while, and must not keep players from their own.
        self.archive = Worker(db.another())
        self.owner = Owner(self)
        self.audiences = Audiences(self)
        self.house = House(config.house_bots, on_ready=self._restart_house_clocks)
        self.peers = Peers()
        self.sessions: set[Session] = set()
        self.open_calls: set[Call] = set()
        self.guesses = Allowance(self.limits.guesses_per_minute, 60)
        self.on_nudge: dict[Topic, Callable[[str], object]] = {}
        self.on_fenced: list[Callable[[], None]] = [self.owner.release_all, self.house.restart]
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopping = False
        self._announced = True  # the availability that was last acted on
        self._refused = False  # whether anyone has found it unavailable since then
        self.journal.on_availability = self.check_availability
        self.journal.on_fenced = self._fenced

    @property
    def available(self) -> bool:
        """Whether requests are taken and clocks count."""
        if self.journal.available and self.peers.available and not self._stopping:
            return True
        # A lease can lapse and be renewed between two checks, and the clocks have to know.
        self._refused = True
        return False

    def check_availability(self) -> None:
        available = self.available
        if available and self._refused:
            self._refused = False
            log.info("ready for moves")
            for live in self.owner.rooms.values():
                live.excuse()
        elif not available and self._announced:
            for call in list(self.open_calls):
                call.refuse(unavailable())
        else:
            return
        self._announced = available
        self.peers.interrupted()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run work in the background. If an outage ends it, a later round makes up for it."""
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_done)
        return task

    def publish(self, event: wire.Event, nodes: Iterable[str]) -> None:
        """Show a stored event, encoded once, on the nodes where the room has an audience."""
        packed, last = to_msgpack(event), type(event) is wire.Ended
        self.audiences.deliver(event.room, event.seq, last, Outgoing(packed))
        for node in nodes:
            if node != self.id:
                self.peers.publish(node, event.room, event.seq, last, packed)

    def tell(self, room: str, notice: Outgoing, nodes: Iterable[str]) -> None:
        self.audiences.tell(room, notice)
        for node in nodes:
            if node != self.id:
                self.peers.tell(node, room, notice.packed)

    def announce(self, notice: wire.Notice) -> None:
        """Tell a finished room, whose audience no owner keeps track of."""
        self.tell(notice.room, Outgoing(to_msgpack(notice)), self.peers.nodes)

    def nudge(self, topic: Topic, key: str = "") -> None:
        self.on_nudge[topic](key)
        self.peers.nudge(topic, key)

    def report_presence(self, room: str) -> None:
        if live := self.owner.rooms.get(room):
            live.set_presence(self.id, self.audiences.names(room))
        else:
            self.peers.report_presence(room)

    async def drain(self) -> None:
        """Take no more requests, and show those that were taken."""
        self._stopping = True
        try:
            async with asyncio.timeout(3):
                await self.journal.stored()
        except (TimeoutError, Unavailable):
            log.warning("the last changes could not be stored; nobody was shown them")
        self.owner.release_all()
        self.check_availability()

    def _fenced(self) -> None:
        for forget in self.on_fenced:
            forget()

    def _restart_house_clocks(self) -> None:
        for live in self.owner.rooms.values():
            if live.house_players:
                live.clock.restart()

    def _task_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Unavailable):
            log.error("a background task failed", exc_info=error)
