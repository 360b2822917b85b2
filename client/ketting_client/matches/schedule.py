"""Which games an arena plays. All of it follows from the seed.

Games come in *sets*: one board and one opening, played once with each of a table's players
in each seat. A *round* is one set for each table, all with the same board and opening.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle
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

    @property
    def set_index(self) -> int:
        """Which set it is in, from 0."""
        return (self.number - 1) // len(self.seating)


def pairings(
    players: int,
    boards: Sequence[Board],
    walls: float,
    opening_rounds: int,
    seed: int,
    seats: int | None = None,
) -> Iterator[Pairing]:
    """Games without end, numbered from 1. With fewer seats than players, it is a round robin."""
    rng, numbers, seats = Random(seed), count(1), seats or players
    for board_as_given in cycle(boards):
        board = with_walls(board_as_given, walls, seats, rng)
        opening = random_opening(Game(board, seats), opening_rounds, rng)
        # Rotating alone would have each player always follow the same one.
        order = rng.sample(range(players), players)
        for table in tables(players, seats):
            seated = [order[place] for place in table]
            for shift in range(seats):
                seating = (*seated[shift:], *seated[:shift])
                yield Pairing(next(numbers), board.rows, opening, seating, rng.getrandbits(31))


def games_in_a_round(players: int, seats: int) -> int:
    return seats * sum(1 for _ in tables(players, seats))


def tables(players: int, seats: int) -> Iterator[tuple[int, ...]]:
    """Tables at which every two players meet, and all sit equally often. Pairs meet just once.

    The players stand in a circle, and a table's shape is turned all the way round it. Shapes are
    added until every distance along the circle occurs in one.
    """

    def distances(shape: list[int], place: int) -> set[int]:
        return {min((place - other) % players, (other - place) % players) for other in shape}

    unmet = set(range(1, players // 2 + 1))
    while unmet:
        shape = [0]
        while len(shape) < seats:
            free = (place for place in range(players) if place not in shape)
            best = max(free, key=lambda place: len(unmet & distances(shape, place)))
            unmet -= distances(shape, best)
            shape.append(best)
        turned = (sorted((place + turn) % players for place in shape) for turn in range(players))
        yield from dict.fromkeys(map(tuple, turned))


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
