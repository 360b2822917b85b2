"""A folder with a helper module and a data file: it likes corners, and then edges."""

from weights import WEIGHTS


def choose(game):
    def worth(move):
        return WEIGHTS[game.board.capacity(*move)] + game.points_at(*move)

    return max(game.legal_moves(), key=worth)
