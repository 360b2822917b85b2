"""What breaks, one thing after another."""

import asyncio
import time

from tests.support.servers import eventually

ALL = (
    *("kill_node", "freeze_node", "stop_node", "stall_node", "kill_node_in_mid_commit"),
    *("restart_nats", "restart_postgres", "freeze_nats", "freeze_postgres"),
)


class Faults:
    def __init__(self, cluster, postgres, nats, record, rng):
        self._cluster, self._postgres, self._nats = cluster, postgres, nats
        self._record, self._rng = record, rng

    async def cause(self, fault):
        await getattr(self, fault)()
        self._record.faults[fault] += 1
        await eventually(lambda: all(node.healthy for node in self._cluster.nodes))

    async def kill_node(self):
        node = self._pick()
        await self._fail_over("kill_node", node, node.kill)
        await asyncio.to_thread(node.start)

    async def kill_node_in_mid_commit(self):
        """With moves that it has taken but not stored, which a kill by chance seldom hits."""
        node = self._pick()
        await self._interrupt(self._postgres.freeze, node.kill, 0.3, 0.6)
        self._postgres.thaw()
        await asyncio.to_thread(node.start)

    async def stop_node(self):
        node = self._pick()
        await self._fail_over("stop_node", node, node.process.terminate)
        assert await asyncio.to_thread(node.process.wait) == 0
        node.process.stdout.close()
        await asyncio.to_thread(node.start)

    async def freeze_node(self):
        node = self._pick()
        await self._fail_over("freeze_node", node, node.freeze)
        await asyncio.sleep(self._rng.uniform(0, 0.5))
        node.thaw()

    async def stall_node(self):
        """For about as long as the lease, so that it may just keep its rooms or just lose them."""
        node = self._pick()
        await self._interrupt(node.freeze, node.thaw, 2, 3.5)

    async def restart_nats(self):
        await self._interrupt(self._nats.stop, self._nats.start, 0, 1)

    async def restart_postgres(self):
        await self._interrupt(self._postgres.stop, self._postgres.start, 0, 1)

    async def freeze_nats(self):
        await self._interrupt(self._nats.freeze, self._nats.thaw, 1, 12)

    async def freeze_postgres(self):
        await self._interrupt(self._postgres.freeze, self._postgres.thaw, 1, 8)

    def _pick(self):
        """Of the nodes that run rooms, if any does."""
        nodes, owners = self._cluster.nodes, self._cluster.rows("SELECT owner FROM rooms")
        return self._rng.choice([node for node in nodes if (node.id,) in owners] or nodes)

    async def _interrupt(self, begin, end, shortest, longest):
        await asyncio.to_thread(begin)
        await asyncio.sleep(self._rng.uniform(shortest, longest))
        await asyncio.to_thread(end)

    async def _fail_over(self, fault, node, cause):
        """Time how long it takes until all rooms of the node have another owner."""
        id_, rows = node.id, self._cluster.rows
        playing = rows("SELECT id FROM rooms WHERE owner = %s AND status = 'playing'", id_)
        began = time.monotonic()
        cause()
        await eventually(lambda: not rows("SELECT 1 FROM nodes WHERE id = %s", id_))
        await eventually(
            lambda: not rows("SELECT 1 FROM rooms WHERE owner IS NULL AND ended_at IS NULL")
        )
        if playing:
            self._record.failovers.append((fault, time.monotonic() - began))
