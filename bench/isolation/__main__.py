"""How long an innocent move takes beside each abuser: `./dev python -m bench.isolation [NAME…]`.

Each abuser gets a new server with the default limits, first on one connection and then on all
that one address may have. Linux only, for its second loopback address.
"""

import argparse
import asyncio
import multiprocessing
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from bench.common import cpu_seconds, machine, running, scratch
from bench.isolation import push
from bench.isolation.abusers import ABUSERS, NEED_HOUSE_BOTS
from bench.isolation.disk import watching_the_disk
from bench.isolation.gang import ADDRESS, ADMIN_TOKEN, abuse
from ketting_server.limits import Limits
from ketting_server.net.sockets import raise_open_file_limit
from tests.support.groups import TABLE
from tests.support.servers import Server
from tests.support.services import Nats, Postgres
from tests.support.wire import Client, seated, unique

_GAMES = 10
_THINKING_SECONDS = 0.02
_STALLED_DISK_MS, _TRIES = 40, 3


class Setting(NamedTuple):
    seconds: float
    address: str  # of the innocent players
    services: tuple[Postgres, Nats] | None
    in_a_race: bool


async def innocent_moves(nodes: list[Server], setting: Setting) -> list[float]:
    """The milliseconds from each move until the rival has it."""
    times: list[float] = []

    async def arrive(number: int, seat: int) -> Client:
        node = nodes[(number + seat) % len(nodes)]
        client = await Client.open(node, local_addr=(setting.address, 0))
        return await client.hello(f"{number}-{seat}")

    async def play(number: int) -> None:
        players = [await arrive(number, seat) for seat in range(2)]
        room = await seated(players, width=32, height=32)
        end, turn = time.monotonic() + setting.seconds, 0
        while (sent := time.monotonic()) < end:
            step, seat = divmod(turn, 2)
            x, y, turn = 2 + step % 30, 2 + step // 30 % 14 + 16 * seat, turn + 1
            await players[seat].send("move", room=room, turn=turn, x=x, y=y)
            await players[1 - seat].next("moved", turn=turn)
            times.append(1000 * (time.monotonic() - sent))
            await players[seat].next("moved", turn=turn)
            await asyncio.sleep(_THINKING_SECONDS)
        for player in players:
            player.socket.transport.abort()

    await asyncio.gather(*map(play, range(_GAMES)))
    return times


async def innocent_answers(nodes: list[Server], setting: Setting) -> list[float]:
    """The milliseconds from each wrong answer until its verdict."""
    times: list[float] = []
    opening = (Client.open(nodes[0], local_addr=(setting.address, 0)) for _ in range(_GAMES))
    pupils = [await (await each).hello(unique("Pupil")) for each in opening]
    room = await seated(pupils, "sums", puzzles=[TABLE])
    end = time.monotonic() + setting.seconds

    async def answer(pupil: Client) -> None:
        while (sent := time.monotonic()) < end:
            await pupil.ok("answer", room=room, round=1, answer=[])
            times.append(1000 * (time.monotonic() - sent))
            await asyncio.sleep(_THINKING_SECONDS)
        pupil.socket.transport.abort()

    await asyncio.gather(*map(answer, pupils))
    return times


@contextmanager
def abuser(name: str, url: str, connections: int) -> Iterator[None]:
    """In a process of its own, so that it doesn't slow the innocent players' clients."""
    context = multiprocessing.get_context("fork")
    begun = context.Event()
    process = context.Process(target=abuse, args=(ABUSERS[name], url, connections, begun))
    process.start()
    try:
        while not begun.wait(0.2):
            if not process.is_alive():
                raise SystemExit(f"the abuser {name} could not prepare")
        yield
    finally:
        process.kill()
        process.join()


def refusals(server: Server) -> Counter[str]:
    text = server.get("/metrics").read().decode()
    found = re.findall(r'^ketting_refusals_total\{code="(\w+)"\} (\S+)', text, re.MULTILINE)
    return Counter({code: round(float(count)) for code, count in found})


def measure(name: str | None, connections: int, setting: Setting) -> float:
    """The p99. A stall of the disk spoils a run, but one that the abuser causes comes back."""
    for _ in range(_TRIES):
        p99, disk_ms = run_once(name, connections, setting)
        if disk_ms < _STALLED_DISK_MS:
            break
    return p99


def run_once(name: str | None, connections: int, setting: Setting) -> tuple[float, float]:
    """Prints a row, and returns its p99 and the disk's slowest sync."""
    flags, db = ["--admin-token", ADMIN_TOKEN, "--push-service", push.service()], None
    if services := setting.services:
        flags, db = [*flags, "--nats", services[1].url], services[0].new_database()
    with scratch() as folder, ExitStack() as stack:
        options = {"db": db, "rate_limits": True, "house_bots": name in NEED_HOUSE_BOTS}
        nodes = [
            stack.enter_context(running(Server(Path(folder, str(number)), *flags, **options)))
            for number in range(2 if services else 1)
        ]
        if name:
            stack.enter_context(abuser(name, nodes[0].ws, connections))
        pids, since = [node.process.pid for node in nodes], time.monotonic()
        before = cpu_seconds(pids)
        with watching_the_disk(folder) as syncs:
            innocents = innocent_answers if setting.in_a_race else innocent_moves
            times = asyncio.run(innocents(nodes, setting))
        load = (cpu_seconds(pids) - before) / (time.monotonic() - since)
        refused = " ".join(code for code, _ in refusals(nodes[0]).most_common(2))
        failed = " TRACEBACK" * any("Traceback" in node.log for node in nodes)
    percentiles = quantiles(times, n=100, method="inclusive")
    figures = f"{percentiles[49]:8.1f}{percentiles[98]:8.1f}{max(times):8.1f}"
    figures += f"{max(syncs):8.1f}{load:7.0%}"
    print(f"{name or 'nobody':28}{connections:6}{figures}  {refused}{failed}", flush=True)
    return percentiles[98], max(syncs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the abusers whose names start like this")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument(
        "--connections", type=int, nargs="+", default=[1, Limits().connections_per_address]
    )
    parser.add_argument("--cluster", action="store_true", help="two nodes, on PostgreSQL and NATS")
    parser.add_argument("--same-address", action="store_true", help="as in a class")
    parser.add_argument("--answers", action="store_true", help="time answers instead of moves")
    args = parser.parse_args()
    raise_open_file_limit()
    names = [name for name in ABUSERS if name.startswith(tuple(args.names or [""]))]
    with ExitStack() as stack:
        services = (Postgres().start(), Nats().start()) if args.cluster else None
        if services:
            stack.callback(services[0].remove)
            stack.callback(services[1].stop)
        print(machine())
        print(f"{'abuser':23}connections  median     p99   worst    disk    CPU  refused as")
        address = ADDRESS if args.same_address else "127.0.0.1"
        setting = Setting(args.seconds, address, services, args.answers)
        quiet = measure(None, 0, setting._replace(seconds=3 * args.seconds))
        p99 = {
            (name, connections): measure(name, connections, setting)
            for name in names
            for connections in args.connections
        }
    (name, connections), worst = max(p99.items(), key=lambda each: each[1])
    print(f"worst p99: {worst:.1f} ms, {worst / quiet:.1f}× the quiet one ({name}, {connections})")
    within = (
        sum(each <= 50 for each in p99.values()),
        sum(each <= 3 * quiet for each in p99.values()),
    )
    print(
        f"of {len(p99)} runs, {within[0]} are within 50 ms and {within[1]} within 3× the quiet p99"
    )


if __name__ == "__main__":
    main()
