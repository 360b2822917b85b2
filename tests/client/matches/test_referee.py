import json
from itertools import product

import pytest
from msgspec.structs import replace

from ketting import replay
from ketting.replay import Resignation
from ketting.scoring import NO_SHOW, points
from ketting_client.matches.arena.evidence import Evidence
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing, contest_pairings
from ketting_client.players.budget import TimeControl
from ketting_client.players.spec import Spec
from tests.client.players.helpers import script, shell

PAIRING = Pairing(1, ("." * 6,) * 6, ((1, 1), (6, 6)), (0, 1), seed=1)
# Prints a cell that is free in round one, and goes on only in a later round.
IN_ROUND_ONE = "read seat; head -8 | grep -q $seat || { echo 3 $((seat + 1)); exit; }"


def later(deed):
    return shell("exec", f"{IN_ROUND_ONE}; {deed}")


def referee(*players, move_ms=60_000, start_ms=60_000):
    rules = Rules(time=TimeControl(move_ms), start_ms=start_ms)
    return Referee(rules, "abc", [*map(Spec.parse, players)])


async def test_three_crashes_in_a_row_give_up_the_game():
    record = await referee(later("echo oops >&2; exit 1"), "random").play(PAIRING)
    broken = record.conduct[0]
    assert (broken.crashes, broken.timeouts, broken.illegal) == (3, 0, 0)
    assert broken.first_fault == "game 1, turn 3: exited with status 1 without an answer"
    assert broken.output_at_first_fault == "oops\n"
    assert record.replay.steps[-1] == Resignation(1, "timeouts")
    assert record.places == (NO_SHOW, 1)


async def test_timeouts_are_counted_apart():
    record = await referee(*[later("sleep 100")] * 2, move_ms=100).play(PAIRING)
    assert [(each.crashes, each.timeouts) for each in record.conduct] == [(0, 3), (0, 3)]
    assert record.replay.steps[2:] == ["timeout"] * 6


async def test_a_stalled_game_is_neither_a_draw_nor_a_win():
    record = await referee(later("echo 6 6"), later("echo 0 0")).play(PAIRING)
    evidence = Evidence(["illegal", "passes"], seats=2)
    evidence.add(record)
    assert [(each.wins, each.draws, each.illegal) for each in evidence.rows()] == [
        (0, 0, 3),
        (0, 0, 0),
    ]
    assert evidence.rows()[0].first_fault.endswith("played (6, 6), which belongs to seat 2")
    assert evidence.rows()[0].elo is None, "half a set says nothing: the seat may have decided it"


async def test_a_player_that_never_gets_ready_is_waited_for_only_once():
    judge = referee("pipe:sleep 100", "random", start_ms=20)
    first = await judge.play(PAIRING)
    judge.rules = replace(judge.rules, start_ms=10**9)
    for record in (first, await judge.play(PAIRING)):
        assert record.conduct[0].timeouts == 1
        assert record.places == (NO_SHOW, 1)


async def test_a_replay_has_times_faults_and_causes():
    judge = referee(later("sleep 0.05; exit 1"), "random")
    saved = replay.read(replay.write((await judge.play(PAIRING)).replay))
    opening, own, last = saved.details()[:2], saved.details()[2:-1:2], saved.details()[-1]
    assert opening == [replay.Detail()] * 2
    assert [(each.fault, each.took_ms > 0) for each in own] == [("crash", True)] * 3
    assert last.cause == "timeouts"


async def test_a_bank_pays_for_a_long_move_grows_and_is_lost_to_a_timeout(tmp_path):
    seen = tmp_path / "seen"
    third_hangs = f"[ $(wc -l < {seen}) = 3 ] && sleep 100"
    answer = f"echo 3 $((1 + $(wc -l < {seen}) % 5))"
    loop = f'while read -r l; do echo "$l" >> {seen}; {third_hangs}; sleep $t; t=0; {answer}; done'
    players = shell("pipe", f"t=0; [ -e {seen} ] || t=0.3; echo ready; {loop}"), "random"
    rules = Rules(time=TimeControl(100, None, 600, 7))
    record = await Referee(rules, "ab", [*map(Spec.parse, players)], odds=(1, 600)).play(
        Pairing(1, PAIRING.rows, (), (0, 1), seed=1)
    )
    states = [json.loads(line)["state"] for line in seen.read_text().splitlines()]
    took_ms = record.replay.took_ms[0]
    left = 600 - (took_ms - 100) + 7
    assert took_ms > 100
    assert [state["banks"] for state in states[:4]] == [
        [bank, 360_000 + 4200 * turn] for turn, bank in enumerate((600, left, left + 7, 0))
    ]
    assert states[0]["time_ms"] == 560
    assert record.replay.steps[2:8:2] == [(3, 3), "timeout", (3, 5)]


@pytest.mark.bulk
@pytest.mark.parametrize("opening", [PAIRING.opening, ()])
async def test_no_way_of_doing_nothing_wins_anything_from_another(opening):
    idlers = ["exec:echo 0 0", "exec:false", "pipe:false", later("echo 0 0"), later("exit 1")]
    for one, other in product(idlers, repeat=2):
        record = await referee(one, other).play(Pairing(1, PAIRING.rows, opening, (0, 1), 1))
        if (one in idlers[3:]) == (other in idlers[3:]):
            assert points(record.places) == [0, 0], (one, other)
        else:  # one that has a move in round one beats one that has none, by the rules
            assert points(record.places) == [one in idlers[3:], other in idlers[3:]]
        saved = replay.read(replay.write(record.replay))
        assert saved.forfeits == record.replay.forfeits != []


async def test_those_who_forfeit_are_level_however_long_they_lasted():
    pairing = Pairing(1, PAIRING.rows, ((1, 1), (6, 6), (1, 6)), (0, 1, 2), 1)
    record = await referee(later("echo 0 0"), "exec:false", "random").play(pairing)
    assert record.replay.result.places == (2, 3, 1)
    assert points(record.places) == [0, 0, 2]


async def test_round_one_is_asked_of_a_program_that_is_then_started_afresh():
    source = "echo ready; read x; echo 3 3; read x; echo 0 0"
    record = await referee(shell("pipe", source), "random").play(PAIRING)
    assert record.replay.steps[:3] == [(1, 1), (6, 6), (3, 3)]


async def test_a_racer_that_changes_nothing_wins_no_more_than_one_that_crashes(tmp_path):
    bots = [script(tmp_path, f"def solve(p): return {it}", f"{len(it)}.py") for it in ("[]", "1/0")]
    rules = Rules(game="sums", time=TimeControl(60_000), puzzles=1)
    pairing = next(contest_pairings(rules, 2, seed=1))
    record = await Referee(rules, "ab", [*map(Spec.parse, bots)]).play(pairing)
    assert (record.replay.scores, points(record.places)) == ([0, 0], [0, 0])
    assert pairing.seed > 2**64
