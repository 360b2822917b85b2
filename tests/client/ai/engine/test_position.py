"""The engine has its own rules, for speed. These tests hold them to `ketting.chain`."""

import random

from hypothesis import given
from hypothesis import strategies as st

from ketting.chain import PASS, Board, Game
from ketting_client.ai.engine.convert import cell_at, index_of, set_up
from ketting_client.ai.engine.position import (
    GRID,
    PASSING,
    Position,
    Scratch,
    copy,
    is_legal,
    take_turn,
)
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import new
from tests.client.ai.positions import eventful_game, explosions

BEFORE, AFTER, EXPECTED, SCRATCH = new(Position), new(Position), new(Position), new(Scratch)


@entry
def try_move(before, after, cell, scratch):
    if not (is_legal(before, cell) or cell == PASSING):
        return False
    copy(after, before)
    take_turn(after, cell, scratch)
    return True


def check(game, move):
    set_up(BEFORE, game)
    index = PASSING if move == PASS else index_of(game.board, move)
    assert try_move(BEFORE, AFTER, index, SCRATCH)
    following = game.play(*move)
    assert AFTER.alive == sum(1 << seat for seat in following.alive)
    if following.next:
        set_up(EXPECTED, following)
        for name in ("mover", "opening", "idle", "points"):
            assert AFTER[name] == EXPECTED[name], name
        assert AFTER.cells[: AFTER.end].tolist() == EXPECTED.cells[: AFTER.end].tolist()
    else:
        assert AFTER.mover == game.next


@given(st.integers(0, 2**32))
def test_moves_have_the_effect_that_the_rules_give_them(seed):
    rng = random.Random(seed)
    for game in eventful_game(rng):
        for move in [*explosions(game)[:4], rng.choice(game.legal_moves())]:
            check(game, move)
        if not game.opening and not game.idle:
            check(game, PASS)


def test_round_one_on_a_board_of_dead_ends():
    def every_line(game):
        for move in game.legal_moves():
            check(game, move)
            if (following := game.play(*move)).opening:
                every_line(following)

    for seats in (2, 3):
        every_line(Game(Board.from_rows(["X.X.X", ".....", "X.XXX"]), seats))


def test_a_whole_game_on_the_largest_board():
    rng, game = random.Random(1), Game(Board(32, 32), 3)
    while game.next:
        move = rng.choice(game.board.cells)
        if game.outcome(*move) == "placed":
            if game.points_at(*move) == 3:
                check(game, move)
            game = game.play(*move)


def test_the_same_moves_are_legal():
    for seed in range(5):
        *_, game = eventful_game(random.Random(seed))
        set_up(BEFORE, game)
        legal = [cell for cell in range(GRID) if try_move(BEFORE, AFTER, cell, SCRATCH)]
        assert [cell_at(game.board, cell) for cell in legal] == [PASS, *game.legal_moves()]
