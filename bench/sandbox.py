"""What the sandbox costs, and how a contest grows: `python -m bench.sandbox [SCALE]`.

A SCALE below 1 makes it shorter.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from ketting.chain import Game
from ketting_client.entries.entry import Entry
from ketting_client.players.budget import Budget
from ketting_client.players.building import build
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.self_check import checked_sandbox

SCALE = float(sys.argv[1]) if len(sys.argv) > 1 else 1
KETTING = (sys.executable, "-m", "ketting_client")
PIPE = b'kind = "pipe"\nrun = "echo ready; while read line; do echo 1 1; done"'
EXEC = b'run = "read seat; echo 1 1"'
THINKER = """import random, time
def choose(game):
    until = time.perf_counter() + 0.02
    while time.perf_counter() < until:
        pass
    return random.choice(game.legal_moves())
"""
# It loses at once, so that the contest's own work for a game is all that is timed.
PASSER = 'kind = "pipe"\nrun = "echo ready; while read line; do echo 0 0; done"'


def scaled(count: int, least: int = 2) -> int:
    return max(round(count * SCALE), least)


async def time_turns(
    manifest: bytes, sandbox: Sandbox | None, games: int, moves: int
) -> tuple[float, float, float]:
    """Medians in ms: a whole turn, the part that is charged, and a game's start and end."""
    turns, charged, around = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        entry = Entry.of({"ketting.toml": manifest})
        spec, _ = await build("bench", entry, Path(folder, "built"), sandbox)
        for _ in range(games):
            began = time.perf_counter()
            async with spec.create("chain") as player:
                for _ in range(1 + moves):  # the first one includes the start
                    asked, watch = time.perf_counter(), Stopwatch()
                    await player.choose_timed(Game(), Budget(5000), watch)
                    await player.ready()
                    turns.append(1000 * (time.perf_counter() - asked))
                    charged.append(watch.own_ms)
            around.append(1000 * (time.perf_counter() - began) - sum(turns[-moves:]))
    return statistics.median(turns), statistics.median(charged), statistics.median(around)


async def costs() -> None:
    sandbox = await checked_sandbox(Limits())
    print(f"{'ms':28}{'plain':>8}{'sandbox':>9}{'cost':>8}")
    for kind, manifest in (("pipe", PIPE), ("exec", EXEC)):
        plain, boxed = [
            await time_turns(manifest, each, scaled(10), scaled(100 if kind == "pipe" else 30))
            for each in (None, sandbox)
        ]
        parts = ("a move", "charged for it", "a game's start and end")
        for part, without, within in zip(parts, plain, boxed, strict=True):
            print(f"{f'{kind}: {part}':28}{without:8.2f}{within:9.2f}{within - without:+8.2f}")


def run(folder: Path, *args: object) -> float:
    """Returns the most MB that the command and its workers have taken together."""
    most = 0
    command = [*KETTING, *map(str, args), "--seed", "1", "--json"]
    with (folder / "printed.json").open("w") as printed:
        process = psutil.Popen(command, cwd=folder, stdout=printed, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                most = max(most, sum(p.memory_info().rss for p in (process, *process.children())))
                time.sleep(0.25)
            except psutil.Error:
                continue
    assert json.loads((folder / "printed.json").read_text())["games"]
    return most / 2**20


def replays(folder: Path) -> list[Path]:
    return sorted(folder.glob("game-*.json"), key=os.path.getmtime)


def moves_a_second(folder: Path) -> float:
    """From the first saved game to the last. Moves are counted, as games differ in length."""
    first, *others = replays(folder)
    moves = sum(len(json.loads(path.read_text())["steps"]) for path in others)
    return moves / (others[-1].stat().st_mtime - first.stat().st_mtime)


def against_the_arena(folder: Path) -> None:
    names = [f"entries/{name}.py" for name in ("ann", "bob")]
    (folder / "entries").mkdir()
    for name in names:
        (folder / name).write_text(THINKER)
    print(f"\n{'moves a second, at 20 ms':28}{'arena':>8}{'contest':>9}{'ratio':>8}")
    for size, games in (("10x10", 12), ("6x6", 24)):
        options = ("--size", size, "--games", 4 * scaled(games // 4, 1))
        run(folder, "arena", *names, *options, "--save", f"arena-{size}")
        run(folder, "contest", "entries", *options, "--out", size)
        arena, contest = map(moves_a_second, (folder / f"arena-{size}", folder / size / "games"))
        print(f"{size:28}{arena:8.1f}{contest:9.1f}{contest / arena:8.2f}")


def growth(folder: Path) -> None:
    print(f"\n{'entries':>8}{'games':>7}{'ms a game':>11}{'MB':>6}")
    for entries in (scaled(40, 4), scaled(400, 8)):
        for number in range(entries):
            (entry := folder / f"{entries}/{number}").mkdir(parents=True)
            (entry / "ketting.toml").write_text(PASSER)
        options = ("--size", "3x3", "--opening", 0, "--games", 2 * entries)
        memory = run(folder, "contest", entries, *options, "--out", f"out-{entries}")
        first, *others = replays(folder / f"out-{entries}/games")
        each_ms = 1000 * (others[-1].stat().st_mtime - first.stat().st_mtime) / len(others)
        print(f"{entries:8}{1 + len(others):7}{each_ms:11.1f}{memory:6.0f}")


if __name__ == "__main__":
    asyncio.run(costs())
    with tempfile.TemporaryDirectory() as scratch:
        against_the_arena(Path(scratch))
        growth(Path(scratch))
