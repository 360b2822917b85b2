"""The networks' weights on disk: a NumPy archive with an array for each field."""

import io
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ketting.errors import InvalidInput
from ketting_client.ai.engine.search import Networks
from ketting_client.ai.native.records import Array, new
from ketting_client.atomic import write_atomically

_SHIPPED = Path(__file__).parents[1] / "weights"


@cache
def shipped(name: Literal["duel", "walled", "crowd"]) -> Networks:
    """The networks that come with Ketting. All searches share them, and none writes to them.

    `duel` is for two seats, `walled` for two on a board with walls, and `crowd` for more.
    """
    return load(_SHIPPED / f"{name}.npz")


def load(path: Path) -> Networks:
    networks = new(Networks)
    with path.open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file)
            for name, array in arrays(networks):
                np.copyto(array, archive[name].reshape(array.shape), casting="equiv")
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
            raise InvalidInput(f"{path} holds no weights for this version's networks") from None
    return networks


def save(networks: Networks, path: Path) -> None:
    named: dict[str, Any] = dict(arrays(networks))
    np.savez_compressed(archive := io.BytesIO(), **named)
    write_atomically(path, archive.getvalue())


def arrays(record: Any, prefix: str = "") -> Iterator[tuple[str, Array]]:
    """Each array of a record of networks, under a name such as `value.output`."""
    for name in record.dtype.names:
        if record[name].dtype.names:
            yield from arrays(record[name], f"{prefix}{name}.")
        else:
            yield prefix + name, record[name]
