"""The policy network: which moves a search is likely to find best, and so should try first."""

import numpy as np

from ketting_client.ai.engine.chains import (
    Moves,
    add_move,
    contested_mask,
    critical_mask,
    mark_chain,
)
from ketting_client.ai.engine.patterns import PATTERNS, patterns, relu, summed
from ketting_client.ai.engine.position import (
    FIRST,
    GRID,
    MAX_CELLS,
    Position,
    Scratch,
    is_critical,
    legal_mask,
)
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.machine import lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK, LANES, Vector, floats, row, total

PHASES = 12

# Patterns can't see a whole chain, so each critical cell has a *role* as well: the size class
# of its chain, whether that is contested, and whether the cell is the chain's first.
_FIRST_OF_CHAIN, _CONTESTED = 16, 32
ROLES = 64
_SIZE_LIMITS = (0, 1, 2, 3, 4, 6, 9, 13, 20, 32)
_SIZE_CLASS = np.searchsorted(_SIZE_LIMITS, np.arange(MAX_CELLS + 1)).astype(np.uint8)


class PolicyNetwork(Record):
    patterns: Array = field(np.int16, PATTERNS, LANES)
    roles: Array = field(np.int16, ROLES, LANES)
    output: Array = field(np.float32, PHASES, LANES)


class Roles(Record):
    of: Array = field(np.uint8, GRID)  # only valid for the mover's critical cells


@compiled
def rank_moves(
    position: Position, network: PolicyNetwork, moves: Moves, roles: Roles, scratch: Scratch
) -> None:
    """List all legal moves. A priority is a log-probability times `UNIT`, plus a constant."""
    _assign_roles(position, roles, scratch)
    output = row(network.output, phase(position))
    moves.count = 0
    for start in range(FIRST, position.end, BLOCK):
        legal = legal_mask(position, start)
        while legal:
            cell = start + lowest_bit(legal)
            legal &= legal - 1
            add_move(
                moves, cell, int(total(move_features(position, network, roles, cell) * output))
            )


@inlined
def phase(position: Position) -> int:
    return PHASES * position.points // (position.room + 1)


@inlined
def role(position: Position, roles: Roles, cell: int) -> int:
    index = np.uint64(cell)
    result: int = roles.of[index] * is_critical(position.cells[index])
    return result


@inlined
def move_features(position: Position, network: PolicyNetwork, roles: Roles, cell: int) -> Vector:
    seen = summed(network.patterns, patterns(position, cell, position.mover))
    features: Vector = floats(relu(seen + row(network.roles, role(position, roles, cell))))
    return features


@compiled
def _assign_roles(position: Position, roles: Roles, scratch: Scratch) -> None:
    scratch.stamp += 1
    for kind in (_CONTESTED, 0):
        for start in range(FIRST, position.end, BLOCK):
            fuses = contested_mask(position, start) if kind else critical_mask(position, start)
            fuses &= legal_mask(position, start)
            while fuses:
                cell = start + lowest_bit(fuses)
                fuses &= fuses - 1
                if scratch.marks[cell] != scratch.stamp:
                    size = mark_chain(position, cell, scratch)
                    for index in range(size):
                        roles.of[scratch.queue[index]] = kind | _SIZE_CLASS[size]
                    roles.of[cell] |= _FIRST_OF_CHAIN
