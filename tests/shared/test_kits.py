import json

import pytest

from ketting.chain import Game
from ketting.kits import KITS, vectors


def test_the_vectors_are_true_and_reach_every_rule():
    games, outcomes, longest = [], set(), 0
    for word, _, rest in (line.partition(" ") for line in vectors.text().splitlines()):
        if word == "from":
            game = Game.from_state(json.loads(rest)["state"])
        elif word == "play":
            for move in pairs(rest):
                outcomes.add(game.outcome(*move))
                longest = max(longest, len(game.waves(*move)))
                game = game.play(*move)
        elif word == "gives":
            assert game == Game.from_state(json.loads(rest)["state"], game.seats)
            games.append(game)
        elif word == "legal":
            assert game.legal_moves() == pairs(rest)

    assert outcomes == {"placed", "pass", "illegal"}
    reasons = {game.result.reason for game in games if game.result}
    assert reasons == {"last_standing", "nobody_left", "stalled"}
    assert {2, 9} <= {game.seats for game in games}
    assert any(game.board.width == game.board.height == 32 for game in games)
    assert any(game.next and game.opening for game in games)
    assert any(map(has_full_cell, games))
    assert longest > 30


def test_the_sample_turn_has_one_best_move():
    bot = {"__name__": "bot"}
    exec(KITS["python"].files()["bot.py"], bot)
    game = Game.from_state(json.loads(vectors.sample_turn())["state"])
    scores = {move: bot["score"](game.play(*move), game.next) for move in game.legal_moves()}
    assert scores.pop((1, 1)) > max(scores.values())


def pairs(text):
    numbers = map(int, text.split())
    return list(zip(numbers, numbers, strict=True))


def has_full_cell(game):
    return any(game.points_at(*cell) >= game.board.capacity(*cell) for cell in game.board.cells)


@pytest.mark.parametrize("kit", KITS.values(), ids=KITS)
def test_a_readme_fits_a_screen_and_every_compiler_can_read_the_sources(kit):
    files = kit.files()
    assert len(files["README.md"].splitlines()) <= 40
    assert b"choose" in files[kit.bot]
    # On Windows, javac reads a source in the system's own code page.
    assert [path for path, content in files.items() if not content.isascii()] == []
