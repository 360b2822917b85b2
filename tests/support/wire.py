"""A bare client, which shares no code with the server."""

import asyncio
import itertools
import json
import secrets

import msgpack
from websockets.asyncio.client import connect

from tests.support.raw import TEXT, frame

_PATIENCE = 30


def holds(message, wanted):
    """Whether a message has at least these fields, at any depth."""
    if isinstance(wanted, dict):
        return isinstance(message, dict) and all(
            holds(message.get(k), v) for k, v in wanted.items()
        )
    return message == wanted


def unique(name):
    return f"{name}-{secrets.token_hex(4)}"


class Client:
    def __init__(self, socket, text=False):
        self.socket = socket
        self.text = text
        self.seen = []  # everything that has come, in order
        self._unread = []
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, server, text=False, **options):
        url = server if isinstance(server, str) else server.ws
        defaults = {"proxy": None, "max_queue": None, "open_timeout": _PATIENCE}
        return cls(await connect(url, **defaults | options), text)

    async def hello(self, name, token=None, **fields):
        self.welcome = await self.ok("hello", protocol=1, name=name, token=token, **fields)
        self.name, self.token = self.welcome["name"], self.welcome["token"]
        return self

    async def send(self, type_, **fields):
        message = {"type": type_, **fields}
        await self.socket.send(json.dumps(message) if self.text else msgpack.packb(message))

    async def ask(self, type_, **fields):
        id_, earlier = next(self._ids), len(self._unread)
        await self.send(type_, id=id_, **fields)
        return await self._take({"id": id_}, earlier)

    def send_at_once(self, *requests):
        """Send requests in one write, so that they arrive together, and return their ids."""
        numbered = [{**request, "id": next(self._ids)} for request in requests]
        frames = (
            frame(json.dumps(each).encode(), TEXT) if self.text else frame(msgpack.packb(each))
            for each in numbered
        )
        self.socket.transport.write(b"".join(frames))
        return [each["id"] for each in numbered]

    async def ask_at_once(self, *requests):
        earlier = len(self._unread)
        return [await self._take({"id": id_}, earlier) for id_ in self.send_at_once(*requests)]

    async def ok(self, type_, **fields):
        reply = await self.ask(type_, **fields)
        assert reply["type"] != "error", reply
        return reply

    async def refused(self, type_, **fields):
        """The code of the error that a request gets."""
        reply = await self.ask(type_, **fields)
        assert reply["type"] == "error" and reply["message"], reply
        return reply["code"]

    async def next(self, type_=None, **wanted):
        """Take the first unread message that has these fields."""
        if type_:
            wanted["type"] = type_
        return await self._take(wanted)

    async def _take(self, wanted, earlier=0):
        """A reply is not among the `earlier` unread messages, of which there may be thousands."""
        async with asyncio.timeout(_PATIENCE):
            for index in itertools.count(earlier):
                if index == len(self._unread):
                    self._unread.append(await self.receive())
                if holds(self._unread[index], wanted):
                    return self._unread.pop(index)
        return None

    async def receive(self):
        frame = await self.socket.recv()
        assert isinstance(frame, str) == self.text
        self.seen.append(json.loads(frame) if self.text else msgpack.unpackb(frame))
        return self.seen[-1]

    async def settle(self):
        """Read all that the server sent before now."""
        await self.ok("list", game="words", status="waiting")

    async def closed(self):
        """Wait for the server to hang up, and return its close code."""
        await asyncio.wait_for(self.socket.wait_closed(), _PATIENCE)
        return self.socket.close_code

    def events(self, room):
        return [m for m in self.seen if m.get("room") == room and "seq" in m and "status" not in m]

    async def history(self, room, states=False):
        events, more = [], True
        while more:
            page = await self.ok("history", room=room, after=len(events), states=states)
            events, more = events + page["events"], page["more"]
        return events


async def seated(players, game="chain", **settings):
    """The id of a running room with these players, in this order."""
    host, *others = players
    created = await host.ok("create", game=game, settings={"seats": len(players), **settings})
    for player in others:
        await player.ok("join", room=created["room"])
    return created["room"]


def legal_cells(state):
    return [
        (x, y)
        for y, row in enumerate(state["owners"], 1)
        for x, owner in enumerate(row, 1)
        if owner in ("0", str(state["next"]))
    ]


async def first_move(player, room):
    """Wait for the player's first turn and take it, or give any answer, so that they are rated."""
    snapshot = await player.ok("watch", room=room)
    state, seat = snapshot["state"], snapshot["seat"]
    if "puzzle" in state:
        await player.ok("answer", room=room, round=1, answer=_any_answer(state["puzzle"]))
        return
    if state["turn"] < seat:
        state = (await player.next("moved", room=room, turn=seat - 1))["state"]
    x, y = legal_cells(state)[0]
    await player.ok("move", room=room, turn=seat, x=x, y=y)


async def first_moves(players, room):
    await asyncio.gather(*(first_move(player, room) for player in players))


def _any_answer(puzzle):
    match puzzle.get("kind"):
        case "values":
            return [10**9] * len(puzzle["words"])
        case "sorted":
            return True
        case "sort":
            return puzzle["words"]
        case "letters":
            return [puzzle["low"] + at for at in range(len(puzzle["alphabet"]))]
    return []


async def play(players, room, rng, turns=None):
    """Make random moves, to the end or for some turns, and return the last snapshot."""
    for _ in itertools.islice(itertools.count(), turns):
        snapshot = await players[0].ok("watch", room=room)
        if snapshot["status"] == "over":
            break
        state = snapshot["state"]
        name = snapshot["players"][state["next"] - 1]["name"]
        x, y = rng.choice(legal_cells(state))
        mover = next(player for player in players if player.name == name)
        await mover.ok("move", room=room, turn=state["turn"], x=x, y=y)
    return await players[0].ok("watch", room=room)
