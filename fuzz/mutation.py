"""Changes to a document's values. The parsers are in C, so coverage can't teach their grammar."""

import copy
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

import msgpack

_ODD_VALUES: list[Any] = [
    *(None, True, False, [], {}, [[]], 0.5, 1e308, -0.0, float("nan")),
    *(0, 1, 2, 3, -1, 9, 10, 32, 33, 64, 65, 2**31, 2**53 - 1, -(2**53) + 1, 2**63),
    *("", " ", "A", "X", "ß", "İ", "\n", "\x00", "\u202e", "\ud800", "A" * 500, "timeout"),
]


def changed(data: bytes, rng: Random) -> bytes | None:
    """A JSON or msgpack document with one value changed; None if it is neither."""
    codecs: list[tuple[Callable[[bytes], Any], Callable[[Any], bytes]]] = [
        (json.loads, lambda document: json.dumps(document).encode()),
        (msgpack.unpackb, msgpack.packb),
    ]
    for decode, encode in codecs:
        with suppress(ValueError, TypeError, OverflowError, RecursionError):
            if places := list(_places(document := decode(data))):
                _change(places, rng)
                return encode(document)
    return None


def _change(places: list[tuple[Any, Any]], rng: Random) -> None:
    (parent, key), (other, other_key) = rng.choice(places), rng.choice(places)
    match rng.randrange(5):
        case 0:
            del parent[key]
        case 1:
            parent[key] = copy.deepcopy(other[other_key])
        case 2 if isinstance(parent, list):
            parent += [parent[key]] * rng.choice([1, 2, 40])
        case _:
            parent[key] = rng.choice(_ODD_VALUES)


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            yield value, key
            yield from _places(value[key])
