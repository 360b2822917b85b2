"""Records: C structs with named fields, which compiled code hands around as one pointer."""

import mmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
R = TypeVar("R", bound="Record")

_CACHE_LINE = 64


class Record:
    """Describes a NumPy record. Subclasses list their fields with `field`; see `new`."""

    dtype: np.dtype[np.void]

    def __init_subclass__(cls) -> None:
        fields = {name: kind for name, kind in vars(cls).items() if isinstance(kind, np.dtype)}
        offsets, size, widest = [], 0, 1
        for kind in fields.values():
            # Large fields start on a cache line, so that no vector straddles two.
            alignment = _CACHE_LINE if kind.itemsize >= _CACHE_LINE else _natural_alignment(kind)
            offsets.append(_round_up(size, alignment))
            size, widest = offsets[-1] + kind.itemsize, max(widest, alignment)
        layout: Any = {"names": list(fields), "formats": list(fields.values()), "offsets": offsets}
        cls.dtype = np.dtype(layout | {"itemsize": _round_up(size, widest)})


def field(kind: type, *shape: int) -> Any:
    """A field that holds a number or a record, or an array of them if it has a shape."""
    return np.dtype((kind.dtype if issubclass(kind, Record) else kind, shape))


def new(kind: type[R]) -> R:
    """A record full of zeros. It takes up memory only where it is used."""
    record: R = new_array(kind, 1)[0]
    return record


def new_array(kind: type[Record], count: int) -> Array:
    memory = mmap.mmap(-1, count * kind.dtype.itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, np.dtype((np.record, kind.dtype)))


def _natural_alignment(kind: np.dtype[Any]) -> int:
    return min(8, kind.base.itemsize)


def _round_up(size: int, step: int) -> int:
    return -(-size // step) * step
