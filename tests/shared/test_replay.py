import json
from random import Random

import pytest

from ketting import InvalidInput, replay
from ketting.protocol import Player
from tests.support.boards import random_game

PLAYERS = [{"name": "Zoë", "bot": False}, {"name": "Bob", "bot": True}]
HEADER = {"format": "ketting-replay", "version": 1, "players": PLAYERS}
CHAIN = HEADER | {
    "game": "chain",
    "result": {"reason": "last_standing", "places": [1, 2]},
    "board": ["...", "X.."],
    "steps": [[2, 1], [3, 2], [3, 2], "timeout", [0, 0], {"resign": 2}],
}
ROUND = {
    "puzzle": {"kind": "sums", "table": [[1, 2], [1, 2]]},
    "attempts": [[1, 1.4], [2, 0]],
    "misses": [1.4, 0],
    "points": [0, 2],
    "solution": [[1, 1]],
}
RACE = HEADER | {
    "game": "sums",
    "result": {"reason": "finished", "places": [2, 1]},
    "rounds": [ROUND],
}


def read(fields):
    return replay.read(json.dumps(fields))


def test_each_step_has_its_seat_and_outcome():
    steps = [step and step[:3] for step, _ in read(CHAIN).positions()]
    assert steps == [
        None,
        *[(1, 1, "placed"), (2, 2, "placed"), (3, 1, "illegal")],
        *[(4, 2, "timeout"), (5, 1, "pass"), (6, 2, "resigned")],
    ]


@pytest.mark.parametrize("seed", range(10))
def test_any_game_survives_the_file(seed):
    games, moves = zip(*random_game(Random(seed)), strict=True)
    last = games[-1].play(*moves[-1])
    players = tuple(Player(f"p{seat}", True) for seat in range(last.seats))
    written = replay.ChainReplay(
        players=players, result=last.result, board=last.board.rows, steps=list(moves)
    )
    assert [game for _, game in replay.read(replay.write(written)).positions()] == [*games, last]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_after_an_editor_saved_it(encoding):
    text = json.dumps(CHAIN | {"comment": "mine"}, indent=2, ensure_ascii=False)
    assert replay.read(text.replace("\n", "\r\n").encode(encoding)) == read(CHAIN)


def test_a_game_that_was_stopped_has_no_result_by_the_rules():
    stopped = read(CHAIN | {"steps": [[2, 1]], "result": {"reason": "stopped", "places": []}})
    assert [game.turn for _, game in stopped.positions()] == [1, 2]


def test_a_race_adds_up_its_scores():
    race = read(RACE | {"rounds": [ROUND, ROUND]})
    assert race.scores == [0, 4]
    assert replay.read(replay.write(race)) == race


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([1, 2], "not a replay"),
        (CHAIN | {"format": "other"}, "not a replay"),
        (CHAIN | {"version": 2, "steps": "new"}, "version 2.*install a newer one"),
        (CHAIN | {"version": True}, "not a whole number"),
        (CHAIN | {"game": ["go"]}, "game is none of"),
        (CHAIN | {"steps": [[1, 1], [1]]}, r"damaged.*steps\[1\]"),
        (CHAIN | {"steps": [[2, 1]]}, "stop before the game is over"),
        (CHAIN | {"steps": [*CHAIN["steps"], [1, 1]]}, "step 7: the game is over"),
        (CHAIN | {"steps": [{"resign": 5}]}, "step 1: seat 5 is not in the game"),
        (CHAIN | {"steps": [{"resign": 1}]}, "result is not the one"),
        (CHAIN | {"board": [".X.", ".X."]}, "split"),
        (CHAIN | {"players": PLAYERS * 2}, "one place for each player"),
        (RACE | {"game": "words"}, "round 1: the puzzle does not belong"),
        (RACE | {"rounds": [ROUND | {"solution": []}]}, "does not solve"),
        (RACE | {"rounds": [ROUND | {"points": [1, 2]}]}, "points of seat 1"),
        (RACE | {"rounds": [ROUND | {"points": [2]}]}, "one for each player"),
        (RACE | {"rounds": [ROUND | {"attempts": [[3, 0]]}]}, "no seat 3"),
        (RACE | {"rounds": [ROUND | {"resigned": [2]}]}, "places do not follow"),
    ],
)
def test_a_faulty_file_is_explained(fields, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(fields)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a replay"),
        (json.dumps(CHAIN)[:-9], "damaged.*truncated"),
        (json.dumps(CHAIN)[:-1] + ', "settings": {"a": ' + "[" * 100_000, "damaged"),
        (b" " * (replay.MAX_FILE_BYTES + 1), "at most 8 MiB"),
    ],
    ids=["empty", "cut short", "deep", "large"],
)
def test_an_unreadable_file_is_explained(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        replay.read(data)


def test_times_faults_and_causes_survive_the_file_and_may_be_absent():
    steps = [*CHAIN["steps"][:-1], {"resign": 2, "cause": "removed"}]
    more = {"took_ms": [5, None, 0, 900, 7, None], "faults": [*[None] * 4, "crash", None]}
    details = replay.read(replay.write(read(CHAIN | more | {"steps": steps}))).details()
    assert details[3:] == [(900, None, None), (7, "crash", None), (None, None, "removed")]
    assert read(CHAIN).details() == [replay.Detail()] * 6
    assert json.loads(replay.write(read(CHAIN))) == CHAIN | {"settings": {}}
    with pytest.raises(InvalidInput, match="`took_ms` does not have one entry for each step"):
        read(CHAIN | {"took_ms": [5]})


@pytest.mark.parametrize(("places", "valid"), [([1, 2], True), ([2, 1], True), ([1, 1], False)])
def test_resigners_are_placed_by_their_order_or_as_a_release_did_by_score(places, valid):
    fields = RACE | {"rounds": [ROUND | {"resigned": [2, 1]}]}
    fields["result"] = {"reason": "finished", "places": places}
    if valid:
        assert read(fields).result.places == tuple(places)
    else:
        with pytest.raises(InvalidInput, match="places do not follow"):
            read(fields)
