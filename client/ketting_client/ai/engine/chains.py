"""Chains: critical cells that touch, and so all explode when one of them does.

A chain's *blast* is all that explodes with it, which includes cells that it feeds from several
sides, and their chains. A chain map tells each cell what the blasts would do to it, since that
depends on much more of the board than a pattern can hold.
"""

import numpy as np

from ketting_client.ai.engine.cells import CRITICAL, OWNER_BITS, OWNER_SHIFT, WALL
from ketting_client.ai.engine.position import (
    FIRST,
    GRID,
    MAX_CELLS,
    Position,
    Scratch,
    owned_mask,
)
from ketting_client.ai.native.compiler import compiled, inlined, int64
from ketting_client.ai.native.intrinsics import bit_count, lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import (
    BLOCK,
    Vector,
    block,
    larger,
    set_block,
    smaller,
    where,
    zero_mask,
)

# A role or a threat has the size class of a blast in bits 2 to 4. Below that, a cell of the chain
# has the chain's kind, and any other cell 1 if it is hit, 2 if left critical, and 3 if it explodes.
_SIZE_LIMITS = (3, 4, 6, 9, 14, 22, 36)
_SIZE_CLASS = (4 * np.searchsorted(_SIZE_LIMITS, np.arange(MAX_CELLS + 1))).astype(np.uint8)
IN_CHAIN = 32
_QUIET, ATTACK, _CONTESTED = 0, 2, 3  # a chain with several owners is an attack for each of them
ROLES, THREATS = 64, 32

# A cell's load is its two lowest bits, plus what a blast adds. It explodes on reaching 4.
_FULL, _LOAD_BITS = 4, 0x0F
_SLOW, _INERT = 0x10, 0x20  # marks of a cell that is not critical, and of a wall


class ChainMap(Record):
    """Covers chains of three or more cells. Patterns can see the shorter ones."""

    attacks: int = field(np.int64)  # the chains whose blast explodes cells of several owners
    chains: Array = field(np.uint8, GRID)  # a number for each chain
    roles: Array = field(np.uint8, GRID)  # the cell's chain, or its owner's largest blast to hit it
    threats: Array = field(np.uint8, GRID)  # the largest blast of a rival to hit it


@inlined
def critical_mask(position: Position, start: int) -> int:
    mask: int = zero_mask(block(position.cells, start) & CRITICAL ^ CRITICAL)
    return mask


@inlined
def safe_cells(position: Position, chain_map: ChainMap, seat: int) -> int:
    """How many of a seat's cells no rival's blast would take."""
    count = 0
    for start in range(FIRST, position.end, BLOCK):
        spared = zero_mask(block(chain_map.threats, start))
        count += bit_count(spared & owned_mask(position, start, seat))
    return count


@inlined
def reuse_map(chain_map: ChainMap, position: Position, earlier: ChainMap, before: Position) -> bool:
    """Copy an earlier chain map. Tells if it still holds: no blast is touched, no chain is new."""
    outdated = 0
    for start in range(FIRST, position.end, BLOCK):
        chains, roles = block(earlier.chains, start), block(earlier.roles, start)
        threats = block(earlier.threats, start)
        set_block(chain_map.chains, start, chains)
        set_block(chain_map.roles, start, roles)
        set_block(chain_map.threats, start, threats)
        changed = ~zero_mask(block(position.cells, start) ^ block(before.cells, start))
        outdated |= changed & ~zero_mask(roles | threats)
        outdated |= _link_mask(position, start) & zero_mask(chains)
    chain_map.attacks = earlier.attacks
    return outdated == 0


@compiled
def map_chains(position: Position, chain_map: ChainMap, scratch: Scratch) -> None:
    chain_map.attacks = 0
    for margin in (FIRST - BLOCK, position.end + BLOCK - 1 & -BLOCK):
        set_block(scratch.loads, margin, block(position.cells, margin) | _INERT)
    for start in range(FIRST, position.end, BLOCK):
        nothing = block(position.cells, start) & 0
        set_block(chain_map.chains, start, nothing)
        set_block(chain_map.roles, start, nothing)
        set_block(chain_map.threats, start, nothing)
        set_block(scratch.loads, start, _loads(position, start))
    count = 0
    for start in range(FIRST, position.end, BLOCK):
        links = _link_mask(position, start) & zero_mask(block(chain_map.chains, start))
        while links:
            _trace(position, chain_map, start + lowest_bit(links), count % 255 + 1, scratch)
            links &= zero_mask(block(chain_map.chains, start))
            count += 1


