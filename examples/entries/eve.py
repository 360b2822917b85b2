"""An entry that can't play: this file needs a module that was not handed in."""

from strategy import best_move


def choose(game):
    return best_move(game)
