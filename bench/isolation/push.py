"""The abusers of Web Push. They play no games, so nothing is ever sent."""

import itertools
import socket
from collections.abc import Callable
from functools import cache

from bench.isolation.gang import Abuser, Frames, Gang, again
from tests.support.push import BROWSER_KEYS
from tests.support.raw import request


@cache
def _port() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


def service() -> str:
    """The origin for `--push-service`. An abuser's process inherits it."""
    return f"http://127.0.0.1:{_port().getsockname()[1]}"


async def _keys(gang: Gang) -> Callable[[int], Frames]:
    return again(("get_push_key", {}))


async def _subscriptions(gang: Gang) -> Callable[[int], Frames]:
    def frames(member: int) -> Frames:
        fields = {"token": gang.members[member].token, **BROWSER_KEYS}
        for number in itertools.count():
            endpoint = f"{service()}/{member}/{number}/".ljust(2000, "x")
            yield request("subscribe_push", id=1, endpoint=endpoint, **fields)

    return frames


async def _cancellations(gang: Gang) -> Callable[[int], Frames]:
    return again(("unsubscribe_push", {"endpoint": f"{service()}/".ljust(2000, "x")}))


ABUSERS: dict[str, Abuser] = {
    "get_push_key": _keys,
    "subscribe_push": _subscriptions,
    "unsubscribe_push": _cancellations,
}
