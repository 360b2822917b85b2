"""CPU per move in a cluster, summed over its nodes, beside that of a single server.

In a local room both players are on the node that owns it; in a forwarded room neither is. Needs
PostgreSQL and nats-server. Run as `./dev python -m bench.cluster`.
"""

import argparse
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil

from bench.common import cpu_seconds, machine, ratio, running, scratch, scripts
from ketting import protocol as wire
from ketting_client.address import Address
from ketting_client.load.ketting_table import SETTINGS, KettingTable, arrive, ask
from ketting_client.load.load_table import MoveScript
from ketting_client.load.run import play_all, run_load, seat_all
from tests.support.servers import Server
from tests.support.services import Nats, Postgres

# For each set-up: its nodes, or none for SQLite, and whether its rooms are forwarded.
SET_UPS = {
    "SQLite": (0, False),
    "PostgreSQL alone": (1, False),
    "2 nodes, local": (2, False),
    "2 nodes, forwarded": (2, True),
    "4 nodes, forwarded": (4, True),
}
# Flat out, more nodes on the same cores each get fewer moves a second, and so smaller commits.
# At a pace, every node has the same load, as it would on a machine of its own.
LOADS = {"flat out": 0, "5 moves a second": 0.2}
PACED_SECONDS = 6

CpuClock = Callable[[], float]


class ForwardedTable(KettingTable):
    """A room is owned where it is created, so a host on another node opens it."""

    def __init__(self, script: MoveScript, owner: Address, players: list[Address]) -> None:
        super().__init__(script, players)
        self._owner = owner

    async def open_room(self) -> str:
        host = await arrive(self._owner)
        room = await ask(host, wire.Create("chain", SETTINGS, private=True, play=False))
        host.close()
        return await ask(self.lines[0], wire.Join(room))


def lay(script: MoveScript, number: int, nodes: list[Server], forwarded: bool) -> KettingTable:
    addresses = [Address.parse(node.url) for node in nodes]
    owner = addresses.pop(number % len(addresses))
    if not forwarded:
        return KettingTable(script, [owner, owner])
    return ForwardedTable(script, owner, [addresses[number // len(nodes) % len(addresses)]] * 2)


async def measure(
    nodes: list[Server], forwarded: bool, matches: int, pace: float, services: list[CpuClock]
) -> list[float]:
    """µs of CPU a move, for the nodes and then for each service."""
    games = scripts(matches * len(nodes))
    tables = [lay(game, number, nodes, forwarded) for number, game in enumerate(games)]
    clocks = [lambda: cpu_seconds(node.process.pid for node in nodes), *services]
    try:
        await seat_all(tables)
        before = [clock() for clock in clocks]
        outcome = await play_all(tables, pace, PACED_SECONDS if pace else None)
        used = [clock() - was for clock, was in zip(clocks, before, strict=True)]
    finally:
        for table in tables:
            table.close()
    return [1e6 * seconds / outcome.moves for seconds in used]


def family_cpu(pid: int) -> CpuClock:
    parent = psutil.Process(pid)
    return lambda: sum(parent.cpu_times()[:4]) + cpu_seconds(each.pid for each in parent.children())


def measure_set_up(
    name: str, folder: Path, postgres: Postgres, nats: Nats, matches: int
) -> dict[str, list[float]]:
    count, forwarded = SET_UPS[name]
    db = postgres.new_database() if count else None
    flags = ["--nats", nats.url] if count > 1 else []
    services = [family_cpu(service.process.pid) for service in (postgres, nats)]
    with ExitStack() as stack:
        servers = (Server(folder / str(number), *flags, db=db) for number in range(count or 1))
        nodes = [stack.enter_context(running(server)) for server in servers]
        return {
            load: run_load(measure(nodes, forwarded, matches, pace, services))
            for load, pace in LOADS.items()
        }


def report(load: str, rounds: dict[str, list[list[float]]]) -> None:
    print(f"\n{load + ': median µs':28}{'nodes':>7}{'PostgreSQL':>12}{'NATS':>6}  nodes ÷ SQLite")
    ours = {name: [row[0] for row in rows] for name, rows in rounds.items()}
    for name, rows in rounds.items():
        cpu, database, post = map(median, zip(*rows, strict=True))
        print(
            f"{name:28}{cpu:7.1f}{database:12.1f}{post:6.1f}  {ratio(ours[name], ours['SQLite'])}"
        )
    print(f"4 nodes ÷ 2 nodes: {ratio(ours['4 nodes, forwarded'], ours['2 nodes, forwarded'])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="for each node")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    figures: dict[str, list[dict[str, list[float]]]] = {name: [] for name in SET_UPS}
    with ExitStack() as stack:
        stack.callback((postgres := Postgres().start()).remove)
        stack.callback((nats := Nats().start()).stop)
        for number in range(args.rounds):
            for name in SET_UPS:
                print(f"round {number + 1}: {name}", file=sys.stderr)
                with scratch() as folder:
                    figures[name].append(measure_set_up(name, folder, postgres, nats, args.matches))
    print(f"{machine()}; {args.matches} matches a node, {args.rounds} rounds")
    for load in LOADS:
        report(load, {name: [each[load] for each in rounds] for name, rounds in figures.items()})


if __name__ == "__main__":
    main()
