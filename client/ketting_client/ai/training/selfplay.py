"""The engine plays itself, and each position is kept with what the networks should say of it."""

import math

import numpy as np

from ketting_client.ai.engine.alphabeta import SCORE_UNIT, AlphaBeta, search_alphabeta
from ketting_client.ai.engine.cells import OWNER_SHIFT, OWNERS, POINTS
from ketting_client.ai.engine.mcts import Mcts, search_mcts
from ketting_client.ai.engine.position import FIRST, Position, copy, is_over, seat_after, take_turn
from ketting_client.ai.engine.search import Networks, Search, random_move, uniform
from ketting_client.ai.native.compiler import entry, inlined
from ketting_client.ai.native.intrinsics import bit_count
from ketting_client.ai.native.records import Array, Record, field

# Random moves show the networks positions that good play would never reach.
_RANDOM_ROUNDS = 4
_RANDOM_MOVE_CHANCE = 0.04
# The log-odds that a point is worth, times the square root of the number of cells.
_POINT_WORTH = 1.5


class SelfPlay(Record):
    """How a game is played, and what the value network's targets are made of."""

    two_seats: bool = field(np.bool_)  # which search plays
    last_point: int = field(np.int64)  # the game is broken off once the board holds this many
    td_lambda: float = field(np.float64)  # the part that comes from the next position's target
    points_weight: float = field(
        np.float64
    )  # the part that goes by points, and not by the chance to win


class Sample(Record):
    best: int = field(np.int64)
    followed: bool = field(np.bool_)  # whether the game went on with the best move
    two_seats: bool = field(np.bool_)
    chances: Array = field(np.float32, OWNERS)  # by seat
    odds_by_points: Array = field(np.float64, OWNERS)
    position: Position = field(Position)


@entry
def play_game(
    search: Search,
    alphabeta: AlphaBeta,
    mcts: Mcts,
    networks: Networks,
    samples: Array,
    first: int,
    self_play: SelfPlay,
) -> int:
    """Play out `search.line[0]` into a ring of samples, and return the number of moves."""
    position = search.line[0].position
    seats = bit_count(position.alive)
    random_moves = int(uniform(search) * _RANDOM_ROUNDS * seats) if position.points == 0 else 1
    moves = 0
    while not is_over(position) and position.points < self_play.last_point:
        sample = samples[(first + moves) % len(samples)]
        copy(sample.position, position)
        if self_play.two_seats:
            _think_with_alphabeta(search, alphabeta, networks, sample)
        else:
            _think_with_mcts(search, mcts, networks, sample)
        sample.best, sample.two_seats = search.best, self_play.two_seats
        sample.followed = moves >= random_moves and uniform(search) >= _RANDOM_MOVE_CHANCE
        cell = search.best if sample.followed else random_move(search, position)
        take_turn(position, cell, search.scratch)
        moves += 1
    for index in range(first + moves - 2, first - 1, -1):
        sample = samples[index % len(samples)]
        if sample.followed:
            _mix_in_later(sample, samples[(index + 1) % len(samples)], self_play.td_lambda)
        _mix_in_points(sample, self_play.points_weight)
    return moves


@inlined
def _mix_in_later(sample: Sample, later: Sample, td_lambda: float) -> None:
    for seat in range(OWNERS):
        sample.chances[seat] += td_lambda * (later.chances[seat] - sample.chances[seat])


@inlined
def _mix_in_points(sample: Sample, points_weight: float) -> None:
    position, odds = sample.position, sample.odds_by_points
    growth = _POINT_WORTH / math.sqrt(position.size)
    for seat in range(OWNERS):
        odds[seat] = 0
    for cell in range(FIRST, position.end):
        code = position.cells[cell]
        odds[code >> OWNER_SHIFT] += POINTS[code] * growth
    weight = 0.0
    for seat in range(OWNERS):
        odds[seat] = math.exp(odds[seat]) * (position.alive >> seat & 1)
        weight += odds[seat]
    for seat in range(OWNERS):
        sample.chances[seat] += points_weight * (odds[seat] / weight - sample.chances[seat])


@inlined
def _think_with_alphabeta(
    search: Search, alphabeta: AlphaBeta, networks: Networks, sample: Sample
) -> None:
    search_alphabeta(search, alphabeta, networks)
    position, chance = sample.position, 1 / (1 + math.exp(-alphabeta.score / SCORE_UNIT))
    for seat in range(OWNERS):
        sample.chances[seat] = 0
    sample.chances[position.mover] = chance
    sample.chances[seat_after(position, position.mover)] = 1 - chance


@inlined
def _think_with_mcts(search: Search, mcts: Mcts, networks: Networks, sample: Sample) -> None:
    search_mcts(search, mcts, networks)
    for seat in range(OWNERS):
        sample.chances[seat] = mcts.chances[seat]
