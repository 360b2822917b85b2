import random

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from ketting.chain import Game
from tests.support.boards import random_game

rngs = st.integers(0, 2**32).map(random.Random)


def points_by_cell(game):
    return {cell: game.points_at(*cell) for cell in game.board.cells}


@given(rngs)
def test_each_placement_adds_one_point_and_none_is_lost(rng):
    for placed, (game, move) in enumerate(random_game(rng), 1):
        points = points_by_cell(game.play(*move)).values()
        assert sum(points) == placed
        assert max(points) <= 7


@given(rngs)
def test_games_end_within_the_bound(rng):
    turns = list(random_game(rng))
    board = turns[0][0].board
    assert len(turns) <= sum(board.capacity(*cell) - 1 for cell in board.cells) + 1


@given(rngs)
def test_a_settled_board_does_not_depend_on_the_order_of_explosions(rng):
    for game, move in random_game(rng, max_side=5):
        after, board = game.play(*move), game.board
        if not after.next:
            break
        points = points_by_cell(game)
        owners = {cell: game.owner_at(*cell) for cell in board.cells}
        points[move] += 1
        owners[move] = game.next
        while full := [cell for cell in points if points[cell] >= board.capacity(*cell)]:
            cell = rng.choice(full)
            for neighbour in board.neighbours(*cell):
                points[cell] -= 1
                points[neighbour] += 1
                owners[neighbour] = game.next
        assert points == points_by_cell(after)
        assert all(after.owner_at(*cell) == (points[cell] and owners[cell]) for cell in points)


@given(rngs)
def test_the_last_wave_is_the_next_board(rng):
    for game, move in random_game(rng, max_side=5):
        if waves := game.waves(*move):
            after = game.play(*move)
            assert waves[0].exploded == [move]
            assert (waves[-1].owners, waves[-1].points) == (after.owners, after.points)


@given(rngs)
def test_a_game_survives_the_wire_and_the_contest_text(rng):
    for game, move in random_game(rng, max_side=5):
        assert Game.from_state(msgspec.to_builtins(game.to_state()), game.seats) == game
        read = Game.from_text(game.to_text(), game.seats)
        assert read == game
        assert read.play(*move) == game.play(*move)
