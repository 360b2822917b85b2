import asyncio
import json
import subprocess
import sys

import pytest

from ketting.chain import Board, Game
from ketting.puzzles import SumsPuzzle
from ketting_client.players.budget import Budget
from ketting_client.players.player import Fault, Overtime
from ketting_client.players.spec import Spec
from tests.client.players.helpers import FIRST_LEGAL, eventually, is_gone, pid_in, script, shell

GAME = Game(Board(3, 2), seats=3).play(1, 1)
AMPLE = Budget(60_000)


def player(text, **options):
    return Spec.parse(text).create("chain", **options)


async def move_of(text):
    async with player(text) as one:
        return await one.choose(GAME, AMPLE)


@pytest.mark.parametrize(
    "source",
    [
        r"printf '3\n2\n'",
        r"printf '3\r\n2\r\n'",
        r"printf '\357\273\2773\n\n 2'",
        r"echo 3 2; exit 1",
        r"printf '3\n2\nthanks\n'; sleep 100",
        r"sleep 100 & printf '3\n2'",
        r"head -c 3000000 /dev/zero >&2; echo 3 2",
    ],
)
async def test_a_contest_program_may_be_sloppy(source):
    assert await move_of(shell("exec", source)) == (3, 2)


async def test_a_contest_program_reads_the_contests_text_afresh_for_each_move(tmp_path):
    seen = tmp_path / "seen"
    async with player(shell("exec", f"cat >> {seen}; echo 0; echo 0")) as one:
        for game in (GAME, GAME.play(2, 2)):
            assert await one.choose(game, AMPLE) == (0, 0)
    assert seen.read_text() == GAME.to_text() + GAME.play(2, 2).to_text()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("exit 3", "exited with status 3 without an answer"),
        ("echo 1", "exited with status 0 without an answer"),
        ("kill -KILL $$", "ended by a signal"),
        ("echo thinking; sleep 100", "printed 'thinking' instead of two integers"),
        ("echo 1.5 2", "printed '1.5 2'"),
        ("echo 1 99999999999999999999", "instead of two integers"),
        (r"printf '\033[2J\n'", "printed '\ufffd\\[2J'"),
        ("cat /dev/zero", "printed more than 256 KiB"),
    ],
)
async def test_a_fault_names_its_cause(source, cause):
    with pytest.raises(Fault, match=cause):
        await move_of(shell("exec", source))


async def test_only_the_end_of_a_flood_on_stderr_is_kept():
    async with player(shell("exec", "(yes | head -c 1000000; echo last) >&2; echo 1 1")) as one:
        await one.choose(GAME, AMPLE)
    output = one.take_output()
    assert output.endswith("y\nlast\n")
    assert "bytes left out" in output
    assert len(output) < 5000


async def test_the_deadline_ends_the_whole_process_group(tmp_path):
    pid = tmp_path / "pid"
    async with player(shell("pipe", f"sleep 100 & echo $! > {pid}; echo ready; wait")) as one:
        await one.ready()
        grandchild = await pid_in(pid)
        with pytest.raises(Overtime, match="no answer within 20 ms"):
            await one.choose(GAME, Budget(20))
        await eventually(lambda: is_gone(grandchild))


async def test_a_program_may_save_its_files_though_its_closing_is_cancelled(tmp_path):
    one = player(shell("pipe", f"echo ready; cat; touch {tmp_path / 'saved'}"))
    await one.ready()
    closing = asyncio.create_task(one.close())
    await asyncio.sleep(0)
    closing.cancel()
    await asyncio.wait([closing])
    assert closing.cancelled() and (tmp_path / "saved").exists()


async def test_players_end_when_their_runner_is_killed(tmp_path):
    pid = tmp_path / "pid"
    # A turn comes only once the reaper knows the player, whereas exec: finds its input waiting.
    hanger = shell("pipe", f"echo ready; read turn; sleep 100 & echo $! > {pid}; wait")
    command = [sys.executable, "-m", "ketting_client", "check", hanger, "--move-ms", "100000"]
    with subprocess.Popen(command) as runner:
        try:
            grandchild = await pid_in(pid)
        finally:
            runner.kill()
    await eventually(lambda: is_gone(grandchild))


async def test_a_program_inherits_no_secret(monkeypatch):
    for name in ("TOKEN", "PASSWORD", "ADMIN_TOKEN", "DB", "DB_PASSWORD", "NATS"):
        monkeypatch.setenv(f"KETTING_{name}", "planted")
    monkeypatch.setenv("PGPASSWORD", "planted")
    monkeypatch.setenv("BOT_DEPTH", "7")
    assert await move_of(shell("exec", "env | grep -c planted; echo $BOT_DEPTH")) == (0, 7)


