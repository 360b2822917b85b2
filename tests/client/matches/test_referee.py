import json

from msgspec.structs import replace

from ketting import replay
from ketting.replay import Resignation
from ketting_client.matches.arena.evidence import Evidence
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing
from ketting_client.players.budget import TimeControl
from ketting_client.players.spec import Spec
from tests.client.players.helpers import shell

PAIRING = Pairing(1, ("." * 6,) * 6, ((1, 1), (6, 6)), (0, 1), seed=1)


def referee(*players, move_ms=60_000, start_ms=60_000):
    rules = Rules(time=TimeControl(move_ms), start_ms=start_ms)
    return Referee(rules, "ab", [*map(Spec.parse, players)])


async def test_three_crashes_in_a_row_give_up_the_game():
    record = await referee(shell("exec", "echo oops >&2; exit 1"), "random").play(PAIRING)
    broken = record.conduct[0]
    assert (broken.crashes, broken.timeouts, broken.illegal) == (3, 0, 0)
    assert broken.first_fault == "game 1, turn 3: exited with status 1 without an answer"
    assert broken.output_at_first_fault == "oops\n"
    assert record.replay.steps[-1] == Resignation(1, "timeouts")
    assert record.places == (2, 1)


async def test_timeouts_are_counted_apart():
    record = await referee(*["exec:sleep 100"] * 2, move_ms=10, start_ms=10).play(PAIRING)
    assert [(each.crashes, each.timeouts) for each in record.conduct] == [(0, 3), (0, 3)]
    assert record.replay.steps[2:] == ["timeout"] * 6


async def test_a_stalled_game_is_a_draw_and_no_win():
    record = await referee("exec:echo 6 6", "exec:echo 0 0").play(PAIRING)
    evidence = Evidence(["illegal", "passes"], seats=2)
    evidence.add(record)
    assert [(each.wins, each.draws, each.illegal) for each in evidence.rows()] == [
        (0, 1, 3),
        (0, 1, 0),
    ]
    assert evidence.rows()[0].first_fault.endswith("played (6, 6), which belongs to seat 2")
    assert evidence.rows()[0].elo is None, "half a set says nothing: the seat may have decided it"


async def test_a_player_that_never_gets_ready_is_waited_for_only_once():
    judge = referee("pipe:sleep 100", "random", start_ms=20)
    first = await judge.play(PAIRING)
    judge.rules = replace(judge.rules, start_ms=10**9)
    for record in (first, await judge.play(PAIRING)):
        assert record.conduct[0].timeouts == 1
        assert record.places == (2, 1)


async def test_a_replay_has_times_faults_and_causes():
    judge = referee(shell("exec", "read x; sleep 0.05; exit 1"), "random")
    saved = replay.read(replay.write((await judge.play(PAIRING)).replay))
    opening, own, last = saved.details()[:2], saved.details()[2:-1:2], saved.details()[-1]
    assert opening == [replay.Detail()] * 2
    assert [(each.fault, each.took_ms > 0) for each in own] == [("crash", True)] * 3
    assert last.cause == "timeouts"


async def test_a_bank_pays_for_a_long_move_grows_and_is_lost_to_a_timeout(tmp_path):
    seen = tmp_path / "seen"
    third_hangs = f"[ $(wc -l < {seen}) = 3 ] && sleep 100"
    loop = f'while read -r l; do echo "$l" >> {seen}; {third_hangs}; sleep $t; t=0; echo 0 0; done'
    players = shell("pipe", f"t=0; [ -e {seen} ] || t=0.3; echo ready; {loop}"), "random"
    rules = Rules(time=TimeControl(100, None, 600, 7))
    record = await Referee(rules, "ab", [*map(Spec.parse, players)], odds=(1, 600)).play(PAIRING)
    states = [json.loads(line)["state"] for line in seen.read_text().splitlines()]
    took_ms = record.replay.took_ms[2]
    left = 600 - (took_ms - 100) + 7
    assert took_ms > 100
    assert [state["banks"] for state in states[:4]] == [
        [bank, 360_000 + 4200 * turn] for turn, bank in enumerate((600, left, left + 7, 0))
    ]
    assert states[0]["time_ms"] == 560
    assert record.replay.steps[4:10:2] == [(0, 0), "timeout", (0, 0)]
