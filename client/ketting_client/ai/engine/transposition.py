"""The transposition table: what the search found out about positions that it met before."""

import numpy as np

from ketting_client.ai.engine.position import FIRST, Position
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.intrinsics import word
from ketting_client.ai.native.records import Array, Record, field

MAX_ENTRIES = 1 << 18
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)


class Entry(Record):
    key: int = field(np.int64)
    # The position's score lies between these, as seen at this depth.
    low: int = field(np.int16)
    high: int = field(np.int16)
    depth: int = field(np.int16)
    move: int = field(np.int16)


class TranspositionTable(Record):
    size: int = field(np.int64)  # the entries in use: a power of two
    entries: Array = field(Entry, MAX_ENTRIES)


@compiled
def key_of(position: Position) -> int:
    key = position.stride << 32 | position.alive << 8 | position.idle << 5
    key |= position.mover << 1 | position.opening
    for start in range(FIRST, position.end, 8):
        key = (key ^ word(position.cells, start)) * _GOLDEN_RATIO
        key ^= key >> 29 & 0x7FFFFFFFF
    return key


@inlined
def entry_for(table: TranspositionTable, key: int, depth: int) -> Entry:
    """The entry for a key. Leaves get the odd ones, as they would push the others out."""
    entry: Entry = table.entries[key >> 20 & table.size - 2 | (depth == 0)]
    return entry
