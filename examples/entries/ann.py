"""A single file with `choose`: it takes the move that leaves it the most cells."""


def choose(game):
    return max(game.legal_moves(), key=lambda move: len(game.play(*move).cells_of(game.next)))
