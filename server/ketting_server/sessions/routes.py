"""Which function handles a request, and in which order."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from ketting.protocol import Reply
from ketting_server.sessions.call import Call

# A handler returns the reply, now or later, or None if it has seen to the reply itself.
Handled = Reply | Awaitable[Reply | None] | None


class Order(Enum):
    """Which of a connection's earlier requests a request waits for.

    Play passes what can't change its outcome. A list or history may then show its effect already.
    """

    PLAY = auto()  # for changes in its own room
    SEAT = auto()  # for those, and for others of its kind
    CHANGE = auto()  # for all
    READ = auto()  # for all; it changes no room, so `PLAY` and `SEAT` pass it


class Route(NamedTuple):
    handle: Callable[[Call, Any], Handled]
    order: Order = Order.CHANGE


Routes = dict[type, Route]
