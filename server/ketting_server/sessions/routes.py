"""Which function handles a request, and who may send it."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from ketting.protocol import Reply
from ketting_server.sessions.call import Call

# A handler returns the reply, now or later, or None if it has seen to the reply itself.
Outcome = Reply | Awaitable[Reply | None] | None


class Access(Enum):
    ANYONE = auto()
    VISITOR = auto()
    PLAYER = auto()
    OPERATOR = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and runs for every move


class Route(NamedTuple):
    access: Access
    handle: Callable[[Call, Any], Outcome]


Routes = dict[type, Route]