@inlined
def _loads(position: Position, start: int) -> Vector:
    cells = block(position.cells, start)
    loads = where(critical_mask(position, start), CRITICAL, cells & CRITICAL | _SLOW)
    result: Vector = where(zero_mask(cells ^ WALL), _INERT, loads)
    return result


@inlined
def _link_mask(position: Position, start: int) -> int:
    """The critical cells that touch two others. Each chain of three or more has one."""
    once = twice = 0
    for step in (-position.stride, -1, 1, position.stride):
        neighbours = critical_mask(position, start + step)
        once, twice = once | neighbours, twice | once & neighbours
    return twice & critical_mask(position, start)


@inlined
def _trace(
    position: Position, chain_map: ChainMap, origin: int, chain: int, scratch: Scratch
) -> None:
    """Follow one blast, in which no cell explodes twice, and note what it does."""
    loads, queue = scratch.loads, scratch.queue
    queue[0], loads[np.uint64(origin)] = origin, _FULL
    length, owners = _spread(position, scratch, int64(0), int64(1), int64(0xFF))
    size = length
    for start in _span(position, origin, length):
        load = block(loads, start)
        members = critical_mask(position, start) & ~zero_mask(load ^ CRITICAL)
        set_block(chain_map.chains, start, where(members, chain, block(chain_map.chains, start)))
        fed = zero_mask(load & ~CRITICAL ^ (_SLOW | _FULL))
        while fed:
            queue[np.uint64(size)] = start + lowest_bit(fed)
            fed &= fed - 1
            size += 1
    size, victims = _spread(position, scratch, length, size, int64(_INERT | _LOAD_BITS))
    kind = _CONTESTED if bit_count(owners) > 1 else ATTACK if victims & ~owners & ~1 else _QUIET
    chain_map.attacks += kind != _QUIET

    size_class = _SIZE_CLASS[np.uint64(size)]
    for start in _span(position, origin, size):
        load, before = block(loads, start), _loads(position, start)
        set_block(loads, start, before)
        hit = ~zero_mask(load ^ before) & ~zero_mask(before ^ _INERT)
        taken = hit & ~zero_mask(block(position.cells, start) & OWNER_BITS)
        if kind != _CONTESTED:
            taken &= ~owned_mask(position, start, lowest_bit(owners))
        effect = larger(smaller(load & _LOAD_BITS, _FULL), 2) + (size_class - 1)
        threats, roles = block(chain_map.threats, start), block(chain_map.roles, start)
        set_block(chain_map.threats, start, where(taken, larger(effect, threats), threats))
        roles = where(hit & ~taken, larger(effect, roles), roles)
        members = zero_mask(block(chain_map.chains, start) ^ chain)
        set_block(chain_map.roles, start, where(members, IN_CHAIN | size_class | kind, roles))


@inlined
def _spread(
    position: Position, scratch: Scratch, done: int, waiting: int, bits: int
) -> tuple[int, int]:
    """Explode the queue's cells, and those whose load becomes full in these bits.

    Returns the queue's length, and a bit for each owner of a cell that exploded.
    """
    loads, queue, owners = scratch.loads, scratch.queue, 0
    while done < waiting:
        centre = queue[np.uint64(done)]
        done += 1
        owners |= 1 << (position.cells[centre] >> OWNER_SHIFT)
        for step in (-position.stride, -1, 1, position.stride):
            cell = np.uint16(centre + step)
            load = loads[cell] + 1
            loads[cell] = load
            queue[np.uint64(waiting)] = cell
            waiting += load & bits == _FULL
    return waiting, owners


@inlined
def _span(position: Position, origin: int, size: int) -> range:
    """The blocks that a blast of this size can hit."""
    reach = size * position.stride
    return range(max(FIRST, origin - reach & -BLOCK), min(position.end, origin + reach + 1), BLOCK)
