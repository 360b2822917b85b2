"""Random boards and games."""

from ketting import InvalidInput
from ketting.chain import Board, Game


def random_board(rng, seats=2, max_side=7):
    while True:
        width, height = rng.randint(1, max_side), rng.randint(1, max_side)
        density = rng.choice([0, 0.1, 0.25])
        cells = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]
        try:
            board = Board(width, height, [cell for cell in cells if rng.random() < density])
        except InvalidInput:
            continue
        if len(board.cells) >= seats + 2:
            return board


def random_game(rng, seats=None, max_side=7):
    """Yield (game, move) for each turn of a game of random placements."""
    seats = seats or rng.randint(2, 9)
    game = Game(random_board(rng, seats, max_side), seats)
    while game.next:
        move = rng.choice(game.legal_moves())
        yield game, move
        game = game.play(*move)
