import json
from pathlib import Path

import pytest

from ketting.chain import Board, Game
from tests.client.cli.people import finished_game, open_room

REPLAY = {
    "format": "ketting-replay",
    "version": 1,
    "game": "chain",
    "players": [{"name": "Ann\x1b[2J\nBob", "bot": False}, {"name": "Bob", "bot": True}],
    "result": {"reason": "last_standing", "places": [1, 2]},
    "board": ["...", "..."],
    "steps": [[1, 1], [2, 1], [1, 1]],
}


async def test_a_room_is_saved_and_gives_its_positions(ketting, person):
    ann = await person("Ann")
    room = await finished_game(ann, await person("Bob"))
    assert (await ketting("replay", room, "--save", "game.json")).status == 0
    position = await ketting("replay", "game.json", "--turn", 3)
    assert position.out == Game(Board(3, 2)).play(1, 1).play(2, 1).to_text()

    Path("notes.txt").write_text("mine")
    assert (await ketting("replay", room, "--save", "notes.txt")).status == 1
    assert Path("notes.txt").read_text() == "mine"
    assert "not over yet" in (await ketting("replay", await open_room(ann))).err


async def test_a_file_is_recounted_without_a_server_and_its_names_stay_text(ketting):
    Path("game.json").write_text(json.dumps(REPLAY))
    status, out, _ = await ketting("replay", "game.json")
    assert status == 0
    assert "Turn 3: Ann�[2J�Bob plays 1 1. Bob is out.\n" in out


@pytest.mark.parametrize(
    ("changes", "args", "cause"),
    [
        ({"result": {"reason": "last_standing", "places": [2, 1]}}, ["game.json"], "the rules"),
        ({}, ["game.json", "--turn", 5], "turns 1 to 4"),
        ({}, ["gam.json"], "gam.json: No such file"),
    ],
)
async def test_a_replay_that_cannot_be_shown_says_why(ketting, changes, args, cause):
    Path("game.json").write_text(json.dumps(REPLAY | changes))
    status, _, err = await ketting("replay", *args)
    assert status == 1
    assert cause in err
