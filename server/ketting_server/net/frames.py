"""The two cases of websocket framing that every move goes through.

websockets does everything else. Its general parser and writer would add a quarter to the cost
of a move; tests hold these shortcuts to the same results.
"""

from itertools import chain
from struct import Struct
from typing import Any

import msgspec
from websockets.utils import apply_mask

from ketting.protocol.codec import to_json, to_msgpack

# A first byte that says "a whole message", and a second that says "masked" and the size.
TEXT, BINARY = 0x81, 0x82
_MASKED = 0x80
_SHORT, _MEDIUM, _LONG = (Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))
_MAP = Struct("!BH").pack  # how msgpack begins a map


class Outgoing:
    """A message, framed at most once per encoding however many receive it."""

    __slots__ = ("_text", "binary", "packed")

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self.binary = _frame(BINARY, packed)
        self._text = b""

    @property
    def text(self) -> bytes:
        self._text = self._text or _frame(TEXT, to_json(msgspec.msgpack.decode(self.packed)))
        return self._text


class Template:
    """A long message that many get with a few fields of their own. The rest is encoded once."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._count = len(fields)
        self._packed = b"".join(map(to_msgpack, chain(*fields.items())))
        self._json = to_json(fields).removesuffix(b"}")

    def filled(self, own: dict[str, Any]) -> Outgoing:
        fields = map(to_msgpack, chain(*own.items()))
        message = Outgoing(b"".join((_MAP(0xDE, self._count + len(own)), self._packed, *fields)))
        message._text = _frame(TEXT, b",".join((self._json, to_json(own)[1:])))
        return message


def lone_message(data: bytes) -> bytes | None:
    """The payload, if a client's bytes are exactly one frame with a whole, short message."""
    size = len(data) - 6
    if 0 < size < 126 and data[1] == _MASKED + size and TEXT <= data[0] <= BINARY:
        mask = (data[2:6] * 32)[:size]
        return (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
    return None


def lone_longer_message(data: bytes) -> bytes | None:
    """As `lone_message`, for one whose size takes two more bytes."""
    size = len(data) - 8
    if 126 <= size < 2**16 and data[1:4] == _MEDIUM(0, _MASKED + 126, size)[1:]:
        return apply_mask(data[8:], data[4:8]) if TEXT <= data[0] <= BINARY else None
    return None


def received_bytes(payload: int) -> int:
    """The fewest bytes in which a client can have sent a frame with this much payload."""
    return payload + (6 if payload < 126 else 8 if payload < 2**16 else 14)


def _frame(kind: int, payload: bytes) -> bytes:
    if (size := len(payload)) < 126:
        return _SHORT(kind, size) + payload
    return (_MEDIUM(kind, 126, size) if size < 2**16 else _LONG(kind, 127, size)) + payload
