"""Feature factorisation: a row of a table is trained as a sum of parts that similar rows share.

That way, common cases teach the rare ones.
"""

import numpy as np

from ketting_client.ai.engine.accumulator import SAFETIES
from ketting_client.ai.engine.patterns import CENTRES, LOOKS
from ketting_client.ai.native.records import Array


def parts_of(name: str, rows: int) -> Array:
    """List, for each row of a network's table, the parts that it is the sum of."""
    index = np.arange(rows)
    match name.rpartition(".")[2]:
        case "patterns":
            groups = _pattern_groups(index)
        case "roles" | "threats":
            groups = [[index], [index // 4 * (index > 0)], [index & 0b100011]]
        case "safety":
            groups = [[index], [index // SAFETIES], [index % SAFETIES]]
        case _:
            groups = [[index]]
    columns: list[Array] = []
    used = 0
    for group in groups:
        keys, numbers = np.unique(group, return_inverse=True)
        columns.extend(used + numbers.reshape(len(group), rows))
        used += len(keys)
    return np.stack(columns, axis=1).astype(np.int32)


def _pattern_groups(index: Array) -> list[list[Array]]:
    """Group the patterns into parts, which a pattern shares with its mirror image."""
    centre, first, between, second = np.unravel_index(index, (CENTRES, LOOKS, LOOKS, LOOKS))
    low, high = np.minimum(first, second), np.maximum(first, second)

    def key(*looks: Array) -> Array:
        return np.ravel_multi_index(looks, (LOOKS,) * len(looks))

    return [
        [key(centre, low, between, high)],
        [key(centre, low, between), key(centre, high, between)],
        [key(centre, low, high)],
        [key(low, between, high)],
        [key(centre, between)],
        [key(centre, low), key(centre, high)],
    ]
