import pytest

from ketting import InvalidInput
from ketting.chain import Board, Game
from tests.support.needs import VECTORS

POSITION = "3\nXXXXX\nX1  X\nX X X\nX  2X\nXXXXX\n\nXXXXX\nX100X\nX0X0X\nX001X\nXXXXX\n"
BOARDS = ["XXXXXX\nX    X\nX X  X\nXX   X\nXXXXXX\n", "....\n.#..\n#...\n"]

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "lower case": str.lower,
    "trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_read_the_same_however_they_were_saved(save):
    assert Game.from_text(save(POSITION)).to_text() == POSITION
    for text in BOARDS:
        assert Board.from_text(save(text)).rows == ("....", ".X..", "X...")


def test_spaces_are_cells_in_a_board_without_a_ring():
    assert Board.from_text("X  \n   \n X \n").rows == ("X..", "...", ".X.")


def test_the_contests_own_example():
    text = (VECTORS / "contest-10x10.txt").read_text()
    game = Game.from_text(text)
    assert (game.next, game.seats, game.opening, game.owner_at(9, 2)) == (1, 4, False, 4)
    assert game.to_text() == text


def test_round_one_is_inferred():
    game = Game.from_text(POSITION)
    assert (game.next, game.seats, game.opening, game.alive) == (3, 3, True, (1, 2, 3))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3\n", "three\n", "line 1: expected a seat"),
        ("X X X", "X X  X", "line 4: the grid is ragged"),
        ("X0X0X", "X000X", r"lines 4 and 10: cell \(2, 2\) is a wall in one grid"),
        ("X100X", "X110X", r"lines 3 and 9: cell \(2, 1\) has points but no owner"),
        ("X100X", "X000X", "has an owner but no points"),
        ("X100X", "X200X", "would have exploded at 2"),
        ("X001X\n", "", "line 11: expected two grids"),
        ("X1  X", "X1 ?X", r"line 3: unexpected '\?'"),
        ("X1  X", "X1  1", "line 3: each grid needs a closed ring"),
        ("X1  X\nX X X", "X1X X\nXXX X", "line 3: the board is split"),
    ],
)
def test_a_faulty_position_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(InvalidInput, match=message):
        Game.from_text(POSITION.replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("...\n..\n...\n", "line 2: the grid is ragged"),
        ("\n...\nXXX\n...\n", "line 4: the board is split"),
        ("...\n.o.\n", "line 2: unexpected 'o'"),
        ("." * 33, "1 to 32"),
        ("." * 100_000, "at most 64 KiB"),
    ],
    ids=range(6),
)
def test_a_faulty_board_names_the_line_and_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        Board.from_text(text)
