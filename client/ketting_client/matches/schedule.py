"""Which games are played. All of it follows from the seed.

Games come in *sets*: one board and one opening, played once with each of a table's players
in each seat. A *round* is one set for each table, all with the same board and opening.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle, islice
from random import Random

from ketting.chain import Board, Cell, Game
from ketting.chain.board import SplitBoard
from ketting_client.matches.rules import Rules

_USUAL_GAMES_EACH = 20


@dataclass(frozen=True)
class Pairing:
    """One game to be played. `seating[seat - 1]` is that seat's player, as an index."""

    number: int
    rows: tuple[str, ...]
    opening: tuple[Cell, ...]
    seating: tuple[int, ...]
    #: For the players or, in a race, for the puzzles.
    seed: int


def pairings(
    players: int,
    boards: Sequence[Board],
    walls: float,
    opening_rounds: int,
    seed: int,
    seats: int | None = None,
) -> Iterator[Pairing]:
    """Yield games without end, from 1. With fewer seats than players, it is a round robin."""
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


def contest_pairings(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """Yield a contest's games without end, numbered from 1. More games only add to them."""
    games = _heats if rules.is_race else _round_robins
    return (replace(game, number=n) for n, game in enumerate(games(rules, players, seed), 1))


def contest_length(rules: Rules, players: int, rounds: int | None, games: int | None) -> int:
    """Count the games to play, such that everybody has as many. In a round, all meet all."""
    if players < 2:
        return 0
    if rules.is_race:
        in_a_round = step = math.ceil(players / rules.seats)
        games_each = 1
    else:
        in_a_round = len(rules.boards) * games_in_a_round(players, rules.seats)
        # After this many, everybody has been in each seat equally often on each board.
        step = len(rules.boards) * players * rules.seats
        games_each = in_a_round * rules.seats // players
    if games is None:
        return in_a_round * (rounds or math.ceil(_USUAL_GAMES_EACH / games_each))
    whole_rounds, rest = divmod(games, in_a_round)
    return whole_rounds * in_a_round + min(step * math.ceil(rest / step), in_a_round)


def _round_robins(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """Yield `pairings` on every board at once: the boards take turns, with a table each."""
    rng, walls = Random(seed), rules.walls / 100
    by_board = [
        pairings(players, [board], walls, rules.opening, rng.getrandbits(64), rules.seats)
        for board in map(Board.from_rows, rules.boards)
    ]
    for games in cycle(by_board):
        yield from islice(games, rules.seats)


def _heats(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """Yield races. A round's heats have the same puzzles, and differ by one seat at most."""
    rng, heats = Random(seed), math.ceil(players / rules.seats)
    for _ in count():
        order = rng.sample(range(players), players)
        # Too many to try, for an entry that has brought a copy of the generator.
        puzzles = Random(f"{seed} {rng.getrandbits(31)}").getrandbits(128)
        for heat in range(heats):
            yield Pairing(0, (), (), tuple(order[heat::heats]), puzzles)


def games_in_a_round(players: int, seats: int) -> int:
    return seats * sum(1 for _ in tables(players, seats))


def tables(players: int, seats: int) -> Iterator[tuple[int, ...]]:
    """Yield tables at which all meet all, and sit equally often. Pairs meet just once.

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
    """Wall up that share of a board's open cells, leaving it in one piece."""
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
    """Draw moves that explode nothing, so that nobody is out before the players take over."""
    moves = []
    for _ in range(rounds * game.seats):
        capacity = game.board.capacity
        quiet = [cell for cell in game.legal_moves() if game.points_at(*cell) + 1 < capacity(*cell)]
        if not quiet:
            break
        moves.append(rng.choice(quiet))
        game = game.play(*moves[-1])
    return tuple(moves)
