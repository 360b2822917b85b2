"""A clock runs out only if every node with an audience in the room confirms that it was fair.

A failure takes seconds to notice, and a turn may be shorter than that.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import NamedTuple

from ketting_server.cluster.letters import Roll
from ketting_server.cluster.post import Post
from ketting_server.live.room import LiveRoom
from ketting_server.node import Node

_ANSWER_SECONDS = 1.0


class _Called(NamedTuple):
    waiting_for: set[str]
    go_on: Callable[[], None]
    timer: asyncio.TimerHandle


class RollCall:
    def __init__(self, node: Node, post: Post) -> None:
        self._node = node
        self._post = post
        self._ids = itertools.count()
        self._called: dict[int, _Called] = {}

    def call(self, live: LiveRoom, go_on: Callable[[], None]) -> None:
        id_, seq = next(self._ids), live.room.seq
        nodes = {self._node.id, *live.nodes}
        if absent(live):  # who may be on any node, trying to get in
            nodes.update(filter(self._post.reaches, self._node.peers.nodes))
        timer = self._node.loop.call_later(_ANSWER_SECONDS, self._miss, id_, live)
        self._called[id_] = _Called(nodes, go_on, timer)
        for node in nodes:
            self._node.journal.then(self._post.send, node, Roll(id_, live.room.id, seq))

    def hear(self, sender: str, id_: int) -> None:
        if called := self._called.get(id_):
            called.waiting_for.discard(sender)
            if not called.waiting_for:
                del self._called[id_]
                called.timer.cancel()
                called.go_on()

    def _miss(self, id_: int, live: LiveRoom) -> None:
        del self._called[id_]
        if live.clock.expired:
            live.excuse()


def absent(live: LiveRoom) -> set[str]:
    """The players who are not connected to their room."""
    return {player.name for player in live.room.players} - set(live.room.online)
