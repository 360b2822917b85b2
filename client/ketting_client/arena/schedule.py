"""Which games an arena plays. All of it follows from the seed.

Games come in *sets*: one board and one opening, played once with each player in each seat.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from ketting.chain import Board, Cell, Game
from ketting.chain.board import SplitBoard


@dataclass(frozen=True)
class Pairing:
    """One game to be played. `seating[seat - 1]` is that seat's player, as an index."""

    number: int
    rows: tuple[str, ...]
    opening: tuple[Cell, ...]
    seating: tuple[int, ...]
    seed: int


def pairings(
    players: int, boards: Sequence[Board], walls: float, opening_rounds: int, seed: int
) -> Iterator[Pairing]:
    """Games without end, numbered from 1. The boards take turns, a set each."""
    rng, numbers = Random(seed), count(1)
    for index in count():
        board = with_walls(boards[index % len(boards)], walls, players, rng)
        opening = random_opening(Game(board, players), opening_rounds, rng)
        # Rotating alone would have each player always follow the same one.
        order = rng.sample(range(players), players)
        for shift in range(players):
            seating = (*order[shift:], *order[:shift])
            yield Pairing(next(numbers), board.rows, opening, seating, rng.getrandbits(31))


def with_walls(board: Board, share: float, seats: int, rng: Random) -> Board:
    """The board with that share of its open cells walled up, still in one piece."""
    cells_left = max(seats + 2, round((1 - share) * len(board.cells)))
    for cell in rng.sample(board.cells, len(board.cells)):
        if len(board.cells) <= cells_left:
            break
        try:
            board = Board(board.width, board.height, [*board.walls, cell])
        except SplitBoard:
            continue
    return board


def random_opening(game: Game, rounds: int, rng: Random) -> tuple[Cell, ...]:
    """Random moves that explode nothing, so that nobody is out before the players take over."""
    moves = []
    for _ in range(rounds * game.seats):
        capacity = game.board.capacity
        quiet = [cell for cell in game.legal_moves() if game.points_at(*cell) + 1 < capacity(*cell)]
        if not quiet:
            break
        moves.append(rng.choice(quiet))
        game = game.play(*moves[-1])
    return tuple(moves)
