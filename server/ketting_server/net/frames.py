"""A message on its way out, framed at most once per encoding however many receive it."""

import msgspec
from websockets.protocol import State
from websockets.server import ServerProtocol

from ketting.protocol.codec import to_json

# A server's frames are not masked, so the same bytes suit every connection.
_framer = ServerProtocol(state=State.OPEN)


class Outgoing:
    __slots__ = ("_binary", "_text", "packed")

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self._binary = self._text = b""

    def frame(self, text: bool) -> bytes:
        if text:
            if not self._text:
                _framer.send_text(to_json(msgspec.msgpack.decode(self.packed)))
                [self._text] = _framer.data_to_send()
            return self._text
        if not self._binary:
            _framer.send_binary(self.packed)
            [self._binary] = _framer.data_to_send()
        return self._binary
