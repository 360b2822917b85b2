"""Which function handles a request, and who may send it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from ketting.protocol import Reply
from ketting_server.sessions.call import Call
from ketting_server.sessions.session import Access

# A handler returns the reply, now or later, or None if it has seen to the reply itself.
Outcome = Reply | Awaitable[Reply | None] | None


class Route(NamedTuple):
    access: Access
    handle: Callable[[Call, Any], Outcome]


Routes = dict[type, Route]
