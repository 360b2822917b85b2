"""What a sandbox gives an entry, and what it never holds against one."""

import asyncio
import signal
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from ketting_client.players import child
from ketting_client.players.player import Fault
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.trouble import MachineTrouble
from tests.client.players.helpers import eventually
from tests.client.sandbox.test_sandbox import bot, findings, move, playing, running, shell
from tests.support.entries import built, working_sandbox
from tests.support.needs import program

__all__ = ["playing"]

# Each goes 100,000 calls deep or more, and those that collect garbage make 1 GB, with 100 MB alive.
HUNGRY = {
    "python3": (
        "bot.py",
        """
        from functools import cache
        down = cache(lambda n: n and down(n - 1))
        input(), print(1, 1 + down(100_000))
        """,
    ),
    "gcc": (
        "bot.c",
        """
        #include <stdio.h>
        int down(int n) { volatile char pad[100]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 0; }
        int main(void) { printf("1 %d\\n", 1 + down(300000)); }
        """,
    ),
    "node": (
        "bot.js",
        """
        const down = (n) => (n ? down(n - 1) * 2 : 0), kept = [];
        for (let i = 0; i < 10000; i++) kept[i % 1000] = new Array(12500).fill(0.5);
        console.log(1, 1 + down(300000));
        """,
    ),
    "javac": (
        "Bot.java",
        """
        public class Bot {
          static int down(int n) { return n == 0 ? 0 : down(n - 1) * 2; }
          public static void main(String[] words) {
            byte[][] kept = new byte[1000][];
            for (int i = 0; i < 10000; i++) kept[i % 1000] = new byte[100000];
            boolean isTold = Runtime.getRuntime().maxMemory() < 256 << 20;
            System.out.println((isTold ? "1 " : "2 ") + (1 + down(300000)));
          }
        }
        """,
    ),
}


@pytest.mark.compiler
@pytest.mark.parametrize("tool", HUNGRY)
async def test_a_runtime_keeps_within_the_memory_and_its_stack_may_use_it(playing, tool):
    program(tool)
    async with playing(dict([HUNGRY[tool]]), Limits(memory_mb=256)) as player:
        assert await move(player, 60_000) == (1, 1)


async def test_go_and_rust_are_told_too(playing):
    async with playing(shell("echo ${GOMEMLIMIT%MiB} $RUST_MIN_STACK"), Limits(128)) as player:
        assert await move(player) == (96, 128 * 2**20)


async def test_an_endless_recursion_in_python_still_names_its_line(playing):
    async with playing(bot("choose(game)"), Limits(memory_mb=64)) as player:
        with pytest.raises(Fault, match=r"RecursionError.*bot.py, line"):
            await move(player)


async def test_a_puzzle_entry_finds_no_puzzles_but_still_has_chain_reaction(tmp_path):
    entry = bot("""
        import ketting, pathlib
        from ketting_client.search import Position
        names = "puzzles", "sums", "words", "replay"
        tell(
            modules=[name for name in names if can(lambda: __import__(f"ketting.{name}"))],
            files=[
                str(path) for name in names
                for path in pathlib.Path(ketting.__file__).parents[1].glob(f"ketting/**/{name}*")
            ],
            solvers=can(lambda: __import__("ketting_client.solvers")),
        )
    """)
    spec, _ = await built(entry, tmp_path, working_sandbox())
    async with replace(spec, sandbox=spec.sandbox.without_puzzles()).create("chain") as player:
        assert await findings(player) == {"modules": [], "files": [], "solvers": False}


@pytest.mark.parametrize(
    ("above", "number"), [(0, signal.SIGKILL), (0, signal.SIGTERM), (1, signal.SIGKILL)]
)
async def test_a_signal_from_outside_is_no_fault(playing, above, number):
    marker = uuid.uuid4().hex
    async with playing(shell(f"exec sh -c 'read x; sleep 100; :' {marker}")) as player:
        turn = asyncio.create_task(move(player, 60_000))
        ours = psutil.Process().children
        found = await eventually(lambda: [p for p in running(marker) if p in ours(recursive=True)])
        [found[0], *found[0].parents()][above].send_signal(number)
        with pytest.raises(MachineTrouble, match="ended from outside"):
            await turn


# Their runtimes catch SIGTERM. Each says that it has started, and never answers.
CATCHING = {
    "javac": (
        "Bot.java",
        """
        public class Bot {
          public static void main(String[] words) throws Exception {
            new java.io.File("thinking").createNewFile();
            Thread.sleep(100000);
          }
        }
        """,
    ),
    "node": ("bot.js", 'require("fs").writeFileSync("thinking", ""); for (;;);'),
    "go": (
        "main.go",
        """
        package main
        import ("os"; "time")
        func main() { os.Create("thinking"); time.Sleep(time.Hour) }
        """,
    ),
}


def thinker():
    """The process of ours that has said that it thinks."""
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            if not each.children() and Path(f"/proc/{each.pid}/cwd/thinking").exists():
                return each
    return None


@pytest.mark.compiler
@pytest.mark.parametrize("tool", CATCHING)
async def test_nor_is_a_signal_that_the_runtime_would_catch(playing, tool):
    program(tool)
    async with playing(dict([CATCHING[tool]]), Limits()) as player:
        turn = asyncio.create_task(move(player, 60_000))
        (await eventually(thinker)).terminate()
        with pytest.raises(MachineTrouble, match="ended from outside"):
            await turn


@pytest.mark.parametrize(
    "body",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "signal.raise_signal(signal.SIGTERM)",
        "os.system(f'kill -9 {os.getpid()}')",
        "resource.setrlimit(resource.RLIMIT_CPU, (0, 0))\nwhile True: pass",
        "os._exit(137)",
    ],
)
@pytest.mark.bulk
async def test_an_entry_that_ends_itself_has_crashed(playing, body):
    async with playing(bot(body)) as player:
        with pytest.raises(Fault, match="without an answer"):
            await move(player)


async def test_a_failure_while_the_machine_runs_out_of_memory_is_no_fault(playing, monkeypatch):
    monkeypatch.setattr(child, "oom_kills", iter(range(100)).__next__)
    async with playing(shell("exit 137")) as player:
        with pytest.raises(MachineTrouble, match="out of memory"):
            await move(player)
