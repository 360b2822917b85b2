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
from ketting_client.load.players import SETTINGS, KettingTable, arrive, ask
from ketting_client.load.run import play_all, run_load, seat_all
from ketting_client.load.table import Script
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


class ForwardedTable(KettingTable):
    """A room is owned where it is created, so a host on another node opens it."""

    def __init__(self, script: Script, owner: Address, players: list[Address]) -> None:
        super().__init__(script, players)
        self._owner = owner

    async def open_room(self) -> str:
        host = await arrive(self._owner)
        room = await ask(host, wire.Create("chain", SETTINGS, private=True, play=False))
        host.close()
        return await ask(self.lines[0], wire.Join(room))


def lay(script: Script, number: int, nodes: list[Server], forwarded: bool) -> KettingTable:
    addresses = [Address.parse(node.url) for node in nodes]
    owner = addresses.pop(number % len(addresses))
    if not forwarded:
        return KettingTable(script, [owner, owner])
    return ForwardedTable(script, owner, [addresses[number // len(nodes) % len(addresses)]] * 2)


async def measure(
    nodes: list[Server], forwarded: bool, matches: int, services: dict[str, Callable[[], float]]
) -> list[float]:
    """µs of CPU a move, for the nodes and then for each service."""
    tables = [lay(game, number, nodes, forwarded) for number, game in enumerate(scripts(matches))]
    clocks = [lambda: cpu_seconds(node.process.pid for node in nodes), *services.values()]
    try:
        await seat_all(tables)
        before = [clock() for clock in clocks]
        outcome = await play_all(tables)
        return [
            1e6 * (clock() - was) / outcome.moves for clock, was in zip(clocks, before, strict=True)
        ]
    finally:
        for table in tables:
            table.close()


def family_cpu(pid: int) -> Callable[[], float]:
    parent = psutil.Process(pid)
    return lambda: sum(parent.cpu_times()[:4]) + cpu_seconds(each.pid for each in parent.children())


def start_nodes(
    stack: ExitStack, folder: Path, count: int, postgres: Postgres, nats: Nats
) -> list[Server]:
    db = postgres.new_database() if count else None
    flags = ["--nats", nats.url] if count > 1 else []
    servers = (Server(folder / str(number), *flags, db=db) for number in range(count or 1))
    return [stack.enter_context(running(server)) for server in servers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200, help="for each node")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    figures: dict[str, list[list[float]]] = {name: [] for name in SET_UPS}
    with scratch() as folder, ExitStack() as stack:
        stack.callback((postgres := Postgres().start()).remove)
        stack.callback((nats := Nats().start()).stop)
        services = {
            "PostgreSQL": family_cpu(postgres.process.pid),
            "NATS": family_cpu(nats.process.pid),
        }
        for number in range(args.rounds):
            for name, (count, forwarded) in SET_UPS.items():
                with ExitStack() as nodes_stack:
                    nodes = start_nodes(
                        nodes_stack, folder / f"{number} {name}", count, postgres, nats
                    )
                    matches = args.matches * len(nodes)
                    figures[name].append(run_load(measure(nodes, forwarded, matches, services)))
                print(f"round {number + 1}: {name} {figures[name][-1][0]:.1f} µs", file=sys.stderr)

    print(f"{machine()}; {args.matches} matches a node, {args.rounds} rounds")
    print(f"{'median µs a move':20}{'nodes':>8}{'PostgreSQL':>12}{'NATS':>6}  nodes ÷ SQLite")
    ours = {name: [row[0] for row in rows] for name, rows in figures.items()}
    for name, rows in figures.items():
        cpu, database, post = map(median, zip(*rows, strict=True))
        print(
            f"{name:20}{cpu:8.1f}{database:12.1f}{post:6.1f}  {ratio(ours[name], ours['SQLite'])}"
        )
    print(f"4 nodes ÷ 2 nodes: {ratio(ours['4 nodes, forwarded'], ours['2 nodes, forwarded'])}")


if __name__ == "__main__":
    main()