async def test_a_pipe_program_lives_for_the_game_and_reads_seat_and_state(tmp_path):
    seen = tmp_path / "seen"
    loop = f'while read -r line; do echo "$line" > {seen}; n=$((n+1)); printf "$n 1\\r\\n"; done'
    async with player(shell("pipe", f"echo version 2; printf 'ready\\r\\n'; {loop}")) as one:
        moves = [await one.choose(GAME, Budget(60_000, wish_ms=70)) for _ in range(2)]
    assert moves == [(1, 1), (2, 1)]
    assert one.take_output() == "version 2\n"
    state = {"turn": 2, "next": 2, "alive": [1, 2, 3], "opening": True, "idle": 0, "time_ms": 70}
    grids = {"owners": ["100", "000"], "points": ["100", "000"]}
    assert json.loads(seen.read_text()) == {"seat": 2, "state": state | grids}


async def test_a_line_too_many_is_not_taken_for_the_next_answer():
    loop = r'while read -r line; do n=$((n+1)); printf "$n 1\n9 9\n"; done'
    async with player(shell("pipe", f"echo ready; {loop}")) as one:
        assert [await one.choose(GAME, AMPLE) for _ in range(2)] == [(1, 1), (2, 1)]


async def test_a_pipe_program_has_to_say_that_it_is_ready():
    async with player("pipe:sleep 100", start_ms=20) as one:
        with pytest.raises(Overtime, match="did not print and flush `ready`"):
            await one.ready()


async def test_a_search_that_is_dropped_never_answers_a_later_turn(tmp_path):
    asked = tmp_path / "asked"
    first = f"[ -e {asked} ] || {{ read -r line; echo $$ > {asked}; read -r line; echo 9 9; }}"
    async with player(shell("pipe", f"echo ready; {first}; read -r line; echo 2 2")) as one:
        dropped = asyncio.create_task(one.choose(GAME, AMPLE))
        await pid_in(asked)
        dropped.cancel()
        await asyncio.wait([dropped])
        assert await one.choose(GAME, AMPLE) == (2, 2)


async def test_a_file_keeps_state_prints_imports_its_neighbours_and_is_told_its_time(tmp_path):
    script(tmp_path, "STEP = 1", "client.py")
    source = """
        import os, sys
        from dataclasses import dataclass
        import client

        @dataclass
        class Memory:
            turns: "int" = 0

        memory = Memory()

        def choose(game, time_ms):
            print("seats", game.seats, repr(sys.stdin.read()))
            os.write(1, b"raw\\n")
            memory.turns += client.STEP
            return memory.turns, time_ms

        if __name__ == "__main__":
            sys.exit("run as a script")
    """
    async with player(script(tmp_path, source)) as one:
        moves = [await one.choose(GAME, Budget(60_000, wish_ms=70)) for _ in range(2)]
    assert moves == [(1, 70), (2, 70)]
    assert one.take_output() == "seats 3 ''\nraw\n" * 2


async def test_a_file_is_loaded_again_after_each_kind_of_fault(tmp_path):
    source = """
        import os, sys
        calls = []
        ways = [lambda: 1 / 0, sys.exit, lambda: os._exit(7), lambda: None, lambda: (len(calls), 1)]

        def choose(game, time_ms):
            calls.append(time_ms)
            return ways[time_ms - 1]()
    """
    causes = [
        r"raised ZeroDivisionError: division by zero \(bot.py, line 4\)",
        "raised SystemExit",
        "exited with status 7",
        "returned None instead of two integers",
    ]
    async with player(script(tmp_path, source)) as one:
        for case, cause in enumerate(causes, 1):
            with pytest.raises(Fault, match=cause):
                await one.choose(GAME, Budget(60_000, wish_ms=case))
        assert await one.choose(GAME, Budget(60_000, wish_ms=5)) == (1, 1)
    traceback = one.take_output()
    assert 'bot.py", line 8, in choose' in traceback
    assert "script_host" not in traceback


async def test_a_file_that_hangs_is_stopped(tmp_path):
    async with player(script(tmp_path, "def choose(game):\n    while True: pass")) as one:
        await one.ready()
        with pytest.raises(Overtime):
            await one.choose(GAME, Budget(20))


async def test_a_file_that_does_not_load_says_where(tmp_path):
    async with player(script(tmp_path, "\ndef choose(game)\n")) as one:
        with pytest.raises(Fault, match=r"SyntaxError.*bot.py, line 2"):
            await one.ready()


async def test_a_file_may_be_saved_as_utf_16_and_share_its_name_with_a_module(tmp_path):
    path = tmp_path / "json.py"
    path.write_bytes(FIRST_LEGAL.replace("\n", "\r\n").encode("utf-16"))
    assert await move_of(str(path)) == (2, 1)


async def test_solve_gets_the_puzzle_in_wire_form_and_its_answer_is_checked(tmp_path):
    source = """
        from array import array

        def solve(puzzle):
            wanted = {"kind": "sums", "table": [[1, 2], [1, 2]]}
            return [array("i", [1, 1])] if puzzle == wanted else "no idea"
    """
    async with player(script(tmp_path, source)) as one:
        assert await one.solve(SumsPuzzle([[1, 2], [1, 2]]), AMPLE) == [[1, 1]]
        with pytest.raises(Fault, match="malformed answer: the answer must be a list of moves"):
            await one.solve(SumsPuzzle([[1, 2], [3, 4]]), AMPLE)
