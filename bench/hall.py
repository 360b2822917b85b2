"""A lecture hall: the server's CPU for each pupil, and what a game in another room notices.

    ./dev python -m bench.hall [--arrival SECONDS] [--group]

All pupils have one address and the default limits, and ask what the page asks. Each loads the
page, looks into the room, claims a name and joins. A tenth mistype the code first, a twentieth
come late, and in each round a fiftieth reload. They miss once and then solve, in each of ten
rounds. Halfway the server is killed, and all reconnect at once. Its start is not counted.
Beside the 500, another process at another address makes up to 100 moves a second in a room of its
own. The CPU for those counts as the pupils'. With `--group` they are on a roster: they first scan
their slips, and wait on the group's page. At the end, every pupil's every result is checked.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import re
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection as Pipe
from random import Random
from statistics import quantiles
from typing import Any, NamedTuple

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from bench.common import cpu_seconds, machine, running, scratch
from ketting.games import MAX_RACERS
from tests.support import wire
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import Server

ROUNDS, LATE_BY = 10, 2
PUZZLE = {"kind": "sums", "table": [[1, 3], [1, 3]]}
ATTEMPTS = [], [[0, 1]]
THINKING_SECONDS = 1.0
BROWSER_SOCKETS = 6
# Its scripts ask for a worker, and three times for the name's cookie or its key.
UNNAMED_FILES = ["worker.js", *["identity/key"] * 3]
ELSEWHERE = "127.0.0.2"


class Row(msgspec.Struct):
    name: str
    round: int
    miss: float | None
    attempts: int
    points: int


class Head(msgspec.Struct):
    """As much of a message as a pupil needs here, so that 500 of them fit in one process."""

    type: str = ""  # a group's `events` have none
    id: int | None = None
    seq: int = 0
    room: str = ""
    code: str = ""
    next: str | None = None
    more: bool = False
    events: list["Head"] = []
    rows: list[Row] = []
    group: str | None = None
    members: msgspec.Raw = msgspec.Raw()


class Person:
    def __init__(self, server: Server, name: str, tally: Counter[str], is_hall: bool) -> None:
        self._server, self.name, self._tally, self._is_hall = server, name, tally, is_hall
        self._group: str | None = None
        self._following: asyncio.Task[None] | None = None
        self._token = secrets.token_hex(16)
        self._ids = itertools.count()
        self._replies: dict[int, asyncio.Future[Head]] = {}
        self._heard: Counter[str] = Counter()
        self._news = asyncio.Event()
        self._outdated = asyncio.Event()
        self._seq = 0
        self.answer_seconds: list[float] = []

    async def scan_slip(self, invitation: str) -> None:
        await load_page(self._server.port)
        await self.sign_in()
        self._group = (await self.ask("join_group", invitation=invitation)).group
        await self.hang_up()  # the page reloads, from the browser's cache
        await self.sign_in()
        await self.ask("get_group", group=self._group)
        self._following = asyncio.create_task(self._follow_group())

    async def arrive(self, room: str, mistypes: bool = False) -> None:
        if self._following:
            self._following.cancel()
            await self.look(room)
            await self.ask("join", room=room)
            return
        await load_page(self._server.port)
        await self._connect()
        await self.ask("visit", protocol=1)
        if mistypes:
            await self.ask("watch", room="zzzzzz", refusal="no_room")
        await self.look(room)
        await self.ask("hello", protocol=1, name=self.name, token=self._token)
        await self.ask("join", room=room)

    async def sign_in(self) -> None:
        await self._connect()
        await self.ask("hello", protocol=1, name=self.name, token=self._token)

    async def come_back(self, room: str, reloads: bool = False) -> None:
        await self.hang_up()
        if reloads:
            await load_page(self._server.port)
        await self.sign_in()
        await self.look(room, 0 if reloads else self._seq)
        await self.read_results(room)

    async def look(self, room: str, after: int = 0) -> None:
        last = (await self.ask("watch", room=room)).seq
        await self.read_roster()
        brief = {"brief": True} if self._is_hall else {}
        while after < last:
            page = await self.ask("history", room=room, after=after, states=True, **brief)
            after = page.events[-1].seq if page.more else last
        await self.ask("get_chat", room=room)

    async def play_round(self, room: str, number: int, rng: Random) -> None:
        scored = self._heard["scored"]
        for answer in ATTEMPTS:
            await asyncio.sleep(rng.uniform(0, THINKING_SECONDS / len(ATTEMPTS)))
            started = time.perf_counter()
            await self.ask("answer", room=room, round=number, answer=answer)
            self.answer_seconds.append(time.perf_counter() - started)
        while self._heard["scored"] == scored:
            self._news.clear()
            await self._news.wait()
        await self.read_results(room)

    async def read_roster(self) -> None:
        if self._group:
            await self.ask("get_group", group=self._group)

    async def read_results(self, room: str) -> list[Row]:
        rows = (page := await self.ask("results", room=room)).rows
        while page.next:
            rows += (page := await self.ask("results", room=room, after=page.next)).rows
        return rows

    async def ask(self, type_: str, refusal: str = "", **fields: Any) -> Head:
        id_ = next(self._ids)
        self._replies[id_] = answered = asyncio.get_running_loop().create_future()
        await self._socket.send(
            msgspec.json.encode({"type": type_, "id": id_, **fields}), text=True
        )
        reply = await asyncio.wait_for(answered, 60)
        assert reply.code == refusal, f"{type_} got {reply.code}"
        return reply

    async def hang_up(self) -> None:
        self._socket.transport.abort()
        await self._reading

    async def _follow_group(self) -> None:
        while True:
            self._outdated.clear()
            await asyncio.shield(self.ask("get_group", group=self._group, notify=True))
            await asyncio.sleep(1)
            await self._outdated.wait()

    async def _connect(self) -> None:
        options: dict[str, Any] = {"proxy": None, "ping_interval": None, "open_timeout": 60}
        self._socket = await connect(self._server.ws, **options)
        self._reading = asyncio.create_task(self._read())

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            while frame := await self._socket.recv(decode=False):
                message = msgspec.json.decode(frame, type=Head)
                self._tally.update(messages=1, bytes=len(frame))
                if message.seq:
                    self._tally["gaps"] += (
                        message.type != "snapshot" and message.seq > self._seq + 1
                    )
                    self._seq = message.seq
                if message.id is not None:
                    self._replies.pop(message.id).set_result(message)
                self._heard[message.type] += 1
                if message.type == "scored":
                    self._news.set()
                elif message.type == "list_changed":
                    self._outdated.set()


async def load_page(port: int) -> None:
    """Get the page and the files that it names, on as many sockets as a browser opens."""

    async def get(paths: Iterable[str]) -> bytes:
        body, writer = b"", None
        for path in paths:
            if writer is None:
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(
                f"GET /{path} HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\n\r\n".encode()
            )
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            assert head.startswith(b"http/1.1 200"), head
            body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            if b"connection: close" in head:
                writer.close()
                writer = None
        if writer:  # a browser keeps it for longer than the server does
            asyncio.get_running_loop().call_later(3, writer.close)
        return body

    files = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', (await get([""])).decode())
    if "app.webmanifest" in files:  # the last release's page asks for none of these
        files += UNNAMED_FILES
    await asyncio.gather(*(get(files[at::BROWSER_SOCKETS]) for at in range(BROWSER_SOCKETS)))


def play_elsewhere(url: str, orders: Pipe) -> None:
    """Make moves from when it is told until it is told again, and answer with each one's time."""

    async def play() -> list[float]:
        opening = (wire.Client.open(url, local_addr=(ELSEWHERE, 0)) for _ in range(2))
        players = [await (await each).hello(wire.unique("Chess")) for each in opening]
        times, rng = list[float](), Random(0)
        orders.send(None)
        while not orders.poll():
            room = await wire.seated(players)
            state = (await players[0].next("started", room=room))["state"]
            while state["next"] and not orders.poll():
                (x, y), turn = rng.choice(wire.legal_cells(state)), state["turn"]
                started = time.perf_counter()
                await players[state["next"] - 1].send("move", room=room, turn=turn, x=x, y=y)
                for each in players:
                    state = (await each.next("moved", room=room))["state"]
                times.append(time.perf_counter() - started)
                await asyncio.sleep(0.01)
        orders.recv()
        return times

    while orders.recv():
        orders.send(asyncio.run(play()))


