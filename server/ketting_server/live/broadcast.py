"""Getting news to everyone whom it concerns, on this node and on the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.live.peers import Peers, Topic
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.hall import Recap
from ketting_server.sessions.subscriptions import Subscriptions


class Broadcast:
    def __init__(self, node: str, subscriptions: Subscriptions, peers: Peers) -> None:
        self._node = node
        self._subscriptions = subscriptions
        self._peers = peers
        self._listeners: dict[str, list[Callable[[str], object]]] = defaultdict(list)

    def publish(self, event: wire.Event, nodes: Iterable[str]) -> None:
        """Show a stored event, encoded once, on the nodes where the room has subscribers."""
        packed, last = to_msgpack(event), type(event) is wire.Ended
        self._subscriptions.deliver(event.room, event.seq, last, Outgoing(packed))
        for node in nodes:
            if node != self._node:
                self._peers.publish(node, event.room, event.seq, last, packed)

    def recap(self, recap: Recap, nodes: Iterable[str]) -> None:
        """Prepare those in a hall for the event that is published next."""
        self._subscriptions.recap(recap)
        for node in nodes:
            if node != self._node:
                self._peers.recap(node, recap)

    def notify(
        self,
        notice: wire.Notice,
        audience: frozenset[str] | None = None,
        nodes: Iterable[str] | None = None,
    ) -> None:
        """Tell those in a room, or only an `audience` among them.

        Without `nodes`, on all: nobody keeps track of where a finished room has subscribers.
        """
        packed = to_msgpack(notice)
        self._subscriptions.notify(notice.room, Outgoing(packed), audience)
        for node in self._peers.nodes if nodes is None else nodes:
            if node != self._node:
                self._peers.notify(node, notice.room, packed, audience)

    def listen(self, topic: Topic, listener: Callable[[str], object]) -> None:
        self._listeners[topic].append(listener)

    def signal(self, topic: str, key: str = "") -> None:
        """Tell the topic's listeners on every node that something has changed in the database."""
        self.signal_here(topic, key)
        self._peers.signal(topic, key)

    def signal_here(self, topic: str, key: str) -> None:
        for listener in self._listeners.get(topic, ()):
            listener(key)
