"""Being one node among others: joining, staying, leaving, and taking over from those that go."""

import asyncio
import logging

from ketting_server.availability import Availability
from ketting_server.cluster import messages
from ketting_server.cluster.bus import Bus
from ketting_server.cluster.forwarding import Forwarding
from ketting_server.cluster.lease import RENEW_SECONDS, NodeLease
from ketting_server.cluster.peers import ClusterPeers
from ketting_server.cluster.remote_calls import PRESENCE_SECONDS, RemoteCalls
from ketting_server.cluster.timeout_check import absent
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.periodic import Periodic
from ketting_server.store.journal import Journal

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 0.25


class Membership:
    def __init__(
        self,
        bus: Bus,
        lease: NodeLease,
        peers: ClusterPeers,
        forwarding: Forwarding,
        remote_calls: RemoteCalls,
        journal: Journal,
        availability: Availability,
        registry: Registry,
        broadcast: Broadcast,
    ) -> None:
        self._bus = bus
        self._lease = lease
        self._peers = peers
        self._forwarding = forwarding
        self._remote_calls = remote_calls
        self._journal = journal
        self._availability = availability
        self._registry = registry
        self._broadcast = broadcast
        self._node = journal.node
        self.catching_up = Periodic(PRESENCE_SECONDS / 4, forwarding.catch_up_from_log)
        self._renewing = Periodic(RENEW_SECONDS, self._renew)
        self._claiming = Periodic(60, self._claim)
        self._nats_works = True
        self._late: set[str] = set()
        self._evicted = False  # and it has taken no rooms since
        availability.require(lambda: lease.held and bus.works)
        availability.on_pause.append(self._report_interruption)
        availability.on_resume.append(self._report_interruption)
        broadcast.listen(Topic.ORPHANS, self._renewing.run_soon)
        broadcast.listen(Topic.ORPHANS, self.catching_up.run_soon)
        journal.on_fenced.append(self._fenced)

    async def join(self) -> None:
        # NATS first: a node that can't reach it must leave no trace in the database.
        await self._bus.connect()
        await self._journal.register()
        await self._renew()
        self._peers.signal(Topic.ORPHANS, "")
        log.info("node %s has joined %d others", self._node, len(self._peers.others))

    async def run(self) -> None:
        jobs = (
            *(self._renewing, self._claiming, self.catching_up),
            Periodic(_HEARTBEAT_SECONDS, self._heartbeat),
            Periodic(PRESENCE_SECONDS / 2, self._check_silence),
            Periodic(1, self._bus.reconnect_if_stuck),
        )
        await asyncio.gather(self._bus.run(), *(job.run() for job in jobs))

    async def leave(self) -> None:
        """Hand this node's rooms over at once."""
        await self._lease.give_up()
        self._peers.signal(Topic.ORPHANS, "")
        await self._bus.close()

    def _report_interruption(self) -> None:
        self._forwarding.interrupted |= self._peers.others
        self._forwarding.report_interruption()
        self.catching_up.run_soon()

    def _fenced(self) -> None:
        self._evicted = True

    async def _renew(self) -> None:
        # A node that has lost NATS lets its lease run out, so that those who haven't take over.
        if self._bus.works:
            self._evicted = False
        elif not self._evicted:
            return
        renewal = await self._lease.renew()
        if not renewal.held:
            self._journal.confirm(lambda: None)  # that commit fails, and drops this node's rooms
        others = renewal.nodes - {self._node}
        gone, self._peers.others = self._peers.others - others, others
        for each in gone:
            self._forget(each)
        if renewal.orphans:
            self._claiming.run_soon()
        # A lease can lapse and be renewed between two heartbeats, and the clocks have to know.
        self._availability.announce(after_gap=renewal.had_lapsed)

    def _forget(self, gone: str) -> None:
        log.info("node %s has gone", gone)
        self._remote_calls.forget_node(gone)
        self._forwarding.forget_node(gone)
        self._bus.forget(gone)
        for live in filter(absent, self._registry.rooms.values()):
            live.grant_grace()
        self.catching_up.run_soon()
        asyncio.get_running_loop().call_later(1, self._summon_the_absent)

    def _summon_the_absent(self) -> None:
        """Summon absent players: the queue may match a dead node's after they have reconnected."""
        for live in self._registry.rooms.values():
            room = live.room
            if room.opened.rated and not room.opened.tournament:
                for name in absent(live):
                    for node in (self._node, *self._peers.others):
                        self._bus.send(node, messages.Summon(room.id, name))

    async def _claim(self) -> None:
        if self._availability.holds():
            await self._registry.claim_orphans()
            self._broadcast.signal(Topic.ORPHANS)

    async def _heartbeat(self) -> None:
        """Send heartbeats and note who is silent, without the database, which may have failed."""
        self._bus.send_heartbeats(self._peers.others)
        if self._bus.works != self._nats_works:
            self._nats_works = not self._nats_works
            if self._nats_works:
                log.info("NATS answers again")
            else:
                log.error("NATS does not answer, so all games are paused")
        late = set(filter(self._bus.is_late, self._peers.others))
        for node in late - self._late:
            log.info("node %s is silent", node)
            self._remote_calls.spare_banks(node)
        self._late = late
        self._forwarding.give_up_overdue()
        self._availability.announce()

    async def _check_silence(self) -> None:
        if self._availability.holds():
            self._remote_calls.forget_silent()
            for node in self._peers.others:
                if not self._bus.reaches(node):
                    log.error("node %s has the same database, but is not heard over NATS", node)
