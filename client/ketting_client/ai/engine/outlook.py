"""Each seat's chance of winning a game of three or more, once the raids are played out."""

import numpy as np

from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.moves import take_best
from ketting_client.ai.engine.position import is_over
from ketting_client.ai.engine.raids import list_raids
from ketting_client.ai.engine.search import Networks, Search, look_at, step
from ketting_client.ai.engine.value import estimate
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.records import Array, Record, field

MAX_FIRED = 2


class Outlook(Record):
    chances: Array = field(np.float64, OWNERS)  # by seat


@compiled
def judge(search: Search, outlooks: Array, networks: Networks) -> Outlook:
    """Judge `line[1]`. Seats in turn fire their largest raid, unless they fare better without."""
    fired = 0
    for fired in range(MAX_FIRED + 1):
        ply = 1 + fired
        position, moves = search.line[ply].position, search.moves[ply]
        if is_over(position):
            set_winner(outlooks[fired].chances, position.mover)
            break
        view = look_at(search, networks, ply)
        estimate(view, networks.value, search.inputs, outlooks[fired].chances)
        list_raids(position, view.survey, moves)
        if fired == MAX_FIRED or moves.count == 0:
            break
        step(search, ply, take_best(moves)[0])
    chosen: Outlook = outlooks[fired]
    for earlier in range(fired - 1, -1, -1):
        raider = search.line[1 + earlier].position.mover
        if outlooks[earlier].chances[raider] > chosen.chances[raider]:
            chosen = outlooks[earlier]
    return chosen


@inlined
def set_winner(chances: Array, winner: int) -> None:
    for seat in range(OWNERS):
        chances[seat] = seat == winner
