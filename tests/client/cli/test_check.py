import json

import pytest

from ketting_client.cli import check
from tests.client.players.helpers import invoke, ketting, script, shell


def test_check_passes_a_sound_player():
    outcome = invoke(check, "easy", "--move-ms", 60_000)
    assert outcome.exit_code == 0
    assert "easy passed all 10 checks" in outcome.stdout


@pytest.mark.parametrize(
    ("player", "findings"),
    [
        ("exec:echo 1 1", ["ok    round one, on an empty", "is a wall", "belongs to seat 1"]),
        ("exec:echo 1 7", ["a wide board: it played (1, 7), which is off the board", "swapped?"]),
        ("exec:echo 0 0", ["as seat 9: it passed, which loses the game in round one"]),
        (shell("pipe", "echo ready; read x; echo 5 5"), ["empty board: it exited with status 0"]),
    ],
)
def test_check_says_what_went_wrong(player, findings):
    outcome = invoke(check, player, "--move-ms", 60_000)
    assert outcome.exit_code == 1
    for finding in findings:
        assert finding in outcome.stdout


def test_check_shows_why_a_file_does_not_start(tmp_path):
    outcome = ketting("check", script(tmp_path, "import no_such_module"))
    assert outcome.returncode == 1
    assert "starting: it raised ModuleNotFoundError" in outcome.stdout
    assert "    import no_such_module" in outcome.stdout
    assert outcome.stderr.endswith("failed 1 of 1 checks\n")


def test_check_takes_several_players_and_prints_json():
    outcome = invoke(check, "exec:false", "random", "exec:echo 1 7", "--json")
    crashing, sound, illegal = json.loads(outcome.stdout)["players"]
    assert outcome.exit_code == 1
    assert [each["passed"] for each in (crashing, sound, illegal)] == [False, True, False]
    assert (crashing["crashes"], crashing["illegal"], illegal["crashes"]) == (10, 0, 0)
    assert illegal["illegal"] == sum(each["fault"] is not None for each in illegal["checks"]) > 0
    assert str(outcome.exception).startswith("exec:false failed 10 of 10 checks; exec:echo 1 7 ")


def test_check_lets_a_player_draw_on_its_bank():
    slow = shell("exec", "read seat; sleep 0.03; echo 0 0")
    outcomes = (
        invoke(check, slow, "--move-ms", 1, "--bank-ms", ms, "--json") for ms in (0, 60_000)
    )
    assert [json.loads(each.stdout)["players"][0]["timeouts"] for each in outcomes] == [10, 0]
