"""Games as Ketting's own rules play them, for the kits' tests to hold theirs to."""

from collections.abc import Iterable, Iterator
from functools import cache
from random import Random

import msgspec

from ketting.chain import MAPS, PASS, Board, Cell, Game
from ketting.chain.board import MAX_SEATS, MAX_SIDE
from ketting.chain.position import ChainState

_LEGEND = """\
# Games as Ketting plays them. The first word of a line says what the rest is:
#   from   a position, as a bot gets it
#   play   the next turns, each as x and y; some are passes or illegal
#   gives  the position after them
#   legal  the legal moves there, in reading order
"""
_TIME_MS = 1000
_DEAD_ENDS = Board.from_rows(["X.X.X", ".....", "X.X.X"])


def sample_turn() -> str:
    """One line such as a bot gets, to try it by hand."""
    game = Game(Board(4, 3, walls=[(4, 1)]))
    for move in ((1, 1), (2, 1), (2, 2), (4, 3), (2, 2), (2, 1)):
        game = game.play(*move)
    return f"{_line(game)}\n"


@cache
def text() -> str:
    """The file, which explains itself at the top."""
    return _LEGEND + "".join(f"{line}\n" for line in _cases(Random(1)))


def _cases(rng: Random) -> Iterator[str]:
    small = Game(Board(3, 3), seats=3)
    yield from _case("A seat that passes in round one is out", small, [(1, 1), PASS, (3, 3)])
    yield from _case("Nobody is left", small, [PASS, (9, 9), PASS])
    captured = [(2, 2), (1, 2), (5, 2)]
    yield from _case("A dead end captures in round one", Game(_DEAD_ENDS, 3), captured)
    yield from _case("Round one goes on without a rival's cell", Game(Board(4, 1)), [PASS, (1, 1)])
    placed = small.play(1, 1).play(2, 2).play(3, 3)
    yield from _case("Three rounds that place nothing stall it", placed.play(*PASS), [PASS] * 8)
    yield from _case("Fewer seats stall sooner", placed.resign(3), [PASS] * 6)
    yield from _case("A point restarts that count", placed, [*[PASS] * 8, (3, 3), PASS])
    yield from _case("A wall takes no point", Game(_DEAD_ENDS, 3), [(3, 2), (1, 1), (5, 2)])
    yield from _case("The first seat has resigned", small.resign(1), [(1, 1), (3, 3)])
    yield from _case("The last seat has resigned", small.resign(3), [(1, 1), PASS])
    yield from _case("A resigned seat's cells stay", placed.resign(2), [(2, 2), (3, 3), (1, 1)])

    boards = (Board(2, 2), Board(7, 1), Board(1, 6), _DEAD_ENDS, Board(4, 3), Board(6, 6))
    for board in boards:
        for seats in sorted({2, min(len(board.cells) - 2, MAX_SEATS)}):
            yield from _random_case("A whole game", Game(board, seats), rng, turns=200)
    for board in (*boards[3:], *boards[3:], MAPS["maze"], MAPS["bridges"]):
        crowded = _crowded(board, rng.randint(3, 5), rng)
        yield from _random_case("A crowded board", crowded, rng, turns=40)
    largest = _crowded(Board(MAX_SIDE, MAX_SIDE, walls=[(1, 1), (7, 20)]), MAX_SEATS, rng)
    yield from _random_case("The largest board", largest, rng, turns=20)


def _case(title: str, game: Game, moves: list[Cell], every: int = 1) -> Iterator[str]:
    """Play the moves, and show the position after `every` few."""
    yield from ("", f"# {title}", f"from {_line(game)}")
    for start in range(0, len(moves), every):
        for move in (stretch := moves[start : start + every]):
            game = game.play(*move)
        yield f"play{_pairs(stretch)}"
        yield f"gives {_line(game)}"
        yield f"legal{_pairs(game.legal_moves())}"


def _random_case(title: str, start: Game, rng: Random, turns: int) -> Iterator[str]:
    game, moves = start, list[Cell]()
    while game.next and len(moves) < turns:
        # Now and then anywhere: on a wall, on a rival's cell or off the board.
        move = (rng.randint(0, game.board.width + 1), rng.randint(0, game.board.height + 1))
        moves.append(move if rng.random() < 0.05 else rng.choice(game.legal_moves()))
        game = game.play(*moves[-1])
    size = f"{start.board.width}x{start.board.height}"
    return _case(f"{title}: {size}, {start.seats} seats", start, moves, every=10)


def _crowded(board: Board, seats: int, rng: Random) -> Game:
    """A position that is close to long cascades, and in which one seat has resigned."""
    room = [cell for cell in board.cells if board.capacity(*cell) > 1]
    owners = {cell: number % seats + 1 for number, cell in enumerate(rng.sample(room, len(room)))}
    points = {cell: max(board.capacity(*cell) - rng.choice((1, 1, 2)), 1) for cell in room}
    everyone = tuple(range(1, seats + 1))
    grids = _rows(board, owners), _rows(board, points)
    game = Game.from_state(ChainState(len(room) + 1, 1, everyone, False, 0, *grids))
    return game.resign(rng.choice(everyone))


def _rows(board: Board, digits: dict[Cell, int]) -> list[str]:
    return [
        "".join("X" if mark == "X" else str(digits.get((x, y), 0)) for x, mark in enumerate(row, 1))
        for y, row in enumerate(board.rows, 1)
    ]


def _line(game: Game) -> str:
    return msgspec.json.encode({"seat": game.next, "state": game.to_state(_TIME_MS)}).decode()


def _pairs(cells: Iterable[Cell]) -> str:
    return "".join(f" {x} {y}" for x, y in cells)
