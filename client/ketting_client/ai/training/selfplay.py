"""The engine plays itself, and each position is kept with what the networks should say of it."""

import math

import numpy as np

from ketting_client.ai.engine.cells import OWNER_SHIFT, OWNERS, POINTS
from ketting_client.ai.engine.crowd import Tree, judge, search_crowd
from ketting_client.ai.engine.duel import SCORE_UNIT, Duel, search_duel
from ketting_client.ai.engine.position import (
    FIRST,
    Position,
    copy,
    is_over,
    play,
    seat_after,
)
from ketting_client.ai.engine.search import Networks, Search, random_move, uniform
from ketting_client.ai.native.compiler import entry, inlined
from ketting_client.ai.native.machine import bit_count
from ketting_client.ai.native.records import Array, Record, field

# Random moves show the networks positions that good play would never reach.
_RANDOM_ROUNDS = 4
_SLIP_CHANCE = 0.04
# For greed: the log-odds that a point is worth, times the square root of the number of cells.
_POINT_WORTH = 1.5


class Lesson(Record):
    """What the value network's targets are made of."""

    hindsight: float = field(np.float64)  # the part that comes from the next position's target
    greed: float = field(np.float64)  # the part that goes by points, and not by the chance to win


class Sample(Record):
    best: int = field(np.int64)
    followed: bool = field(np.bool_)  # whether the game went on with the best move
    duel: bool = field(np.bool_)
    chances: Array = field(np.float32, OWNERS)  # by seat
    odds_by_points: Array = field(np.float64, OWNERS)
    position: Position = field(Position)


@entry
def play_game(
    search: Search,
    duel: Duel,
    tree: Tree,
    networks: Networks,
    samples: Array,
    first: int,
    lesson: Lesson,
) -> int:
    """Play out `search.line[0]` into a ring of samples, and return the number of moves."""
    position = search.line[0]
    seats = bit_count(position.alive)
    random_moves = int(uniform(search) * _RANDOM_ROUNDS * seats)
    moves = 0
    while not is_over(position):
        sample = samples[(first + moves) % len(samples)]
        copy(sample.position, position)
        if seats == 2:
            _think_in_duel(search, duel, networks, sample)
        else:
            _think_in_crowd(search, tree, networks, sample)
        sample.best, sample.duel = search.best, seats == 2
        sample.followed = moves >= random_moves and uniform(search) >= _SLIP_CHANCE
        play(
            position,
            search.best if sample.followed else random_move(search, position),
            search.scratch,
        )
        moves += 1
    for move in range(moves - 2, -1, -1):
        sample = samples[(first + move) % len(samples)]
        later = samples[(first + move + 1) % len(samples)]
        if sample.followed:
            for seat in range(OWNERS):
                sample.chances[seat] += lesson.hindsight * (
                    later.chances[seat] - sample.chances[seat]
                )
        _mix_in_points(sample, lesson.greed)
    return moves


@inlined
def _mix_in_points(sample: Sample, greed: float) -> None:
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
        sample.chances[seat] += greed * (odds[seat] / weight - sample.chances[seat])


@inlined
def _think_in_duel(search: Search, duel: Duel, networks: Networks, sample: Sample) -> None:
    search_duel(search, duel, networks)
    position, chance = sample.position, 1 / (1 + math.exp(-duel.score / SCORE_UNIT))
    for seat in range(OWNERS):
        sample.chances[seat] = 0
    sample.chances[position.mover] = chance
    sample.chances[seat_after(position, position.mover)] = 1 - chance


@inlined
def _think_in_crowd(search: Search, tree: Tree, networks: Networks, sample: Sample) -> None:
    search_crowd(search, tree, networks)
    copy(search.line[1], sample.position)
    play(search.line[1], search.best, search.scratch)
    judge(search, tree, networks)
    for seat in range(OWNERS):
        sample.chances[seat] = tree.chances[seat]
