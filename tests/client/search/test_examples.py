"""The example bots that search."""

import random
import runpy

import pytest

from ketting.chain import Board, Game
from ketting_client.search import Position
from tests.client.ai.positions import eventful_game, wins
from tests.support.needs import ROOT

PATIENT_MS = 1000


def example(name):
    choose = runpy.run_path(ROOT / "examples" / f"{name}.py")["choose"]
    return (lambda game, _: choose(game)) if name == "tactician" else choose


@pytest.mark.parametrize("name", ["minimax", "monte_carlo", "tactician"])
def test_it_gives_a_legal_move_anywhere_and_takes_a_win(name):
    choose, rng = example(name), random.Random(1)
    for _ in range(8):
        games = list(eventful_game(rng, max_side=5))
        for game in (games[0], rng.choice(games), games[-1]):
            if any(wins(game, move) for move in game.legal_moves()):
                assert wins(game, choose(game, PATIENT_MS))
            else:
                assert choose(game, 2) in game.legal_moves()


def test_minimax_keeps_clear_of_a_cell_that_is_about_to_explode():
    game = Game(Board(2, 2)).play(1, 1)
    assert example("minimax")(game, PATIENT_MS) == (2, 2)


def test_the_tactician_opens_in_a_corner():
    assert example("tactician")(Game(Board(3, 3)), 0) in {(1, 1), (3, 1), (1, 3), (3, 3)}


def test_the_tactician_sees_what_a_chain_takes_before_its_owner_moves():
    threats = runpy.run_path(ROOT / "examples" / "tactician.py")["threats"]
    game = Game(Board(4, 4))
    for move in ((3, 1), (1, 1), (4, 4), (2, 1), (4, 2), (2, 1)):
        game = game.play(*move)
    position = Position(game)
    assert threats(position) == {(3, 1)}
    assert position.to_game() == game
