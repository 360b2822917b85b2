"""The parts that a node in a cluster has on top of a single server's, put together."""

from collections.abc import Mapping

from ketting_server.availability import Availability
from ketting_server.cluster.bus import Bus
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.inbox import Inbox
from ketting_server.cluster.lease import NodeLease
from ketting_server.cluster.membership import Membership
from ketting_server.cluster.peers import ClusterPeers
from ketting_server.cluster.remote_calls import RemoteCalls
from ketting_server.cluster.timeout_check import TimeoutCheck
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.registry import Registry
from ketting_server.live.room import LiveRoom
from ketting_server.sessions.call import OpenCalls
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store.database import Database
from ketting_server.store.store import Store


class Cluster:
    """Builds a node's parts in two steps: rooms need `peers`, and serving others needs rooms."""

    def __init__(
        self,
        url: str,
        store: Store,
        availability: Availability,
        subscriptions: Subscriptions,
        open_calls: OpenCalls,
        own_rooms: Mapping[str, LiveRoom],
    ) -> None:
        self._journal = store.journal
        self._availability = availability
        self._subscriptions = subscriptions
        self._bus = bus = Bus(store.journal.node, url)
        self._timeout_check = TimeoutCheck(bus, store.journal)
        self._forwarding = Forwarding(
            bus, store, availability, subscriptions, open_calls, own_rooms
        )
        self.peers = ClusterPeers(bus, self._forwarding, self._timeout_check, own_rooms)

    def serve(
        self, db: Database, registry: Registry, broadcast: Broadcast, sessions: set[Session]
    ) -> Membership:
        bus, journal, availability = self._bus, self._journal, self._availability
        remote_calls = RemoteCalls(bus, journal, availability, registry)
        membership = Membership(
            *(bus, NodeLease(journal.node, db), self.peers, self._forwarding, remote_calls),
            *(journal, availability, registry, broadcast),
        )
        inbox = Inbox(
            *(journal.node, availability, self._subscriptions, sessions, broadcast),
            *(self._forwarding, remote_calls, self._timeout_check),
            catch_up_soon=membership.catching_up.run_soon,
        )
        bus.on_message, bus.on_loss = inbox.receive, inbox.note_loss
        return membership
