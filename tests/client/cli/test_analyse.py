import json
import re
from pathlib import Path

import pytest

from ketting import replay
from ketting.chain import Board, Game
from ketting_client.matches.conduct import PlayerConduct
from ketting_client.matches.contest.grading import GradingFolder
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.played import PlayedGame
from tests.client.cli.people import finished_game
from tests.client.cli.test_docs import examples
from tests.client.cli.test_replay import REPLAY

# Seat 1 lets a win in one go, and seat 2 then runs out of time and resigns.
SLIPS = REPLAY | {"steps": [[1, 1], [1, 2], [3, 2], "timeout", {"resign": 2}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_position_gets_its_chances_moves_and_proof(ketting, encoding):
    text = Game(Board(3, 3)).play(1, 1).play(2, 1).to_text()
    Path("position.txt").write_text(text, encoding, newline="\r\n")
    found = json.loads((await ketting("analyse", "position.txt", "--think-ms", 5, "--json")).out)
    assert (found["chances"], found["proven"]) == ([1, 0], 1)
    assert found["moves"][0] == {"x": 1, "y": 1, "chance": 1, "line": [[1, 1]]}


async def test_a_replay_gets_a_row_for_each_turn(ketting):
    Path("game.json").write_text(json.dumps(SLIPS), "utf-16")
    found = json.loads((await ketting("analyse", "game.json", "--json")).out)
    told = [(each["turn"], each["seat"], each["played"]) for each in found["turns"]]
    assert told == [(1, 1, [1, 1]), (2, 2, [1, 2]), (3, 1, [3, 2]), (4, 2, [0, 0])]
    slip = found["turns"][2]
    assert (slip["best"], slip["chances"], slip["mark"]) == ([1, 1], [1, 0], "blunder")
    assert len(found["accuracy"]) == 2
    assert [each["fault"] for each in found["turns"]] == [None, None, None, "timeout"]

    out = (await ketting("analyse", "game.json")).out
    assert "The chance of Ann�[2J�Bob\n100%│" in out
    assert re.search(r"3 2 +blunder +100% to .* 1 1, a forced win", out)


async def test_the_examples_run(ketting, person):
    room = await finished_game(await person("Ann"), await person("Bob"))
    Path("game.json").write_text(json.dumps(SLIPS))
    Path("position.txt").write_text(Game().play(1, 1).to_text())
    lines = [line for line in examples("analysis.md") if line.startswith("ketting analyse")]
    for line in lines:
        _, *args = line.partition("#")[0].replace("ROOM", room).split()
        status, out, _ = await ketting(*args, "--think-ms", 5)
        assert status == 0
        assert "chance" in out
    assert lines


@pytest.mark.parametrize(
    ("content", "args", "cause"),
    [("", [], "notes.txt"), ("{}", [], "not a replay"), (Game().to_text(), ["--turn", 1], "turns")],
)
async def test_names_what_is_wrong(ketting, content, args, cause):
    Path("notes.txt").write_text(content)
    status, _, err = await ketting("analyse", "notes.txt", *args)
    assert status
    assert cause in err


async def test_the_arena_points_at_the_turn_where_each_game_was_lost(ketting):
    options = ["--size", "4x4", "--games", 2, "--seed", 1, "--jobs", 1, "--save", "games"]
    out = (await ketting("arena", "random", "hard", "--losses", *options)).out
    found = re.findall(
        r"game (\d), turn (\d+): random (?:played|was dealt the opening move) (\d) (\d)", out
    )
    assert [game for game, *_ in found] == ["1", "2"]
    for game, turn, x, y in found:
        steps = json.loads(Path(f"games/game-000{game}.json").read_bytes())["steps"]
        assert steps[int(turn) - 1] == [int(x), int(y)]


def test_a_contests_report_leads_to_each_entrys_losses(tmp_path):
    game = replay.read(json.dumps(SLIPS | {"players": [{"name": n, "bot": True} for n in "AB"]}))
    folder = GradingFolder(tmp_path, [(ContestEntrant(name), "") for name in "AB"])
    folder.save(PlayedGame(1, game, [PlayerConduct(), PlayerConduct()]))
    folder.finish(Heading("Cup", ""))
    assert 'href="entries/B/losses.txt"' in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "entries/B/losses.txt").read_text().startswith("games/game-0001.json, turn")
    assert not (tmp_path / "entries/A/losses.txt").read_text()
