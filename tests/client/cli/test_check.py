import json

import pytest

from ketting.protocol import leagues
from ketting_client.cli import check, contest
from tests.client.players.helpers import FIRST_LEGAL, invoke, script, shell
from tests.support.entries import working_sandbox, write_folder

BRIEF = ("--size", "3x3", "--jobs", 1)
ONE_RIVAL = (*BRIEF, "--yardstick", "random")
TELLS = "def choose(game, time_ms):\n    raise ValueError(time_ms, game.board.width, game.seats)"


def report(*args):
    outcome = invoke(check, *args, "--json")
    [player] = json.loads(outcome.stdout)["players"]
    assert outcome.exit_code == (not player["passed"])
    return player


def test_check_plays_each_seat_and_board_against_each_rival():
    outcome = invoke(check, "random", *BRIEF, "--size", "4x2", "--seats", 3)
    assert outcome.exit_code == 0
    assert "ok    seat 3 on 4×2, against easy" in outcome.stdout
    assert "random passed all 12 checks" in outcome.stdout


@pytest.mark.parametrize(
    ("player", "findings"),
    [
        ("exec:echo 1 4", ["it played (1, 4), which is off the board", "swapped?"]),
        ("exec:echo 0 1", ["does it count from 0", "It was given:\n"]),
        ("exec:echo 0 0", ["turn 2: it passed, which loses the game in round one"]),
        (shell("pipe", "echo ready; read x; echo 2 2"), ["it exited with status 0"]),
    ],
)
def test_check_says_what_went_wrong(player, findings):
    outcome = invoke(check, player, "--size", "5x3", "--jobs", 1, "--move-ms", 60_000)
    assert outcome.exit_code == 1
    for finding in findings:
        assert finding in outcome.stdout


def test_check_takes_several_players_and_prints_json():
    outcome = invoke(check, "exec:false", "random", "exec:echo 1 7", *ONE_RIVAL, "--json")
    crashing, sound, illegal = json.loads(outcome.stdout)["players"]
    assert outcome.exit_code == 1
    assert [each["passed"] for each in (crashing, sound, illegal)] == [False, True, False]
    assert (crashing["crashes"], crashing["illegal"], illegal["crashes"]) == (2, 0, 0)
    assert illegal["illegal"] == sum(each["fault"] is not None for each in illegal["checks"]) == 2
    assert str(outcome.exception).startswith("exec:false failed 2 of 2 checks; exec:echo 1 7 ")


def test_check_lets_a_player_draw_on_its_bank():
    slow = shell("exec", "read seat; sleep 0.03; echo 0 0")
    reports = (report(slow, *ONE_RIVAL, "--move-ms", 1, "--bank-ms", ms) for ms in (0, 60_000))
    assert [each["timeouts"] for each in reports] == [2, 0]


@pytest.mark.bulk
def test_check_passes_just_what_a_contest_finds_no_fault_in(tmp_path):
    working_sandbox()
    entries = {
        "only_3x3.py": "def choose(g): return g.legal_moves()[9 - len(g.board.cells)]",
        "library.py": f"import rich\n{FIRST_LEGAL}",
        "round_one.py": "def choose(game): return game.cells_of(game.next)[0]",
        "passer": "#!/bin/sh\necho 0 0",
        "told.py": TELLS,
    }
    folder = write_folder(tmp_path / "class", entries)
    options = (*BRIEF, "--rounds", 1, "--seed", 1, "--start-ms", 20_000)
    played = invoke(contest, folder, *options, "--out", tmp_path / "out", "--json")
    rows = {row["name"]: row for row in json.loads(played.stdout)["entries"]}
    checked = {
        name.removesuffix(".py"): report(folder / name, *options, "--yardstick", "random")
        for name in entries
    }
    passed = {name for name, each in checked.items() if each["passed"]}
    assert passed == {n for n in checked if not (rows[n]["problem"] or rows[n]["first_fault"])}
    assert passed == {"only_3x3"}
    assert "(800, 3, 2)" in rows["told"]["first_fault"]
    assert [rows[name]["points"] for name in ("round_one", "passer", "told")] == [0, 0, 0]
    assert "import rich" in checked["library"]["checks"][0]["output"]


@pytest.mark.bulk
def test_a_solver_gets_each_kind_of_puzzle_and_not_the_answers(tmp_path):
    working_sandbox()
    cheat = script(tmp_path, "def solve(puzzle): import ketting.words")
    checks = report(cheat, "--game", "words", "--puzzles", 1, "--jobs", 1)["checks"]
    assert {json.loads(each["given"])["kind"] for each in checks} == {
        *("values", "sorted", "sort", "letters")
    }
    assert all("No module named 'ketting.words'" in each["fault"] for each in checks)
    assert "it plays --game sums or words" in report(cheat)["checks"][0]["fault"]


@pytest.mark.bulk
def test_without_a_sandbox_a_python_file_still_has_only_a_contests_imports(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    given = "import json, numpy, ketting.scoring\nfrom ketting_client.search import Position\n"
    options = (*ONE_RIVAL, "--move-ms", 60_000)
    assert report(script(tmp_path, given + FIRST_LEGAL), *options)["passed"]
    script(tmp_path, "", "beside.py")
    for module in ("rich", "ketting_client.ai", "beside"):
        [found] = report(script(tmp_path, f"import {module}"), *options)["checks"]
        assert (found["trial"], f"named {module!r}" in found["fault"]) == ("starting", True)


async def test_a_league_gives_its_rules(ketting, person, tmp_path):
    settings = {"seats": 3, "move_ms": 60_000, "think_ms": 77}
    request = leagues.CreateLeague(settings=settings, boards=[["....", "...."]])
    code = (await (await person("Teacher")).request(request)).league
    bot = script(tmp_path, TELLS)
    brief = ("--trust", "--jobs", 1, "--yardstick", "random")
    done = await ketting("check", bot, "--league", code, *brief)
    assert (done.status, "ValueError: (77, 4, 3)" in done.out) == (1, True)
    done = await ketting("check", bot, "--league", code, "--opening", 0)
    assert (done.status, "its own rules" in done.err) == (2, True)
