"""The training loop: play some games, learn from recent ones, and again."""

import random
from typing import NamedTuple

import numpy as np

from ketting_client.ai.engine.alphabeta import AlphaBeta
from ketting_client.ai.engine.convert import set_up
from ketting_client.ai.engine.mcts import Mcts
from ketting_client.ai.engine.position import Position
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.native.records import Array, new, new_array
from ketting_client.ai.training.boards import random_start, walled_start
from ketting_client.ai.training.gradients import Gradient, Losses, Workspace, add_gradients
from ketting_client.ai.training.optimiser import Optimiser, randomise
from ketting_client.ai.training.selfplay import Sample, SelfPlay, play_game
from ketting_client.ai.training.stages import TrainingStage

_SEATS = {"duel": (2,), "crowd": (3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9, 9)}
_STARTS = 1000
_TABLE_ENTRIES = 1 << 12
_HEAD_START = 20  # the steps' worth of moves that are played before the first step
_WARM_UP = 50  # the steps that the rate takes to rise
_NOISE = 0.01
_LATE = 0.6  # how full the board is when the late game begins
_NO_LIMIT = 1 << 62


class TrainingReport(NamedTuple):
    games: int
    value_error: float
    policy_loss: float


class Trainer:
    """Improves `networks` in place. The same seed and calls give the same weights."""

    def __init__(self, stage: TrainingStage, seed: int, start: Networks | None = None) -> None:
        self.networks = new(Networks) if start is None else start
        self._stage, self._self_play = stage, new(SelfPlay)
        self._self_play.td_lambda = stage.td_lambda
        self._self_play.two_seats = stage.kind == "duel"
        self._rng = np.random.default_rng(seed)
        if start is None:
            randomise(self.networks, self._rng)
        self._optimiser = Optimiser(self.networks)
        self._gradient, self._work = new(Gradient), new(Workspace)
        self._samples = new_array(Sample, stage.buffer_size)
        self._search, self._alphabeta, self._mcts = new(Search), new(AlphaBeta), new(Mcts)
        self._search.deadline, self._search.max_nodes = _NO_LIMIT, stage.nodes or _NO_LIMIT
        self._search.breadth, self._search.temperature = stage.breadth, stage.temperature
        self._search.max_depth = 1 << 20 if stage.nodes else 1
        self._search.noise, self._search.random = _NOISE, seed
        self._search.passes = stage.passes
        self._alphabeta.table.size = _TABLE_ENTRIES
        self._starts = new_array(Position, _STARTS)
        boards, draw = random.Random(seed), walled_start if stage.walled else random_start
        for position in self._starts:
            set_up(position, draw(boards, boards.choice(_SEATS[stage.kind])))
        self._games = self._moves = self._steps = 0

    def step(self) -> None:
        stage, search = self._stage, self._search
        left = 1 - self._steps / stage.steps
        self._self_play.points_weight = stage.points_weight * left
        self._steps += 1
        while self._moves < (self._steps + _HEAD_START) * stage.moves:
            self._play()
        batch = self._recent(stage.batch)
        add_gradients(self._gradient, self.networks, self._samples, batch, search, self._work)
        self._optimiser.step(self._gradient, stage.rate * min(left, self._steps / _WARM_UP))

    def progress(self) -> TrainingReport:
        """Report the games so far, and the mean losses since the last call."""
        losses = self._work.losses
        progress = TrainingReport(
            self._games, (losses.value / losses.values) ** 0.5, losses.policy / losses.policies
        )
        self._work.losses = new(Losses)
        return progress

    def _play(self) -> None:
        search, self_play = self._search, self._self_play
        start, self_play.last_point = self._starts[self._rng.integers(_STARTS)], _NO_LIMIT
        draw = self._rng.random()
        if draw < self._stage.early_games:
            self_play.last_point = int(_LATE * start.max_points)
        elif draw > 1 - self._stage.late_games and self._moves:
            recent = (self._samples[index].position for index in self._recent(100))
            start = next((late for late in recent if late.points > _LATE * late.max_points), start)
        search.line[0].position = start
        self._moves += play_game(
            search,
            self._alphabeta,
            self._mcts,
            self.networks,
            self._samples,
            self._moves,
            self_play,
        )
        self._games += 1

    def _recent(self, count: int) -> Array:
        """Draw the places of samples, drawn from the later half of the stage so far."""
        buffer_size = self._stage.buffer_size
        span = min(self._moves // 2 + 1, buffer_size)
        places: Array = (self._moves - 1 - self._rng.integers(span, size=count)) % buffer_size
        return places
