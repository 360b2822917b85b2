"""The built-in chain-reaction players, and analysis. Numba is imported only when needed."""

from collections.abc import Callable
from typing import Protocol

from ketting.chain import Cell, Game
from ketting.errors import InvalidInput, KettingError
from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol.names import HOUSE_LEVELS
from ketting.text import quoted
from ketting_client.ai.analysis.rated_moves import Analysis
from ketting_client.ai.simple import Easy, Random

__all__ = ["LEVELS", "Analysis", "Level", "analyse", "create", "prepare"]

LEVELS = HOUSE_LEVELS


class Level(Protocol):
    """A player for one game. Different objects may think at once, in different threads."""

    def choose(self, game: Game, think_ms: float) -> Cell:
        """Choose a cell to place on or a pass, within `think_ms` of wall-clock time."""


_SIMPLE: dict[str, Callable[[int | None], Level]] = {"random": Random, "easy": Easy}


def prepare(level: str) -> None:
    """Compile what the level needs, or load it from the cache. Call this before any clock runs."""
    _check(level)
    if level not in _SIMPLE:
        from ketting_client.ai import searching

        searching.warm_up()


def create(level: str, seed: int | None = None) -> Level:
    """Make a player for one game. This is cheap once the level is prepared."""
    _check(level)
    if level in _SIMPLE:
        return _SIMPLE[level](seed)
    from ketting_client.ai import searching

    return searching.Searcher(searching.STRENGTHS[level], seed)


def analyse(game: Game, think_ms: float = 1000) -> Analysis:
    """Find each seat's chances, the best moves and any forced win, in about `think_ms`.

    The first call takes longer, as it loads or compiles the engine.
    """
    _check("max")
    from ketting_client.ai.analysis import position_analysis
    from ketting_client.ai.analysis.effort import Effort

    return position_analysis.analyse(game, Effort(think_ms, timed=True))


def _check(level: str) -> None:
    if level not in LEVELS:
        raise InvalidInput(f"there is no level {quoted(level)}: choose from {', '.join(LEVELS)}")
    if level not in playable_levels():
        raise KettingError(NO_ENGINE)
