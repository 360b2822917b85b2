"""The training loop: play some games, learn from recent ones, and again."""

import random
from typing import NamedTuple

import numpy as np

from ketting_client.ai.engine.convert import set_up
from ketting_client.ai.engine.crowd import Tree
from ketting_client.ai.engine.duel import Duel
from ketting_client.ai.engine.position import Position
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.native.records import new, new_array
from ketting_client.ai.training.boards import random_start
from ketting_client.ai.training.gradients import Gradient, Workings, add_gradients
from ketting_client.ai.training.optimiser import Optimiser
from ketting_client.ai.training.selfplay import Lesson, Sample, play_game
from ketting_client.ai.training.stages import Stage

_SEATS = {"duel": (2,), "crowd": (3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9, 9)}
_STARTS = 1000
_MOVES_PER_STEP = 1024
_BATCH = 2048
_MEMORY = 50_000  # the most recent positions, which batches are drawn from
_TABLE_ENTRIES = 1 << 12
_BREADTH = 8
_WHIM = 1.2
_BLUR = 0.01
_NO_LIMIT = 1 << 62


class Progress(NamedTuple):
    games: int
    value_error: float
    policy_loss: float


class Trainer:
    """Improves `networks` in place. The same seed and calls give the same weights."""

    def __init__(self, stage: Stage, seed: int, start: Networks | None = None) -> None:
        self.networks = new(Networks) if start is None else start
        self._stage, self._lesson = stage, new(Lesson)
        self._lesson.hindsight = stage.hindsight
        self._rng = np.random.default_rng(seed)
        self._optimiser = Optimiser(self.networks, self._rng if start is None else None)
        self._gradient, self._work = new(Gradient), new(Workings)
        self._samples = new_array(Sample, _MEMORY)
        self._search, self._duel, self._tree = new(Search), new(Duel), new(Tree)
        self._search.deadline = self._search.max_nodes = _NO_LIMIT
        self._search.breadth, self._search.whim = _BREADTH, _WHIM
        self._search.max_depth = stage.depth
        self._search.blur, self._search.random = _BLUR, seed
        self._duel.table.size = _TABLE_ENTRIES
        self._starts = new_array(Position, _STARTS)
        boards = random.Random(seed)
        for position in self._starts:
            set_up(position, random_start(boards, boards.choice(_SEATS[stage.kind])))
        self._games = self._moves = self._steps = self._learned = 0

    def step(self) -> None:
        search, lesson = self._search, self._lesson
        left = 1 - self._steps / self._stage.steps
        lesson.greed = self._stage.greed * left
        self._steps += 1
        while self._moves < self._steps * _MOVES_PER_STEP:
            search.line[0] = self._starts[self._rng.integers(_STARTS)]
            self._moves += play_game(
                search, self._duel, self._tree, self.networks, self._samples, self._moves, lesson
            )
            self._games += 1
        batch = self._rng.integers(min(self._moves, _MEMORY), size=_BATCH)
        add_gradients(self._gradient, self.networks, self._samples, batch, search, self._work)
        self._optimiser.step(self._gradient, self._stage.rate * left)
        self._learned += _BATCH

    def progress(self) -> Progress:
        """The games so far, and the mean losses since the last call."""
        work, learned = self._work, self._learned
        self._work, self._learned = new(Workings), 0
        return Progress(
            self._games, (work.value_error / work.quiet_samples) ** 0.5, work.policy_loss / learned
        )
