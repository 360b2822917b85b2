"""A built-in level, which thinks in a thread."""

import time
from typing import Any

from ketting.chain import Cell, Game
from ketting.games import CHAIN
from ketting.puzzles import Puzzle
from ketting_client import ai, solvers
from ketting_client.games import game_named
from ketting_client.players.budget import Budget
from ketting_client.players.player import BotPlayer
from ketting_client.players.usage import Usage
from ketting_client.waiting import in_thread

_USUAL_MOVE_MS = 1_000
# A solver stops at the solution, so only a puzzle beyond its reach takes this long.
_USUAL_PUZZLE_MS = 10_000

_prepared: set[tuple[str, str]] = set()


class BuiltIn(BotPlayer):
    """A built-in level for one `game`, so that no puzzle waits for the chain engine to compile."""

    def __init__(self, level: str, game: str, seed: int | None = None) -> None:
        super().__init__()
        self.games = (game,)
        self._level, self._seed = level, seed

    async def _start(self) -> None:
        await prepare(self._level, *self.games)
        if CHAIN.name in self.games:
            self._engine = ai.create(self._level, self._seed)

    def _abandon(self) -> None:
        """Let the search run out on its own engine, as it can't be interrupted."""

    def _usage(self) -> Usage:
        """Report this process's time: a level never sleeps, and a referee does little meanwhile."""
        cpu_ms = 1000 * time.process_time()
        return Usage(cpu_ms, runnable=True, waited_ms=1000 * time.perf_counter() - cpu_ms)

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        engine, think_ms = self._engine, _think_ms(budget.paced(), _USUAL_MOVE_MS)
        return await in_thread(lambda: engine.choose(game, think_ms))

    async def _solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        think_ms = _think_ms(budget, _USUAL_PUZZLE_MS)
        return await in_thread(lambda: solvers.solve(puzzle, self._level, think_ms, self._seed))


async def prepare(level: str, game: str) -> None:
    """Compile and import what the level needs for a game, while the loop goes on."""
    if (level, game) not in _prepared:
        get_ready = solvers.prepare if game_named(game).type.is_race else ai.prepare
        await in_thread(lambda: get_ready(level))
        _prepared.add((level, game))


def _think_ms(budget: Budget, usual_ms: float) -> float:
    return budget.think_ms if budget.wish_ms else min(budget.think_ms, usual_ms)
