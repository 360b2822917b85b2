"""Your bot. It tries each move, and takes the one that leaves it the most safe points."""

import json
import math
import random
import time
from functools import cache

from ketting.chain import Board, Cell, Game


def choose(game: Game, time_ms: int) -> Cell:
    """Return the move (x, y) for `game.next`, within that time."""
    deadline = time.perf_counter() + 0.75 * time_ms / 1000
    moves = game.legal_moves()
    random.shuffle(moves)

    best, best_score = moves[0], -math.inf
    for move in moves:
        value = score(game.play(*move), game.next)
        if value > best_score:
            best, best_score = move, value
        if time.perf_counter() >= deadline:
            break
    return best


def score(game: Game, me: int) -> float:
    """Say how good a position is for a seat: the higher, the better."""
    if game.alive == (me,):
        return math.inf
    neighbours = neighbours_on(game.board)

    def missing(cell: Cell) -> int:
        """Count how many more points a cell needs to explode."""
        return len(neighbours[cell]) - game.points_at(*cell)

    def is_safe(cell: Cell) -> bool:
        """Tell whether a cell would explode before any rival's cell next to it."""
        rivals = (other for other in neighbours[cell] if game.owner_at(*other) not in (0, me))
        return all(missing(other) > missing(cell) for other in rivals)

    # Edges and corners explode sooner, so they are worth more.
    safe = filter(is_safe, game.cells_of(me))
    return sum(game.points_at(*cell) + 4 - len(neighbours[cell]) for cell in safe)


@cache
def neighbours_on(board: Board) -> dict[Cell, list[Cell]]:
    return {cell: board.neighbours(*cell) for cell in board.cells}


if __name__ == "__main__":  # Ketting only calls `choose`. This is for trying one turn by hand.
    state = json.loads(input())["state"]
    print(*choose(Game.from_state(state), state["time_ms"]))
