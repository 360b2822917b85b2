import pickle

import msgspec
import pytest

from ketting import InvalidInput
from ketting.chain import MAPS, PASS, Board, Game, NotPlaying


def test_the_default_is_two_seats_on_ten_by_ten():
    assert Game() == Game(Board(10, 10), seats=2)
    assert len(Game().legal_moves()) == 100


def test_a_game_is_immutable():
    game = Game()
    game.play(1, 1)
    game.owners[0] = "changed"
    assert game == Game()
    with pytest.raises(AttributeError):
        game.turn = 5


def test_a_game_can_be_printed_and_pickled():
    game = Game(Board(3, 2, [(1, 2)])).play(2, 1).play(3, 2)
    assert str(game) == " .  1:1  .\nXXX  .  2:1"
    assert repr(game) == "<Game 3×2, 2 seats, turn 3, seat 1 to move>"
    assert pickle.loads(pickle.dumps(game)) == game


def test_a_finished_game_takes_no_step():
    game = Game().play(*PASS).play(*PASS)
    assert game.legal_moves() == []
    with pytest.raises(NotPlaying):
        game.play(1, 1)
    with pytest.raises(NotPlaying):
        game.resign(1)


def test_a_seat_resigns_once():
    with pytest.raises(NotPlaying, match="seat 2"):
        Game(seats=3).resign(2).resign(2)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Board(33, 1), "1 to 32"),
        (lambda: Board(0, 5), "1 to 32"),
        (lambda: Board(3, 3, [(4, 1)]), "outside"),
        (lambda: Board(3, 1, [(2, 1)]), "split"),
        (lambda: Board.from_rows([]), "1 to 32"),
        (lambda: Board.from_rows(["..", "."]), "row 2"),
        (lambda: Board.from_rows([".?"]), r"'\?'"),
        (lambda: Board.from_rows(["XX"]), "no open cell"),
        (lambda: Game(seats=10), "2 to 9"),
        (lambda: Game(Board(2, 2), seats=3), "need 5 open cells"),
    ],
)
def test_impossible_boards_are_refused(build, cause):
    with pytest.raises(InvalidInput, match=cause):
        build()


@pytest.mark.parametrize(
    "change",
    [
        {"turn": "1"},
        {"next": 3},
        {"alive": [0, 1]},
        {"points": ["00", "00"]},
        {"points": ["000", "0?0", "000"]},
        {"owners": ["120", "000", "000"], "points": ["120", "000", "000"]},
    ],
)
def test_impossible_states_are_refused(change):
    state = msgspec.to_builtins(Game(Board(3, 3)).to_state())
    with pytest.raises(InvalidInput):
        Game.from_state(state | change)


@pytest.mark.parametrize("name", MAPS)
def test_every_map_has_walls_and_seats_nine(name):
    assert MAPS[name].walls
    assert Game(MAPS[name], seats=9).legal_moves()
