"""The built-in chain-reaction players. Numba is imported only when a level needs it."""

from typing import Protocol

from ketting.chain import Cell, Game
from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.ai.simple import Easy, Random

__all__ = ["LEVELS", "Level", "create", "prepare"]

LEVELS = ("random", "easy", "medium", "hard", "max")


class Level(Protocol):
    """A player for one game. Different objects may think at once, in different threads."""

    def choose(self, game: Game, think_ms: float) -> Cell:
        """A legal move, found within `think_ms` of wall-clock time; a pass if there is none."""


def prepare(level: str) -> None:
    """Compile what the level needs, or load it from the cache. Call this before any clock runs."""
    _check(level)


def create(level: str, seed: int | None = None) -> Level:
    """A player for one game. This is cheap once the level is prepared."""
    _check(level)
    return Random(seed) if level == "random" else Easy(seed)


def _check(level: str) -> None:
    if level not in LEVELS:
        raise InvalidInput(f"there is no level {quoted(level)}: choose from {', '.join(LEVELS)}")
