"""The recipe for the weights that ship."""

from typing import NamedTuple

from ketting_client.ai.engine.weights import Kind


class Stage(NamedTuple):
    """Its result depends only on these values, the seed and the weights that it starts from."""

    name: str
    start: str | None  # an earlier stage, or None for random weights
    kind: Kind
    steps: int
    rate: float  # falls to zero during the stage
    greed: float = 0  # likewise; see `Lesson`
    hindsight: float = 0.8  # the lambda of TD(lambda)
    depth: int = 1  # of the search that self-play uses


STAGES = (
    Stage("duel-1", None, "duel", steps=600, rate=0.003, greed=1, hindsight=0.6),
    Stage("duel-2", "duel-1", "duel", steps=4000, rate=0.003, hindsight=0.6),
    Stage("duel", "duel-2", "duel", steps=4000, rate=0.002),
    Stage("crowd-1", "duel", "crowd", steps=600, rate=0.003, greed=1),
    Stage("crowd", "crowd-1", "crowd", steps=3500, rate=0.002, greed=0.1),
)
