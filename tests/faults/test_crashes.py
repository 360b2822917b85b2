"""A server that is killed or stopped loses nothing that anybody saw."""

import asyncio
import random
import signal
import sqlite3
import time
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.servers import eventually
from tests.support.wire import Client, legal_cells, play, seated


def without_clock(event):
    return event | {"state": event.get("state", {}) | {"time_ms": 0}}


class Table:
    """Two players who play game after game flat out, and remember all that they were shown."""

    def __init__(self, number):
        self.moves = 0
        self._names = f"ann {number}", f"bob {number}"
        self._rng = random.Random(number)
        self._rooms = []  # all but the last have ended
        self._games = 0
        self._shown = {}  # by room and seq
        self._sent = {}  # the one cell that was ever sent for a room and turn
        self._accepted = set()

    async def sit_down(self, server):
        self._players = [
            await (await Client.open(server)).hello(name, "t" * 32) for name in self._names
        ]

    async def play_until_cut_off(self):
        with suppress(ConnectionClosed):
            while True:
                await self._play_game()
                self._games += 1
        for player in self._players:
            with suppress(ConnectionClosed):
                while True:
                    await player.receive()
            for event in (each for each in player.seen if "seq" in each and "status" not in each):
                shown = without_clock(event)
                assert self._shown.setdefault((event["room"], event["seq"]), shown) == shown

    async def check(self, last=0):
        """Hold the server's history of the last few games, or of all, to what was shown."""
        ann, rooms = self._players[0], self._rooms[-last:]
        stored = {}
        for room in rooms:
            events = await ann.history(room, states=True)
            assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
            stored |= {(room, event["seq"]): without_clock(event) for event in events}
            moves = [event for event in events if event["type"] == "moved"]
            assert [(move["x"], move["y"]) for move in moves] == [
                self._sent[room, turn] for turn in range(1, len(moves) + 1)
            ]
            assert (room, len(moves) + 1) not in self._accepted
            assert (room in ann.welcome["rooms"]) == (events[-1]["type"] != "ended")
        lost = [
            key
            for key, event in self._shown.items()
            if key[0] in rooms and stored.get(key) != event
        ]
        assert not lost

    async def _play_game(self):
        ann, bob = self._players
        settings = {"width": 5, "height": 4}
        room = (await ann.ok("create", game="chain", settings=settings, key=str(self._games)))[
            "room"
        ]
        if room not in self._rooms:
            self._rooms.append(room)
        state = (await bob.ok("join", room=room))["state"]
        while state["next"]:
            turn = state["turn"]
            x, y = self._sent.setdefault((room, turn), self._rng.choice(legal_cells(state)))
            await self._players[state["next"] - 1].ok("move", room=room, turn=turn, x=x, y=y)
            self._accepted.add((room, turn))
            self.moves += 1
            for player in self._players:
                state = (await player.next("moved", room=room, turn=turn))["state"]


@pytest.mark.timeout(1800)
@pytest.mark.bulk
async def test_kills_under_load_lose_and_double_no_move(server, full_size):
    kills, rng = 100 if full_size else 3, random.Random(7)
    tables = [Table(number) for number in range(48)]

    def moves():
        return sum(table.moves for table in tables)

    for kill in range(kills):
        await asyncio.gather(*(table.sit_down(server) for table in tables))
        await asyncio.gather(*(table.check(last=3) for table in tables))
        playing = asyncio.gather(*(table.play_until_cut_off() for table in tables))
        goal = moves() + rng.randint(1, 1_500 if full_size else 300)
        await eventually(lambda goal=goal, playing=playing: moves() >= goal or playing.done(), 120)
        if kill % 2:  # let the moves pile up, for large commits are stored in another way
            for _ in range(2):
                server.process.send_signal(signal.SIGSTOP)
                await asyncio.sleep(0.05)
                server.process.send_signal(signal.SIGCONT)
                await asyncio.sleep(rng.uniform(0, 0.01))
        server.kill()
        await playing
        assert moves() >= goal
        if kill % 5 == 1:  # and once more, at some moment of its recovery
            server.launch()
            time.sleep(rng.uniform(0.2, 0.8))
            server.kill()
        server.start()
    await asyncio.gather(*(table.sit_down(server) for table in tables))
    await asyncio.gather(*(table.check() for table in tables))
    with closing(sqlite3.connect(server.db)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    print(f"\n{kills} kills among {moves()} moves: none lost or doubled")


@pytest.mark.timer
async def test_downtime_is_charged_to_no_clock(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    slow = await seated([ann, bob], move_ms=600_000)
    await play([ann, bob], slow, random.Random(1), turns=2)
    race = await seated([ann, bob], "sums", round_ms=600_000)
    quick = await seated([ann, bob], move_ms=1_200, max_timeouts=0)
    await ann.next("moved", room=quick, outcome="timeout")
    before = await ann.ok("watch", room=race)
    server.kill()

    server.start()
    ready = time.monotonic()
    ann = await connect(server, "ann", token=ann.token)
    after = {room: await ann.ok("join", room=room) for room in ann.welcome["rooms"]}
    assert list(after) == [slow, race, quick]
    assert after[race]["state"]["puzzle"] == before["state"]["puzzle"]
    used_ms = 1000 * (time.monotonic() - ready)
    for room in (slow, race):
        assert after[room]["state"]["time_ms"] + used_ms > before["state"]["time_ms"] + 100
    turn = after[quick]["state"]["turn"]
    await ann.next("moved", room=quick, turn=turn, outcome="timeout")  # and clocks do run again


async def test_a_server_that_stood_still_takes_nobodys_turn(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob], move_ms=1_000, max_timeouts=0)
    turn = (await ann.next("started"))["state"]["turn"]
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(2.2)  # as a laptop that is shut, until well past the deadline
    woken = time.monotonic()
    server.process.send_signal(signal.SIGCONT)
    await ann.next("moved", room=room, turn=turn, outcome="timeout")
    assert time.monotonic() - woken > 0.9


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
async def test_a_signal_stops_the_server_cleanly_under_load(server, connect, how):
    tables, idle = [Table(number) for number in range(5)], await connect(server, "idle")
    await asyncio.gather(*(table.sit_down(server) for table in tables))
    playing = asyncio.gather(*(t.play_until_cut_off() for t in tables), return_exceptions=True)
    await eventually(lambda: all(table.moves > 5 for table in tables))
    assert await asyncio.to_thread(server.stop, how) == 0
    assert await idle.closed() == 1012
    assert all(outcome is None or "unavailable" in str(outcome) for outcome in await playing)
    assert not [line for line in server.log.splitlines() if " INFO " not in line]
    # All is in the one file, so a plain copy of it is whole.
    assert not server.db.with_name("ketting.db-wal").exists()
    server.start()
    await asyncio.gather(*(table.sit_down(server) for table in tables))
    await asyncio.gather(*(table.check() for table in tables))
