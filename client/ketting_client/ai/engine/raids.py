"""Raids: explosions that set off a rival's cell. A position without any is *quiet*."""

import numpy as np

from ketting_client.ai.engine.cells import CRITICAL, OWNER_BITS
from ketting_client.ai.engine.chains import IN_CHAIN, RAID, Survey
from ketting_client.ai.engine.moves import Moves, add_move, clear
from ketting_client.ai.engine.position import FIRST, Position, legal_mask
from ketting_client.ai.native.compiler import compiled, inlined, int64
from ketting_client.ai.native.machine import lowest_bit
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
def raid_mask(position: Position, survey: Survey, start: int) -> int:
    """The cells in a block that set off a rival's cell when they explode."""
    raid = IN_CHAIN | RAID
    mask: int = zero_mask(block(survey.roles, start) & raid ^ raid)
    return mask | _contested_mask(position, start)


@compiled
def is_quiet(position: Position, survey: Survey) -> bool:
    """Whether no seat has a raid."""
    contested = 0
    for start in range(FIRST, position.end, BLOCK):
        contested |= _contested_mask(position, start)
    return contested | survey.raids == 0


@compiled
def list_raids(position: Position, survey: Survey, moves: Moves) -> None:
    """List one way to fire each of the mover's raids, with the larger ones as better."""
    clear(moves)
    listed = 0
    for start in range(FIRST, position.end, BLOCK):
        fuses = raid_mask(position, survey, start) & legal_mask(position, start)
        while fuses:
            cell = start + lowest_bit(fuses)
            fuses &= fuses - 1
            chain = survey.chains[np.uint64(cell)]
            if chain:
                fuses &= ~zero_mask(block(survey.chains, start) ^ chain)
                if listed >> (chain & 63) & 1:
                    continue
                listed |= 1 << (chain & 63)
            add_move(moves, cell, int64(survey.roles[np.uint64(cell)]))
