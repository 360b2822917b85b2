import sys

from ketting.chain import Board, Game
from ketting_client.terminal.plain import board

GAME = Game(Board.from_rows(["...", "..X"])).play(1, 1).play(2, 1)


def test_the_board_has_coordinates_walls_and_marks_for_cells_about_to_explode():
    assert board.draw(GAME) == ["    1   2   3", " 1 1!1 2:1  .", " 2  .   .  ###"]


def test_a_board_wider_than_the_terminal_comes_in_strips(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = board.draw(Game(Board(32, 2)).play(32, 2))
    assert max(map(len, lines)) <= 80
    assert [int(x) for ruler in lines[::3] for x in ruler.split()] == list(range(1, 33))
    assert lines[-1].endswith("1!1")


def test_a_screen_reader_gets_the_board_in_words():
    assert board.describe(GAME, ["Ann", "Bob"]) == [
        "3 columns, 2 rows. Walls: 3 2.",
        "Ann: 1 1 has 1 of 2.",
        "Bob: 2 1 has 1 of 3.",
    ]
