"""A player who only reacts. It never asks how a game stands, so a lost event leaves it stuck."""

import asyncio
import itertools
from contextlib import suppress

from websockets.exceptions import WebSocketException

from tests.support.wire import Client, legal_cells

_RETRY_SECONDS = 0.2


class Bot:
    def __init__(self, name, nodes, record, rng, patience):
        """It tries another node when its own has been silent for `patience` seconds."""
        self.name = name
        self.rooms = {}  # the unfinished ones that it knows of, each with its seat
        self.standings = {}
        self.client = None
        self._nodes, self._record, self._rng, self._patience = nodes, record, rng, patience
        self.token = name.ljust(32, "-")
        self._ids = itertools.count(1)
        self._replies = {}
        self._turns = set()
        self._matched = asyncio.Event()  # or the ticket is gone
        self._welcomed = asyncio.Event()

    async def run(self):
        while True:
            with suppress(OSError, TimeoutError, WebSocketException):
                await self._serve(self._rng.choice(self._nodes))
            await asyncio.sleep(_RETRY_SECONDS)

    async def insist(self, type_, **fields):
        while True:
            await self._welcomed.wait()
            if (reply := await self._ask(type_, **fields)).get("code") != "unavailable":
                return reply
            await asyncio.sleep(_RETRY_SECONDS)

    async def queue(self):
        """Wait to be matched, or for the connection to end."""
        await self._welcomed.wait()
        self._matched.clear()
        self._record.queued[self.name] += 1
        if (await self._ask("queue", game="chain"))["type"] == "ok":
            await self._matched.wait()

    async def _serve(self, node):
        client = await Client.open(node, open_timeout=2, ping_interval=None)
        self._record.connections.append(client.seen)
        tasks = self._tasks = set()
        self.client = client
        self._spawn(self._greet())
        try:
            while True:
                async with asyncio.timeout(self._patience):
                    message = await client.receive()
                self._take(message)
        finally:
            client.socket.transport.abort()
            self._welcomed.clear()
            self._matched.set()
            self._turns.clear()
            for task in tasks:
                task.cancel()
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result({"type": "error", "code": "unavailable"})

    async def _greet(self):
        hello = {"protocol": 1, "name": self.name, "token": self.token}
        while (welcome := await self._ask("hello", **hello))["type"] == "error":
            await asyncio.sleep(_RETRY_SECONDS)
        self._welcomed.set()
        for room in {*welcome["rooms"], *self.rooms}:
            self.rooms.setdefault(room, 0)
            self._spawn(self.insist("join" if room in welcome["rooms"] else "watch", room=room))
        for code, standings in self.standings.items():
            if standings["status"] != "over":
                self._spawn(self.insist("follow", tournament=code))
        while True:  # any answer shows that the node is alive
            await asyncio.sleep(0.5)
            await self._ask("unfollow", tournament="none")

    async def _ask(self, type_, **fields):
        id_ = next(self._ids)
        self._replies[id_] = asyncio.get_running_loop().create_future()
        try:
            with suppress(WebSocketException):
                await self.client.send(type_, id=id_, **fields)
            return await self._replies[id_]
        finally:
            del self._replies[id_]

    def _take(self, message):
        kind, room = message["type"], message.get("room")
        if (reply := self._replies.get(message.get("id"))) and not reply.done():
            reply.set_result(message)
        if kind == "standings":
            self.standings[message["tournament"]] = message
        if kind == "snapshot" and message.get("rated") and "id" not in message:
            self._matched.set()
        if kind == "ended" or message.get("result"):
            self.rooms.pop(room, None)
        elif kind in ("snapshot", "started"):
            names = [player["name"] for player in message["players"]]
            self.rooms[room] = names.index(self.name) + 1 if self.name in names else 0
        state = message.get("state")
        mine = state and 0 < state["next"] == self.rooms.get(room)
        if mine and (room, state["turn"]) not in self._turns:
            self._turns.add((room, state["turn"]))
            self._spawn(self._move(room, state))

    async def _move(self, room, state):
        turn, reply = state["turn"], {"code": "unavailable"}
        await asyncio.sleep(self._rng.uniform(0, 0.04))
        while reply.get("code") == "unavailable":
            # Another cell at each attempt, so that two owners would not agree by chance.
            x, y = self._rng.choice(legal_cells(state))
            self._record.sent.add(move := (room, turn, self.name, x, y))
            reply = await self._ask("move", room=room, turn=turn, x=x, y=y)
            if reply["type"] == "ok":
                self._record.confirmed.add(move)
            await asyncio.sleep(_RETRY_SECONDS)

    def _spawn(self, work):
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
