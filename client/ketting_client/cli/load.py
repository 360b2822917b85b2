"""`ketting load`: how much a server can take."""

import json
import sys
from itertools import cycle
from random import Random
from typing import Annotated

import typer

from ketting.durations import HOUR_MS
from ketting_client.address import DEFAULT_SERVER, Address
from ketting_client.cli.duration_option import millis
from ketting_client.cli.options import (
    AsJson,
    PasswordOption,
    bad_input_as_usage_error,
    number,
)
from ketting_client.load.ketting_table import KettingTable, check_server
from ketting_client.load.load_table import random_game
from ketting_client.load.run import play_all, run_load, seat_all
from ketting_client.load.server_usage import read_usage

_DIFFERENT_GAMES = 50
_SATURATED = 0.9

Figures = dict[str, float | None]


def command(
    servers: Annotated[
        list[str] | None,
        typer.Option(
            "--server",
            envvar="KETTING_SERVER",
            metavar="URL",
            help=f"The server; {DEFAULT_SERVER} by default. Repeat it for a cluster's nodes.",
        ),
    ] = None,
    matches: Annotated[int, number("Two-seat matches at once.", max=25_000)] = 200,
    play_ms: Annotated[
        int, millis("How long to play.", "--seconds", min=1000, max=HOUR_MS, bare="s")
    ] = 10,
    pace_ms: Annotated[int, millis("Between a match's moves; 0: flat out.", min=0, max=60_000)] = 0,
    password: PasswordOption = None,
    as_json: AsJson = False,
) -> None:
    """Measure how much your own server can take.

    It claims names and stores games, so give that server a database to throw away. It refuses
    one that was not started with --no-rate-limits.
    """
    with bad_input_as_usage_error("--server"):
        addresses = [Address.parse(text) for text in servers or [DEFAULT_SERVER]]
    figures = run_load(_measure(addresses, matches, play_ms / 1000, pace_ms / 1000, password))
    print(json.dumps(figures) if as_json else "\n".join(_describe(figures)))


async def _measure(
    addresses: list[Address], matches: int, seconds: float, pace: float, password: str | None
) -> Figures:
    for address in addresses:
        await check_server(address, password)
    rng, nodes = Random(0), cycle(addresses)
    scripts = cycle([random_game(rng) for _ in range(min(matches, _DIFFERENT_GAMES))])
    tables = [
        KettingTable(next(scripts), [next(nodes), next(nodes)], password) for _ in range(matches)
    ]
    try:
        _progress(f"seating {matches:,} matches")
        await seat_all(tables)
        _progress(f"playing for {seconds:g} s")
        before = read_usage(set(addresses))
        outcome = await play_all(tables, pace, seconds)
        after = read_usage(set(addresses))
    finally:
        for table in tables:
            table.close()
    cpu = after.cpu_seconds - before.cpu_seconds if before and after else None
    return {
        "matches": matches,
        "moves": outcome.moves,
        "moves_per_second": round(outcome.moves / outcome.seconds, 1),
        "p50_ms": round(outcome.latency_ms(0.5), 2),
        "p99_ms": round(outcome.latency_ms(0.99), 2),
        "max_ms": round(outcome.latency_ms(1), 2),
        "server_us_per_move": None if cpu is None else round(1e6 * cpu / outcome.moves, 1),
        "server_cores": None if cpu is None else round(cpu / outcome.seconds, 2),
        "server_mb": round(after.memory_bytes / 1e6) if after else None,
        "own_cores": round(outcome.own_cpu_seconds / outcome.seconds, 2),
    }


def _describe(figures: Figures) -> list[str]:
    lines = [
        "moves    {moves:,} in {matches:,} matches at once, {moves_per_second:,.0f} a second",
        "latency  median {p50_ms} ms, p99 {p99_ms} ms, worst {max_ms} ms",
        "server   its /metrics has no CPU time"
        if figures["server_cores"] is None
        else "server   {server_us_per_move} µs of CPU a move, {server_cores:.0%} of a core,"
        " {server_mb} MB",
    ]
    if (figures["own_cores"] or 0) > _SATURATED:
        lines.append("This command used all of its own core, so the server may manage more.")
    return [line.format_map(figures) for line in lines]


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text}…", file=sys.stderr)
