from collections import Counter

import pytest

from ketting.chain import PASS, Board, Game
from tests.support.needs import vectors

VECTORS = vectors("chain")


def start(case):
    return Game(Board(case["width"], case["height"], case["walls"]), case["seats"])


@pytest.mark.parametrize("case", VECTORS["games"], ids=lambda case: case["name"])
def test_game(case):
    game = start(case)
    for step in case["steps"]:
        before = game
        if "resign" in step:
            game = game.resign(step["resign"])
            assert game.turn == step["turn"]
        else:
            move = step["move"] or PASS
            assert game.outcome(*move) == step["outcome"]
            assert len(game.waves(*move)) == step["waves"]
            game = game.play(*move)
        assert set(before.alive) - set(game.alive) == set(step["out"])
        assert game.next == step["next"]
    assert (game.owners, game.points) == (case["owners"], case["points"])
    end = game.result and {"reason": game.result.reason, "places": list(game.result.places)}
    assert end == case["end"]


@pytest.mark.parametrize("case", VECTORS["move_counts"])
def test_move_counts(case):
    paths = Counter([start(case)])
    for expected in case["counts"]:
        following = Counter()
        for game, count in paths.items():
            for move in game.legal_moves():
                following[game.play(*move)] += count
        paths = following
        assert paths.total() == expected
