"""The games that training starts from."""

import random

from ketting.chain import MAPS, Board, Game
from ketting.errors import InvalidInput

_USUAL_BOARDS = (Board(10, 10), Board(6, 9))
_WALL_DENSITIES = (0, 0.05, 0.1, 0.15, 0.2, 0.3)
_CELLS_PER_SEAT = 3


def random_start(rng: random.Random, seats: int) -> Game:
    """Draw an empty board: often a usual one, and otherwise any size and shape."""
    draw = rng.random()
    if draw < 0.45:
        return Game(rng.choice(_USUAL_BOARDS), seats)
    if draw < 0.52:
        return Game(rng.choice(list(MAPS.values())), seats)
    return Game(_random_board(rng, seats, longest=18 if draw > 0.97 else 11), seats)


def walled_start(rng: random.Random, seats: int) -> Game:
    """Draw an empty board with at least one wall."""
    while not (game := random_start(rng, seats)).board.walls:
        pass
    return game


def _random_board(rng: random.Random, seats: int, longest: int) -> Board:
    while True:
        width, height = rng.randint(3, longest), rng.randint(5, longest)
        density = rng.choice(_WALL_DENSITIES)
        cells = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]
        try:
            board = Board(width, height, [cell for cell in cells if rng.random() < density])
        except InvalidInput:  # The walls split it.
            continue
        if len(board.cells) >= _CELLS_PER_SEAT * seats:
            return board
