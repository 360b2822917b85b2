"""How much faster the search kit is than `ketting.chain`: `python bench/search.py`.

Times are the thread's CPU time, and each ratio is taken within one round.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median

from ketting.chain import Board, Cell, Game
from ketting_client.search import Position, playouts

ROUNDS = 5
GAMES = 10
BOARDS = ((Board(10, 10), 2), (Board(10, 10), 4), (Board(10, 10), 9), (Board(6, 9), 2))

Line = list[Cell]


def random_line(game: Game, rng: random.Random) -> Line:
    moves = []
    while game.next:
        moves.append(rng.choice(game.legal_moves()))
        game = game.play(*moves[-1])
    return moves


def walk_game(start: Game, line: Line) -> None:
    """To the end of a game and back, with `legal_moves` before each move."""
    games = [start]
    for x, y in line:
        games[-1].legal_moves()
        games.append(games[-1].play(x, y))
    for _ in line:
        games.pop()


def walk_position(start: Game, line: Line) -> None:
    position = Position(start)
    for x, y in line:
        position.legal_moves()
        position.play(x, y)
    for _ in line:
        position.undo()


def branch_game(game: Game, line: Line) -> None:
    """Try every move in each position of a game, as the last ply of a search does."""
    for move in line:
        for x, y in game.legal_moves():
            game.play(x, y)
        game = game.play(*move)


def branch_position(start: Game, line: Line) -> None:
    position = Position(start)
    for move in line:
        for x, y in position.legal_moves():
            position.play(x, y)
            position.undo()
        position.play(*move)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.thread_time()
    work(*arguments)
    return time.thread_time() - began


def spread(values: Sequence[float], digits: int = 1) -> str:
    return "{:,.{n}f} ({:,.{n}f} to {:,.{n}f})".format(
        median(values), min(values), max(values), n=digits
    )


def show_playouts(start: Game, batch: int) -> None:
    def fast() -> None:
        for _ in range(4000 // batch):
            playouts(start, batch)

    rates, ratios, rng = [], [], random.Random(1)
    for _ in range(ROUNDS):
        rates.append(4000 / seconds(fast))
        ratios.append(rates[-1] * sum(seconds(random_line, start, rng) for _ in range(5)) / 5)
    name = f"{start.board.width}×{start.board.height}, {start.seats} seats, {batch} a call"
    print(f"  {name:28} {spread(rates, 0)}; {median(ratios):.0f} times ketting.chain")


def show_loop(name: str, slow: Callable[..., None], fast: Callable[..., None], games: int) -> None:
    start, rng = Game(), random.Random(1)
    lines = [random_line(start, rng) for _ in range(games)]
    ratios = []
    for _ in range(ROUNDS):
        times = [(seconds(slow, start, line), seconds(fast, start, line)) for line in lines]
        ratios.append(sum(game for game, _ in times) / sum(position for _, position in times))
    print(f"  {name:28} {spread(ratios)}")


def import_seconds() -> float:
    program = "import time, ketting_client.search; print(time.process_time())"
    return float(subprocess.check_output([sys.executable, "-c", program]))


def main() -> None:
    print("Random playouts from the empty board, a second:")
    for board, seats in BOARDS:
        show_playouts(Game(board, seats), 1000)
    show_playouts(Game(), 1)
    print("legal_moves, play and undo on 10×10, times as fast as with Game:")
    show_loop("along whole games", walk_game, walk_position, 4 * GAMES)
    show_loop("every move in each position", branch_game, branch_position, GAMES // 3)
    print(f"Starting Python and importing the kit: {import_seconds():.2f} s")


if __name__ == "__main__":
    main()
