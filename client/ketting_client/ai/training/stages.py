"""The recipe for the weights that ship."""

from functools import partial
from typing import Literal, NamedTuple


class TrainingStage(NamedTuple):
    """A stage of training. These values, the seed and the first weights fix its result."""

    name: str
    start: str | None  # an earlier stage, or None for random weights
    kind: Literal["duel", "crowd"]  # the search that plays
    steps: int
    rate: float  # falls to zero during the stage
    points_weight: float = 0  # also falls to zero; see `SelfPlay`
    td_lambda: float = 0.5
    batch: int = 2048
    buffer_size: int = 50_000  # the most recent positions, which batches are drawn from
    # Self-play:
    walled: bool = False  # only on boards with walls
    moves: int = 1024  # for each step
    nodes: int = 0  # searched for each move; 0 for one ply
    breadth: int = 16  # see `Search`
    temperature: float = 0.5
    passes: bool = False
    early_games: float = 0  # the share of games that are broken off where the late game begins
    late_games: float = 0.2  # and of those that start late in a recent game


_FROM_RANDOM = partial(
    TrainingStage,
    start=None,
    steps=300,
    rate=0.01,
    points_weight=1,
    moves=512,
    breadth=8,
    temperature=1,
)
_SECOND = partial(TrainingStage, points_weight=0.2, td_lambda=0.7)
_WALLED = partial(TrainingStage, kind="duel", steps=4000, walled=True, nodes=250, breadth=30)

STAGES = (
    _FROM_RANDOM("duel-1", kind="duel"),
    _SECOND("duel-2", "duel-1", "duel", steps=3000, rate=0.006, moves=512),
    TrainingStage("duel-3", "duel-2", "duel", steps=8000, rate=0.003, breadth=24, early_games=0.3),
    TrainingStage("duel", "duel-3", "duel", steps=6000, rate=0.0015, nodes=250, breadth=30),
    _WALLED("walled-1", "duel", rate=0.002),
    _WALLED("walled-2", "walled-1", rate=0.0015, early_games=0.3),
    _WALLED(
        "walled",
        "walled-2",
        rate=0.0012,
        buffer_size=150_000,
        nodes=400,
        passes=True,
        early_games=0.2,
    ),
    _FROM_RANDOM("crowd-1", kind="crowd"),
    _SECOND("crowd-2", "crowd-1", "crowd", steps=2500, rate=0.008),
    TrainingStage("crowd", "crowd-2", "crowd", steps=6000, rate=0.003),
)
