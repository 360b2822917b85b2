from random import Random

from ketting.chain import Board, Game
from ketting_client.terminal.tui import tiles
from ketting_client.terminal.tui.animation import cascade
from tests.support.boards import random_game


def test_a_cascade_starts_with_the_full_cell_and_goes_wave_by_wave():
    game = Game(Board(3, 3))
    for cell in [(1, 1), (3, 3), (2, 1), (3, 2), (2, 1), (2, 3)]:
        game = game.play(*cell)
    assert cascade(game, (2, 2)) == []
    assert [frame.points[0] for frame in cascade(game, (1, 1))] == ["220", "030"]


def test_no_cascade_keeps_a_player_waiting():
    rng = Random(1)
    moves = [each for _ in range(8) for each in random_game(rng, seats=2, max_side=20)]
    assert max(len(game.waves(*cell)) for game, cell in moves) > 20
    assert max(sum(frame.seconds for frame in cascade(*each)) for each in moves) <= 1.51


def test_every_tile_has_its_size_and_shows_its_seat():
    for size in tiles.TILE_SIZES:
        for points in range(1, 8):
            for marks in [(False, False), (True, True)]:
                lines, _ = tiles.draw(tiles.Tile(9, points, 4, False, *marks), size)
                assert [len(line) for line in lines] == [size.width] * size.height
                assert "9" in "".join(lines)
