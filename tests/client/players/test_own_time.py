"""What a referee charges a player, and what it puts down to the machine."""

import asyncio
import os
import sys
import time

import pytest

from ketting.chain import Game
from ketting_client.players.budget import Budget, TimeControl
from ketting_client.players.player import Overtime, Unstartable
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.players.usage import Usage
from tests.client.players.helpers import FIRST_LEGAL, PYTHON, script, shell

BURN = "import time\nwhile time.process_time() < 0.2: pass"


def timed(*stretches):
    """Each stretch is (looks, ms between them, CPU ms in each, runnable)."""
    watch, now, cpu = Stopwatch(), 0, 0
    watch.begin(now, Usage())
    for looks, passed, used, runnable in stretches:
        for _ in range(looks):
            now, cpu = now + passed, cpu + used
            watch.look(now, Usage(cpu, runnable))
    return watch


@pytest.mark.parametrize(
    ("stretches", "own", "wall", "cpu"),
    [
        pytest.param([(50, 10, 10, True)], 500, 500, 500, id="computing"),
        pytest.param([(50, 10, 0, False)], 500, 500, 0, id="sleeping"),
        pytest.param([(50, 10, 40, True)], 500, 500, 2000, id="on four cores"),
        pytest.param([(50, 10, 2, True)], 100, 500, 100, id="on a busy machine"),
        pytest.param([(5, 10, 10, True), (1, 9000, 0, True)], 50, 9050, 50, id="stopped at work"),
        pytest.param([(5, 10, 0, False), (1, 9000, 0, False)], 60, 9050, 0, id="stopped asleep"),
        pytest.param([(1, 900, 900, True)], 900, 900, 900, id="only the referee stopped"),
    ],
)
def test_own_time_is_what_it_computes_and_sleeps(stretches, own, wall, cpu):
    watch = timed(*stretches)
    assert (watch.own_ms, watch.wall_ms, watch.cpu_ms) == (own, wall, cpu)


def test_an_answer_that_the_referee_is_late_to_read_costs_one_step_at_most():
    watch = timed((2, 10, 0, False))
    watch.look(110, Usage(), last=True)
    assert watch.own_ms == 30


def test_a_quick_answer_costs_its_wall_time_less_the_waits_for_a_core():
    for waited_ms, own_ms in (0, 8), (7, 1):
        watch = timed()
        watch.look(8, Usage(waited_ms=waited_ms), last=True)
        assert watch.own_ms == own_ms


async def test_a_program_that_is_gone_at_once_has_no_negative_cpu_time():
    async with Spec.parse("exec:echo 1 1").create("chain") as player:
        for watch in (Stopwatch() for _ in range(30)):
            await player.choose_timed(Game(), Budget(60_000), watch)
            assert watch.cpu_ms >= 0


def test_a_player_that_never_gets_a_core_is_not_waited_for_for_ever():
    assert not timed((500, 10, 0, True)).is_starved(100)
    assert timed((1000, 10, 0, True)).is_starved(100)


async def turn(text, limit_ms, start_ms=60_000):
    watch = Stopwatch()
    async with Spec.parse(text).create("chain", start_ms=start_ms) as player:
        await player.choose_timed(Game(), Budget(limit_ms), watch)
    return watch


async def test_a_contest_programs_clock_starts_when_it_reads_the_position():
    await turn(shell("exec", "sleep 0.4; cat /dev/stdin >/dev/null; echo 1 1"), 200)
    with pytest.raises(Overtime, match=r"within 50 ms$"):
        await turn(shell("exec", "read seat; sleep 100"), 50)


async def test_a_contest_program_that_never_reads_is_waited_for_once():
    async with Spec.parse("exec:sleep 100").create("chain", start_ms=300) as player:
        waits = []
        for _ in range(2):
            began, watch = time.perf_counter(), Stopwatch()
            with pytest.raises(Overtime, match="had not begun to read"):
                await player.choose_timed(Game(), Budget(10), watch)
            waits.append(1000 * (time.perf_counter() - began) - watch.wall_ms)
    assert waits[0] >= 300 > waits[1]


@pytest.mark.parametrize("kind", ["exec", "pipe"])
@pytest.mark.parametrize("how", ["", "setsid -w"])
async def test_cpu_time_includes_descendants(kind, how, tmp_path):
    burn = f"{how} {PYTHON} -S {script(tmp_path, BURN)}"
    greeting = "echo ready;" * (kind == "pipe")
    watch = await turn(shell(kind, f"{greeting} read x; sleep 0.1; {burn}; echo 1 1"), 60_000)
    assert 150 < watch.cpu_ms < 400


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who waits for a core")
async def test_a_program_is_not_charged_for_sharing_its_core(tmp_path):
    core = min(os.sched_getaffinity(0))
    source = f"""
        import os, threading, time
        os.sched_setaffinity(0, [{core}])

        def think():
            while time.thread_time() < 0.1: pass

        def choose(game):
            thinker = threading.Thread(target=think)
            thinker.start()
            thinker.join()
            return 1, 1
    """
    spin = ("sh", "-c", "while :; do :; done")
    rivals = [await asyncio.create_subprocess_exec(*spin) for _ in range(4)]
    try:
        for rival in rivals:
            os.sched_setaffinity(rival.pid, [core])
        watch = await turn(script(tmp_path, source), 200)
    finally:
        for rival in rivals:
            rival.kill()
            await rival.wait()
    assert 70 < watch.own_ms < 200


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("read x; sleep 100", "; does it flush its output after each move\\?"),
        ("read x; printf '1 1'; sleep 100", "; it printed '1 1' without a line end"),
        ("read x; while :; do :; done", ""),
    ],
)
async def test_a_silent_pipe_program_gets_the_hint_that_fits(source, hint):
    with pytest.raises(Overtime, match=f"within 100 ms{hint}$"):
        await turn(shell("pipe", f"echo ready; {source}"), 100)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("echo 1 1\n", "without a #! line"), ("#!/bin/sh\r\necho 1 1\r\n", "Windows line end")],
)
async def test_a_program_that_the_system_refuses_gets_the_true_reason(content, cause, tmp_path):
    (path := tmp_path / "entry").write_bytes(content.encode())
    path.chmod(0o755)
    async with Spec.parse(f"exec:{path}").create("chain") as player:
        with pytest.raises(Unstartable, match=cause):
            await player.probe()


@pytest.mark.parametrize(
    ("encoding", "cookie"),
    [("koi8-r", True), ("shift_jis", True), ("utf-8-sig", False), ("utf-8", False)],
)
async def test_a_file_is_read_as_python_reads_it(encoding, cookie, tmp_path):
    head = f"# coding: {encoding}\r\n" * cookie + "ход = 'Я'\r\nassert ord(ход) == 0x42F\r\n"
    (path := tmp_path / "bot.py").write_bytes((head + FIRST_LEGAL).encode(encoding))
    await turn(str(path), 60_000)


def test_a_level_takes_a_share_of_its_bank_and_a_program_is_told_all_of_it():
    budget = TimeControl(100, bank_ms=10_000).budget(2, (0, 8000))
    assert (budget.limit_ms, budget.think_ms, budget.paced().think_ms) == (8100, 7850, 400)
    assert TimeControl(100).budget(1, None).paced().think_ms == 80
