"""The networks' weights on disk: a NumPy archive with an array for each field."""

import io
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ketting.chain import Game
from ketting.errors import InvalidInput
from ketting_client.ai.engine.search import Networks
from ketting_client.ai.native.records import Array, new
from ketting_client.atomic import write_atomically

_SHIPPED = Path(__file__).parents[1] / "weights"

Name = Literal["duel", "walled", "crowd"]


def name_for(game: Game) -> Name:
    if len(game.alive) > 2:
        return "crowd"
    return "walled" if game.board.walls else "duel"


@cache
def shipped(name: Name) -> Networks:
    """The networks that come with Ketting. All searches share them, and none writes to them."""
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
