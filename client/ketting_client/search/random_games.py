"""Random games, played to their end."""

import operator
import random

from ketting.chain import Game
from ketting.errors import InvalidInput
from ketting_client.fast_rules.rules import DICE, DICE_BITS, WINS
from ketting_client.search.byte_layout import as_bits, layout_of, play_games
from ketting_client.search.position import Position

# Ctrl-C is only noticed between batches.
_BATCH = 500


def playouts(game: Game | Position, n: int, seed: int | None = None) -> list[int]:
    """Play `n` random games from here, and give each seat's wins: `wins[seat - 1]`.

    Every legal move is as likely. Without a `seed`, the games follow from `random.seed`.
    """
    if (n := operator.index(n)) < 0:
        raise InvalidInput(f"the number of playouts is 0 or more, not {n}")
    game = game.to_game() if isinstance(game, Position) else game
    seats = range(1, game.seats + 1)
    if not game.next:
        return [n if game.alive == (seat,) else 0 for seat in seats]
    layout = layout_of(game.board)
    start, work = layout.cells(game), layout.work()
    work[DICE] = (random if seed is None else random.Random(seed)).getrandbits(DICE_BITS)
    memory = layout.shared(start), layout.shared(start.copy()), work
    while n:
        n -= play_games(*memory, game.next, as_bits(game.alive), game.opening, min(n, _BATCH))
    return [work[WINS + seat] for seat in seats]
