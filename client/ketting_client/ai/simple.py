"""The two levels that don't search, in plain Python."""

import random
import time

from ketting.chain import PASS, Cell, Game

# How often `easy` looks for a capture. Otherwise it only notices a move that wins.
_ATTENTION = 0.6


class Random:
    """Places anywhere that it may."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(seed)

    def choose(self, game: Game, think_ms: float) -> Cell:
        return self._rng.choice(game.legal_moves() or [PASS])


class Easy:
    """Grabs what it can, when it notices, and never thinks about the reply."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(seed)

    def choose(self, game: Game, think_ms: float) -> Cell:
        # Half the time is kept back, since one more cascade may take a while.
        deadline = time.perf_counter() + think_ms / 2000
        moves = game.legal_moves() or [PASS]
        self._rng.shuffle(moves)
        attentive = self._rng.random() < _ATTENTION
        best, most = moves[0], 0
        before = _rival_cells(game, game.next)
        for move in moves:
            if game.points_at(*move) + 1 != game.board.capacity(*move):
                continue
            if time.perf_counter() > deadline:
                break
            after = game.play(*move)
            if after.alive == (game.next,):
                return move
            captured = before - _rival_cells(after, game.next)
            if attentive and captured > most:
                best, most = move, captured
        return best


def _rival_cells(game: Game, seat: int) -> int:
    owners = "".join(game.owners)
    return sum(owners.count(str(rival)) for rival in game.alive if rival != seat)
