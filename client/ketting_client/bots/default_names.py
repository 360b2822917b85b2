"""Default names: `max bot`, `max bot 2` and so on, each held by one process at a time.

A reservation is a locked file in the config folder. The lock goes when its process does,
however that ends. Two marker files beside it remember whether the name is ours on the server, and
whether it was left with a seat.
"""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ketting.protocol.names import MAX_NAME
from ketting_client.address import Address
from ketting_client.atomic import locked
from ketting_client.credentials import bots_folder

_HIGHEST_NUMBER = 9999
# On a busy server, counting on past the names of others would take too many tries.
_TRIES_IN_ORDER = 3


class ReservedName:
    def __init__(self, name: str, path: Path, file: BinaryIO) -> None:
        self.name = name
        self._ours, self._seated = path.with_suffix(".ours"), path.with_suffix(".seated")
        self._file = file

    def claim(self) -> None:
        self._ours.touch()

    def note_seats(self, any_seats: bool) -> None:
        if any_seats:
            self._seated.touch()
        else:
            self._seated.unlink(missing_ok=True)

    def disown(self) -> None:
        self._ours.unlink(missing_ok=True)
        self.note_seats(False)

    def close(self) -> None:
        self._file.close()


def free_names(server: Address, stem: str) -> Iterator[ReservedName]:
    """Yield names to try, each locked: those left with a seat, our others, then new ones."""
    base = base_name(stem)
    folder = bots_folder(server, base)
    folder.mkdir(parents=True, exist_ok=True)
    seated, ours = (_numbers(folder, suffix) for suffix in ("seated", "ours"))
    tried: set[int] = set()

    def lock(numbers: Iterator[int]) -> Iterator[ReservedName]:
        for number in numbers:
            path = folder / f"{number}.lock"
            if number not in tried and (file := locked(path)):
                tried.add(number)
                yield ReservedName(base if number == 1 else f"{base} {number}", path, file)

    yield from lock(itertools.chain(seated, ours))
    yield from itertools.islice(lock(itertools.count(1)), _TRIES_IN_ORDER)
    yield from lock(iter(random.sample(range(10, _HIGHEST_NUMBER + 1), 10)))


def base_name(stem: str) -> str:
    """Make a name with `bot` in it, so that `max` never takes that of a person called Max.

    >>> base_name("max"), base_name("mybot")
    ('max bot', 'mybot')
    """
    room = MAX_NAME - len(f" bot {_HIGHEST_NUMBER}")
    stem = "".join(filter(str.isprintable, stem))[:room].strip()
    return stem if "bot" in stem.lower() else f"{stem} bot".strip()


def _numbers(folder: Path, suffix: str) -> list[int]:
    return sorted(int(path.stem) for path in folder.glob(f"*.{suffix}") if path.stem.isdecimal())
