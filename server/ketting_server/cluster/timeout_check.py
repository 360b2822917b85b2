"""A clock runs out only if every node with subscribers in the room confirms that it was fair.

A failure takes seconds to notice, and a turn may be shorter than that.
"""

import asyncio
import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ketting_server.cluster.bus import Bus
from ketting_server.cluster.messages import CheckTimeout
from ketting_server.live.room import LiveRoom
from ketting_server.store.journal import Journal

_ANSWER_SECONDS = 1.0


class _OpenCheck(NamedTuple):
    waiting_for: set[str]
    go_on: Callable[[], None]
    timer: asyncio.TimerHandle


class TimeoutCheck:
    def __init__(self, bus: Bus, journal: Journal) -> None:
        self._bus = bus
        self._journal = journal
        self._ids = itertools.count()
        self._pending: dict[int, _OpenCheck] = {}

    def start(self, live: LiveRoom, others: Iterable[str], go_on: Callable[[], None]) -> None:
        id_, seq = next(self._ids), live.room.seq
        nodes = {self._journal.node, *live.nodes}
        if absent(live):  # who may be on any node, trying to get in
            nodes.update(filter(self._bus.reaches, others))
        timer = asyncio.get_running_loop().call_later(_ANSWER_SECONDS, self._miss, id_, live)
        self._pending[id_] = _OpenCheck(nodes, go_on, timer)
        for node in nodes:
            self._journal.then(self._bus.send, node, CheckTimeout(id_, live.room.id, seq))

    def take_confirmation(self, sender: str, id_: int) -> None:
        if pending := self._pending.get(id_):
            pending.waiting_for.discard(sender)
            if not pending.waiting_for:
                del self._pending[id_]
                pending.timer.cancel()
                pending.go_on()

    def _miss(self, id_: int, live: LiveRoom) -> None:
        del self._pending[id_]
        if live.clock.expired:
            live.grant_grace()


def absent(live: LiveRoom) -> set[str]:
    """The players who are not connected to their room."""
    return {player.name for player in live.room.players} - set(live.room.online)
