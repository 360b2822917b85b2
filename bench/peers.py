"""Server CPU per move: Ketting beside Colyseus, boardgame.io and a bare relay, in one run.

All play the same two-seat games flat out, and take turns round by round. The first round warms
them up and is not counted. The Node servers need `npm`. Run as `./dev python -m bench.peers`.
"""

import argparse
import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from bench.common import cpu_per_move, machine, ratio, running, scratch, scripts
from bench.rivals.tables import BoardgameTable, ColyseusTable, RelayTable
from ketting_client.address import Address
from ketting_client.load.ketting_table import KettingTable
from ketting_client.load.load_table import LoadTable, MoveScript
from ketting_client.load.run import run_load
from tests.support.releases import environment_of
from tests.support.servers import Server, free_port

FOLDER = Path(__file__).parent / "rivals"
RIVALS = {
    "relay": ([sys.executable, "relay.py"], RelayTable),
    "Colyseus": (["node", "colyseus.js"], ColyseusTable),
    "boardgame.io": (["node", "boardgame.js"], BoardgameTable),
}

Entrant = tuple[int, Callable[[MoveScript], LoadTable]]  # a process, and how to lay a table on it


def ketting(server: Server) -> Entrant:
    return server.process.pid, partial(KettingTable, addresses=[Address.parse(server.url)] * 2)


@contextmanager
def rival(name: str) -> Iterator[Entrant]:
    command, table = RIVALS[name]
    if command[0] == "node" and not (FOLDER / "node_modules").exists():
        install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(install, cwd=FOLDER, check=True)
    port, environment = free_port(), os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen(
        [*command, str(port)], cwd=FOLDER, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            if "ready\n" not in process.stdout:
                sys.exit(f"{name} did not start")
            yield process.pid, partial(table, port=port)
        finally:
            process.kill()


async def compare(entrants: dict[str, Entrant], matches: int, rounds: int) -> None:
    games = scripts(matches)
    figures: dict[str, list[tuple[float, float, float]]] = {name: [] for name in entrants}
    for number in range(rounds + 1):
        for name, (pid, lay) in entrants.items():
            measured = await cpu_per_move([lay(game) for game in games], [pid])
            print(f"round {number}: {name} {measured[0]:.1f} µs", file=sys.stderr)
            if number:
                figures[name].append(measured)
            await asyncio.sleep(0.5)  # for it to finish closing the connections

    print(f"{machine()}; {matches} matches, {sum(map(len, games)):,} moves, {rounds} rounds")
    print(f"{'median':14}{'µs a move':>10}{'moves/s':>10}{'p99 ms':>8}")
    for name, rows in figures.items():
        cpu, speed, p99 = map(median, zip(*rows, strict=True))
        print(f"{name:14}{cpu:10.1f}{speed:10,.0f}{p99:8.1f}")
    ours, *others = ([row[0] for row in rows] for rows in figures.values())
    for name, theirs in zip(list(figures)[1:], others, strict=True):
        if name == "boardgame.io":
            print(f"{name} ÷ Ketting: {ratio(theirs, ours)}")
        else:
            print(f"Ketting ÷ {name}: {ratio(ours, theirs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=list(RIVALS))
    parser.add_argument("--commit", help="also measure the server as it was at this commit")
    args = parser.parse_args()
    with scratch() as folder, running(Server(folder)) as server, ExitStack() as stack:
        entrants = {"Ketting": ketting(server)}
        if args.commit:
            earlier = Server(folder / "old", env=environment_of(args.commit, folder / "source"))
            entrants[args.commit] = ketting(stack.enter_context(running(earlier)))
        entrants |= {name: stack.enter_context(rival(name)) for name in args.rivals}
        run_load(compare(entrants, args.matches, args.rounds))


if __name__ == "__main__":
    main()
