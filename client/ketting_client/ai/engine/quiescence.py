"""Quiescence for MCTS: each seat's chance of winning, once the attacks are played out."""

import numpy as np

from ketting_client.ai.engine.attacks import list_attacks
from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.moves import take_best
from ketting_client.ai.engine.position import is_over
from ketting_client.ai.engine.search import Networks, Search, accumulator_at, step
from ketting_client.ai.engine.value import estimate
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.records import Array, Record, field

MAX_FIRED = 2


class Evaluation(Record):
    chances: Array = field(np.float64, OWNERS)  # by seat


@compiled
def evaluate_leaf(search: Search, evaluations: Array, networks: Networks) -> Evaluation:
    """Evaluate `line[1]`. Seats in turn fire their largest attack, unless they do better not to."""
    fired = 0
    for fired in range(MAX_FIRED + 1):
        ply = 1 + fired
        position, moves = search.line[ply].position, search.moves[ply]
        if is_over(position):
            set_winner(evaluations[fired].chances, position.mover)
            break
        accumulator = accumulator_at(search, networks, ply)
        estimate(accumulator, networks.value, search.inputs, evaluations[fired].chances)
        list_attacks(position, accumulator.chain_map, moves)
        if fired == MAX_FIRED or moves.count == 0:
            break
        step(search, ply, take_best(moves)[0])
    chosen: Evaluation = evaluations[fired]
    for earlier in range(fired - 1, -1, -1):
        attacker = search.line[1 + earlier].position.mover
        if evaluations[earlier].chances[attacker] > chosen.chances[attacker]:
            chosen = evaluations[earlier]
    return chosen


@inlined
def set_winner(chances: Array, winner: int) -> None:
    for seat in range(OWNERS):
        chances[seat] = seat == winner
