"""./dev python -m tests.server.cluster.chaos --seconds 600 --seed 1"""

import argparse
import asyncio
import gc
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.server.cluster.chaos import faults
from tests.server.cluster.chaos.checker import problems
from tests.server.cluster.chaos.run import run
from tests.server.cluster.nodes import Cluster
from tests.support.services import Nats, Postgres


def shuffled_faults(seconds, rng):
    end = time.monotonic() + seconds
    while True:
        for fault in rng.sample(faults.ALL, len(faults.ALL)):
            if time.monotonic() > end:
                return
            print(time.strftime("%H:%M:%S"), fault, file=sys.stderr)
            yield fault


def report(record):
    rated = sum(bool(last.get("rated")) for last in record.rooms.values())
    seen = sum("seq" in message for each in record.connections for message in each)
    print(f"{len(record.logs)} games, {rated} rated, {len(record.fixtures)} in tournaments")
    print(f"{sum(map(len, record.logs.values()))} events stored")
    print(f"{seen} events and snapshots seen on {len(record.connections)} connections")
    print(f"the bots themselves stood still for at most {record.longest_pause:.2f} s")
    for fault, count in sorted(record.faults.items()):
        line = f"{count:4} × {fault}"
        if times := [seconds for name, seconds in record.failovers if name == fault]:
            line += f": rooms moved in {statistics.median(times):.2f} s, at most {max(times):.2f} s"
        print(line)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--players", type=int, default=16)
    options = parser.parse_args()
    gc.disable()  # going through all that the bots have seen would cost them their turns
    folder = Path(tempfile.mkdtemp(prefix="ketting-chaos-"))
    print(f"the nodes' logs are in {folder}", file=sys.stderr)
    with ExitStack() as stack:
        stack.callback((postgres := Postgres().start()).remove)
        stack.callback((nats := Nats().start()).stop)
        stack.callback((cluster := Cluster(folder, postgres.new_database(), nats)).close)
        plan = shuffled_faults(options.seconds, random.Random(options.seed))
        record = asyncio.run(
            run(cluster, postgres, nats, plan, options.seed, options.players, 2000)
        )
    report(record)
    print("\n".join(found := problems(record)) or "no problems")
    sys.exit(bool(found))


main()
