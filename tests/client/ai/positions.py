"""Games with everything in them that the engine has to cope with."""

from ketting.chain import PASS, Game
from tests.support.boards import random_board


def eventful_game(rng, max_side=7):
    """Yield the positions of a random game in which seats also pass and resign."""
    seats = rng.choice([2, 2, 2, *range(3, 10)])
    game = Game(random_board(rng, seats, max_side), seats)
    while game.next:
        yield game
        draw = rng.random()
        if draw < 0.02:
            game = game.resign(rng.choice(game.alive))
        else:
            game = game.play(*(PASS if draw < 0.06 else rng.choice(game.legal_moves())))


def wins(game, move):
    return game.play(*move).alive == (game.next,)


def explosions(game):
    legal = game.legal_moves()
    return [cell for cell in legal if game.points_at(*cell) + 1 == game.board.capacity(*cell)]
