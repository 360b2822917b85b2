import asyncio
import json
import signal
import subprocess

import psutil
import pytest

from ketting import replay
from ketting.chain import Game
from ketting_client.cli import arena
from tests.client.players.helpers import eventually, invoke, is_gone, ketting, pid_in, shell
from tests.support.needs import BIN

QUICK = ("--size", "4x4", "--seed", "7", "--move-ms", "60000")


def results(*args):
    return json.loads(invoke(arena, *args, "--jobs", 1, "--json").stdout)


def test_a_seed_gives_the_same_games_on_any_number_of_cores(tmp_path):
    args = ("easy", "random", "--seats", 3, "--games", 7, *QUICK, "--save")
    alone = results(*args, tmp_path / "alone")
    table = ketting("arena", *args, tmp_path / "spread", "--jobs", 2).stdout
    files = [sorted((tmp_path / folder).iterdir()) for folder in ("alone", "spread")]
    games = [[replay.read(path.read_bytes()) for path in paths] for paths in files]
    assert [game.steps for game in games[0]] == [game.steps for game in games[1]]
    assert [game.players for game in games[0]] == [game.players for game in games[1]]
    assert alone["games"] == len(games[0]) == 7
    assert [each["player"] for each in alone["players"]] == ["easy", "random", "random"]
    wins = sum(game.players[game.result.places.index(1)].name == "easy" for game in games[0])
    assert alone["players"][0]["wins"] == wins
    assert table.splitlines()[3].split()[:2] == ["easy", str(wins)]
    assert "already holds games" in str(invoke(arena, *args, tmp_path / "alone").exception)


def test_saved_text_has_each_position_with_its_move_and_logs_have_stderr(tmp_path):
    talker = shell("exec", "echo hmm >&2; echo 0 0")
    results("random", talker, "--games", 1, *QUICK, "--save", tmp_path, "--save-as", "text")
    blocks = (tmp_path / "game-0001.txt").read_text().split("\n\n")
    *points, x, y = blocks[1].splitlines()
    game = Game.from_text("\n".join([blocks[0], "", *points]))
    assert game.play(int(x), int(y)).to_text().startswith(blocks[2])
    assert (tmp_path / "game-0001-player-2.log").read_text().startswith("game 1, turn 1 | hmm\n")


@pytest.mark.parametrize(("order", "accepted"), [(1, "H1"), (-1, "H0")])
def test_sprt_stops_when_the_answer_is_known(order, accepted):
    found = results(*("random", "pipe:false")[::order], "--sprt", "--elo1", 200, *QUICK)
    assert found["sprt"]["accepted"] == accepted
    assert found["games"] < 20
    winner, loser = found["players"][::order]
    assert winner["wins"] == loser["crashes"] == found["games"]
    assert winner["elo"] == -loser["elo"] > winner["elo_interval"][0]
    assert winner["elo_interval"][1] is None


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["easy"], "name 2 to 9 players"),
        (["easy"] * 3 + ["--seats", "2"], "don't fit"),
        (["easy", "easy", "--round-robin", "--seats", "3"], "takes 3 players or more"),
        (["easy", "easy", "--time-odds", "2"], "one for each PLAYER"),
        (["easy", "easy", "--time-odds", "1,nan"], "one for each PLAYER"),
        (["easy", "absent.py"], "no file"),
        (["easy", "easy", "--size", "40x2"], "1 to 32 cells a side"),
        (["easy", "easy", "--size", "big"], "is no size"),
        (["easy", "--seats", "9", "--size", "3x3"], "9 seats need 11 open cells"),
        (["easy", "easy", "--map", "moon"], "the maps are"),
    ],
)
def test_a_wrong_call_is_refused(args, cause):
    outcome = invoke(arena, *args)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


async def test_ctrl_c_reports_the_games_so_far_and_leaves_no_process(tmp_path):
    hanger = shell("exec", f"echo $$ > {tmp_path}/pid; exec sleep 100")
    command = [BIN / "ketting", "arena", hanger, "random", *QUICK, "--jobs", "2", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        try:
            pid = await pid_in(tmp_path / "pid")
        finally:
            run.send_signal(signal.SIGINT)
        printed, complaints = run.communicate()
    assert (run.returncode, json.loads(printed)["games"], complaints) == (130, 0, b"")
    await eventually(lambda: is_gone(pid))


async def test_ctrl_c_keeps_the_games_that_finished_behind_a_long_one(tmp_path):
    hang_once = f"mkdir {tmp_path}/hung 2>/dev/null && sleep 100; exit 1"
    player = shell("exec", f"read seat; {hang_once}")
    command = [BIN / "ketting", "arena", player, "random", *QUICK, "--jobs", "2", "--json"]
    command += ["--games", "100000", "--save", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        try:
            await eventually(lambda: len(list(tmp_path.glob("*.json"))) > 6)
        finally:
            run.send_signal(signal.SIGINT)
        found = json.loads(run.communicate()[0])
    saved = [replay.read(path.read_bytes()) for path in tmp_path.glob("*.json")]
    assert found["games"] == len(saved) > 6
    assert found["players"][1]["win_rate"] == 1


async def test_a_machine_that_stands_still_costs_no_timeout(tmp_path):
    wait = f"echo $$ > {tmp_path}/pid; until [ -e {tmp_path}/go ]; do sleep 0.01; done"
    player = shell("pipe", f"echo ready; while read -r line; do {wait}; echo 0 0; done")
    command = [BIN / "ketting", "arena", player, "random", "--size", "4x4", "--json"]
    command += ["--games", "1", "--jobs", "1", "--move-ms", "700"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        both = psutil.Process(run.pid), psutil.Process(await pid_in(tmp_path / "pid"))
        try:
            for process in both:
                process.suspend()
            await asyncio.sleep(1)
        finally:
            (tmp_path / "go").touch()
            for process in both:
                process.resume()
        found = json.loads(run.communicate()[0])["players"][0]
    assert found["timeouts"] == 0
    assert found["max_move_ms"] < 700 < 1000 < found["mean_wall_ms"] * found["moves"]


def test_an_sprt_between_players_that_repeat_themselves_stops_undecided():
    players = "exec:echo 1 1", "exec:echo 0 0"
    found = results(*players, "--opening", 0, "--sprt", *QUICK)
    assert (found["games"], found["distinct_games"], found["sprt"]["accepted"]) == (42, 2, None)


def test_players_can_be_given_different_times(tmp_path):
    teller = shell("pipe", 'echo ready; while read -r l; do echo "$l" >&2; echo 0 0; done')
    clock = ("--think-ms", 10, "--bank-ms", 500, "--time-odds", "1,2.5")
    found = results(teller, teller, *clock, *QUICK, "--games", 1, "--save", tmp_path)
    for player, told in zip(found["players"], (10, 25), strict=True):
        assert f'"time_ms":{told},' in player["stderr"]
    assert found["players"][1]["player"].endswith("(time ×2.5)")
    clocks = replay.read((tmp_path / "game-0001.json").read_bytes()).settings["clocks"]
    assert sorted(clock["bank_ms"] for clock in clocks) == [500, 1250]


def test_a_round_robin_takes_more_players_than_a_table_has_seats():
    found = results(*["random"] * 10, "pipe:false", "--round-robin", *QUICK)
    assert found["games"] == 110
    assert [row[-1] for row in found["cross_table"]] == [2] * 10 + [None]
