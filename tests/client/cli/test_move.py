import io
import subprocess
import sys

import pytest

from ketting import InvalidInput, KettingError
from ketting.chain import Board, Game
from ketting_client.cli import move
from tests.support.needs import VECTORS

CONTEST = VECTORS / "contest-10x10.txt"


@pytest.fixture
def answer(monkeypatch, capsys):
    def answer(text, player="max"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        move.command(player, think_ms=5)
        return tuple(map(int, capsys.readouterr().out.splitlines()))

    return answer


def test_answers_the_contests_example_in_two_lines():
    command = [sys.executable, "-m", "ketting_client", "move", "--think-ms", "20"]
    done = subprocess.run(command, input=CONTEST.read_bytes(), capture_output=True, check=True)
    assert (
        tuple(map(int, done.stdout.splitlines()))
        in Game.from_text(CONTEST.read_text()).legal_moves()
    )
    assert done.stderr == b""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_takes_the_win_in_a_file_from_windows(answer, encoding):
    game = Game(Board(3, 3)).play(1, 1).play(2, 1)
    assert answer(game.to_text().replace("\n", "\r\n").encode(encoding)) == (1, 1)


@pytest.mark.parametrize("seats", [2, 9])
def test_plays_every_seat_of_round_one(answer, seats):
    game = Game(Board(seats + 2, 1), seats)
    while game.opening:
        cell = answer(game.to_text().encode())
        assert cell in game.legal_moves()
        game = game.play(*cell)


def test_passes_when_the_game_is_over(answer):
    won = Game(Board(3, 3)).play(1, 1).play(2, 1).play(1, 1)
    assert answer(won.to_text().encode()) == (0, 0)


@pytest.mark.parametrize(
    ("text", "cause"), [(b"ten\n", "seat"), (b"1" * 2**21, "1 MiB")], ids=["word", "huge"]
)
def test_names_what_is_wrong_with_the_input(answer, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        answer(text)


def test_any_player_can_move(answer, tmp_path):
    text, script = Game(Board(3, 3)).play(1, 1).play(2, 1).to_text().encode(), tmp_path / "mine.py"
    assert answer(text, "easy") == (1, 1)
    script.write_text("def choose(game):\n    print('hmm')\n    return game.legal_moves()[-1]\n")
    assert answer(text, str(script)) == (3, 3)
    script.write_text("def choose(game):\n    raise SystemError\n")
    with pytest.raises(KettingError, match=r"mine\.py"):
        answer(text, str(script))
