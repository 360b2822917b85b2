"""A cluster on loopback, and clients that put up with `unavailable`."""

import asyncio
import re
import signal

import psycopg

from tests.support.servers import Server, eventually
from tests.support.wire import Client, legal_cells, unique


class Node(Server):
    @property
    def id(self):
        return re.findall(r"node (\w+) has joined", self.log)[-1]

    @property
    def healthy(self):
        assert (status := self.process.poll()) is None, (
            f"it exited with {status}: {self.log[-999:]}"
        )
        return self.get("/healthz").status == 200

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Cluster:
    def __init__(self, folder, db, nats):
        self.db = db
        self.nodes = []
        self._folder = folder
        self._nats = nats

    def launch(self, *flags, db=None, nats=None, **options):
        folder, flags = self._folder / f"node-{len(self.nodes)}", [*flags, "--nats"]
        options |= {"db": db or self.db, "forked": True}
        node = Node(folder, *flags, nats or self._nats.url, **options)
        self.nodes.append(node)
        node.launch()
        return node

    def start(self, *each):
        """Start nodes at the same moment: one for each dict of `launch`'s options."""
        return [node.await_ready() for node in [self.launch(**options) for options in each]]

    def close(self):
        for node in self.nodes:
            node.kill()
        for node in self.nodes:
            assert "Traceback" not in node.log, node.log

    def transaction(self):
        return psycopg.connect(self.db)

    def rows(self, sql, *values):
        with self.transaction() as connection:
            return connection.execute(sql, values).fetchall()

    def owner_of(self, room):
        return self.rows("SELECT owner FROM rooms WHERE id = %s", room)[0][0]

    async def moved(self, room, away_from):
        await eventually(lambda: self.owner_of(room) not in (None, away_from.id))


class Player(Client):
    async def insist(self, type_, **fields):
        async with asyncio.timeout(30):
            while (reply := await self.ask(type_, **fields)).get("code") == "unavailable":
                await asyncio.sleep(0.05)
        return reply

    async def ok(self, type_, **fields):
        reply = await self.insist(type_, **fields)
        assert reply["type"] != "error", reply
        return reply

    async def move(self, room):
        """Make a move, and return its event."""
        state = (await self.ok("watch", room=room))["state"]
        x, y = legal_cells(state)[0 if state["next"] == 1 else -1]
        await self.insist("move", room=room, turn=state["turn"], x=x, y=y)
        return await self.next("moved", room=room, turn=state["turn"], x=x, y=y)


async def arrive(node, who):
    """Connect a new player with a name like this one, or the player of an earlier connection."""
    player = await Player.open(node)
    if isinstance(who, str):
        return await player.hello(unique(who), token=unique("a token that is long enough"))
    return await player.hello(who.name, who.token)


async def first_to_move(mover, host, **settings):
    """A running room on the host's node, where it is the other's turn."""
    room = (await host.ok("create", game="chain", play=False, settings=settings))["room"]
    for player in (mover, host):
        await player.ok("join", room=room)
    return room


def timeouts(events):
    return [event for event in events if event.get("outcome") == "timeout"]
