"""Attacks: explosions that set off a rival's cell. A position without any is *quiet*."""

import numpy as np

from ketting_client.ai.engine.cells import CRITICAL, OWNER_BITS
from ketting_client.ai.engine.chains import ATTACK, IN_CHAIN, ChainMap
from ketting_client.ai.engine.moves import Moves, add_move, clear
from ketting_client.ai.engine.position import FIRST, Position, legal_mask
from ketting_client.ai.native.compiler import compiled, inlined, int64
from ketting_client.ai.native.intrinsics import lowest_bit
from ketting_client.ai.native.vectors import BLOCK, block, zero_mask


@inlined
def _contested_mask(position: Position, start: int) -> int:
    """The critical cells in a block that touch a critical cell of another owner."""
    here, mask = block(position.cells, start), 0
    for step in (-position.stride, -1, 1, position.stride):
        there = block(position.cells, start + step)
        both_critical = zero_mask(here & there & CRITICAL ^ CRITICAL)
        mask |= both_critical & ~zero_mask((here ^ there) & OWNER_BITS)
    return mask


@inlined
def attack_mask(position: Position, chain_map: ChainMap, start: int) -> int:
    """The cells in a block that set off a rival's cell when they explode."""
    attack = IN_CHAIN | ATTACK
    mask: int = zero_mask(block(chain_map.roles, start) & attack ^ attack)
    return mask | _contested_mask(position, start)


@compiled
def is_quiet(position: Position, chain_map: ChainMap) -> bool:
    """Whether no seat has an attack."""
    contested = 0
    for start in range(FIRST, position.end, BLOCK):
        contested |= _contested_mask(position, start)
    return contested | chain_map.attacks == 0


@compiled
def list_attacks(position: Position, chain_map: ChainMap, moves: Moves) -> None:
    """List one way to fire each of the mover's attacks, with the larger ones as better."""
    clear(moves)
    listed = 0
    for start in range(FIRST, position.end, BLOCK):
        triggers = attack_mask(position, chain_map, start) & legal_mask(position, start)
        while triggers:
            cell = start + lowest_bit(triggers)
            triggers &= triggers - 1
            chain = chain_map.chains[np.uint64(cell)]
            if chain:
                triggers &= ~zero_mask(block(chain_map.chains, start) ^ chain)
                if listed >> (chain & 63) & 1:
                    continue
                listed |= 1 << (chain & 63)
            add_move(moves, cell, int64(chain_map.roles[np.uint64(cell)]))
