"""Keeping blocked players from a connection, wherever their messages were encoded."""

from collections.abc import Callable, Collection

import msgspec

from ketting.protocol.codec import to_msgpack
from ketting_server.net.frames import Outgoing

# A message's type comes first, after the one byte that counts its fields.
_FROM_A_PLAYER = tuple(
    to_msgpack({"type": type_})[1:]
    for type_ in ("said", "said_after", "rematch_offered", "rematch_withdrawn", "challenged")
)


def send_screened(
    send: Callable[[Outgoing], None], blocked: Collection[str], message: Outgoing
) -> None:
    """Drop a blocked player's notice. Their `said` only loses its text, so `seq` still adds up."""
    if (
        not message.packed.startswith(_FROM_A_PLAYER, 1)
        or (fields := msgspec.msgpack.decode(message.packed))["name"] not in blocked
        or fields.get("lesson")
    ):
        send(message)
    elif "seq" in fields:
        send(Outgoing(to_msgpack(fields | {"text": ""})))