class Outcome(NamedTuple):
    cpu: dict[str, float]  # seconds, by part of the lesson
    tally: Counter[str]  # of what the pupils were sent
    move_seconds: list[float]
    answer_seconds: list[float]
    arrival_seconds: float  # until the last who came in time was seated
    export_seconds: float


async def check_results(
    room: str, rows: list[Row], pupils: list[Person], late: list[Person]
) -> None:
    """Each has solved each of their rounds in two attempts, and is shown those rows alone."""
    for number in range(1, ROUNDS + 1):
        points = sorted(row.points for row in rows if row.round == number)
        assert points == list(range(1, len(pupils) - len(late) * (number <= LATE_BY) + 1))
    assert {(row.miss, row.attempts) for row in rows} == {(0, len(ATTEMPTS))}
    shown = await asyncio.gather(*(pupil.read_results(room) for pupil in pupils))
    for pupil, own in zip(pupils, shown, strict=True):
        assert own == [row for row in rows if row.name == pupil.name]
        assert len(own) == ROUNDS - LATE_BY * (pupil in late)


async def lesson(
    server: Server, size: int, arrival: float, has_group: bool, elsewhere: Pipe | None
) -> Outcome:
    cpu, tally, times, rng = defaultdict[str, float](float), Counter[str](), [], Random(0)
    host = Person(server, "Teacher", Counter(), size > MAX_RACERS)
    pupils = [Person(server, f"Pupil {number}", tally, size > MAX_RACERS) for number in range(size)]
    present, late = pupils[size // 20 :], pupils[: size // 20]

    async def part(name: str, act: Callable[[Person], Awaitable[Any]], who: list[Person]) -> None:
        before = cpu_seconds([server.process.pid])
        await asyncio.gather(*map(act, who))
        cpu[name] += cpu_seconds([server.process.pid]) - before

    async def arrive(pupil: Person, within: float) -> None:
        await asyncio.sleep(rng.uniform(0, within))
        await pupil.arrive(room, mistypes=pupils.index(pupil) % 10 == 9)

    async def scan_slip(pupil: Person) -> None:
        await asyncio.sleep(rng.uniform(0, arrival))
        await pupil.scan_slip(slips[pupils.index(pupil)]["invitation"])

    def switch_other_game() -> None:
        if elsewhere:
            elsewhere.send(True)
            times.extend(elsewhere.recv() or ())

    await host.sign_in()
    await load_page(server.port)  # what a server does only once is no pupil's cost
    settings = {"seats": size, "puzzles": [PUZZLE] * ROUNDS, "late_join": True}
    settings["break_ms"] = 86_400_000
    wish = {"game": "sums", "settings": settings, "play": False, "auto_start": False}
    switch_other_game()
    started = time.perf_counter()
    if has_group:
        group = await host.ask("create_group", title="Hall", roster=[it.name for it in pupils])
        wish["group"], slips = group.group, msgspec.json.decode(group.members)
        await part("slips", scan_slip, pupils)
    room = (await host.ask("create", refusal="", **wish)).room
    await part("arriving", lambda it: arrive(it, 1 if has_group else arrival), present)
    arrival_seconds = time.perf_counter() - started
    await part("playing", lambda _: host.ask("start", room=room), [host])
    await part("playing", Person.read_roster, present)
    for number in range(1, ROUNDS + 1):
        await part("playing", lambda it, n=number: it.play_round(room, n, rng), present)  # type: ignore[misc]
        await part("playing", lambda it: it.read_results(room), [host])
        await part(
            "reloading", lambda it: it.come_back(room, True), rng.sample(present, size // 50)
        )
        if number == LATE_BY:
            await part("arriving", lambda it: arrive(it, 1), late)
            present = pupils
        if number == ROUNDS // 2:
            switch_other_game()
            server.restart()
            switch_other_game()
            await part("reconnecting", lambda it: it.come_back(room), [host, *pupils])
        await part("playing", lambda it, n=number: it.ask("next_round", room=room, round=n), [host])  # type: ignore[misc]
    switch_other_game()
    started = time.perf_counter()
    rows = await host.read_results(room)
    export_seconds = time.perf_counter() - started
    await check_results(room, rows, pupils, late)
    answer_seconds = [seconds for pupil in pupils for seconds in pupil.answer_seconds]
    await asyncio.gather(*(each.hang_up() for each in (host, *pupils)))
    return Outcome(cpu, tally, times, answer_seconds, arrival_seconds, export_seconds)


def measure(size: int, arrival: float, has_group: bool, commit: str | None = None) -> Outcome:
    with scratch() as folder:
        options = {"env": environment_of(commit, folder / "code")} if commit else {}
        with running(Server(folder, rate_limits=True, **options)) as server:
            if size <= MAX_RACERS:
                return asyncio.run(lesson(server, size, arrival, has_group, None))
            ours, theirs = multiprocessing.Pipe()
            other = multiprocessing.Process(target=play_elsewhere, args=(server.ws, theirs))
            other.start()
            try:
                return asyncio.run(lesson(server, size, arrival, has_group, ours))
            finally:
                other.kill()


def report(label: str, size: int, outcome: Outcome) -> float:
    """Print a lesson's figures, and return its milliseconds of CPU for each pupil."""
    each = {name: 1000 * seconds / size for name, seconds in outcome.cpu.items()}
    parts = ", ".join(f"{name} {ms:.1f}" for name, ms in each.items())
    tally = outcome.tally
    print(f"{label}, {size} pupils: {sum(each.values()):.1f} ms of CPU each ({parts})")
    print(
        f"  each got {tally['messages'] / size:.0f} messages, {tally['bytes'] / size / 1000:.0f} kB"
        f" and {tally['gaps'] / size:.0f} gaps; all results took {outcome.export_seconds:.2f} s"
    )
    print(f"  all were seated after {outcome.arrival_seconds:.1f} s")
    timed = {"answers": outcome.answer_seconds, "moves in another room": outcome.move_seconds}
    for what, times in timed.items():
        if times:
            cuts = [1000 * cut for cut in quantiles(times, n=100)]
            print(
                f"  {len(times)} {what}: median {cuts[49]:.1f} ms,"
                f" p99 {cuts[98]:.1f} ms, worst {1000 * max(times):.0f} ms"
            )
    return sum(each.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--arrival", type=float, default=15, help="seconds for 500 to come in")
    parser.add_argument("--group", action="store_true", help="put the pupils on a roster")
    arrival, has_group = (options := parser.parse_args()).arrival, options.group
    print(machine())
    if not has_group:
        report(LATEST_RELEASE, 50, measure(50, arrival / 10, False, LATEST_RELEASE))
    few = report("now", 50, measure(50, arrival / 10, has_group))
    many = report("now", 500, measure(500, arrival, has_group))
    print(f"CPU for each of 500 ÷ for each of 50: {many / few:.2f}")


if __name__ == "__main__":
    main()
