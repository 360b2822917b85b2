"""The connections that want to hear when `list`, `league` or a group would show something else."""

import asyncio

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.session import Session

_AT_ONCE = 25  # each of them asks for its lists again
_PAUSE_SECONDS = 0.05


class ListWatchers:
    """Tells each watcher of a change once, so a page that doesn't ask again costs nothing more."""

    def __init__(self, broadcast: Broadcast, topic: Topic = Topic.ROOMS) -> None:
        self._current: dict[Session, set[str]] = {}  # with the keys that each waits for
        self._outdated: dict[Session, None] = {}  # as an ordered set
        self._changed = asyncio.Event()
        broadcast.listen(topic, self._outdate)

    def add(self, session: Session, *keys: str) -> None:
        if session.is_open and session not in self._outdated:
            self._current.setdefault(session, set()).update(keys)
            if self._forget not in session.on_close:
                session.on_close.append(self._forget)

    async def run(self) -> None:
        notice = Outgoing(to_msgpack(wire.ListChanged()))
        while await self._changed.wait():
            for session in list(self._outdated)[:_AT_ONCE]:
                del self._outdated[session]
                session.send_encoded(notice)
            if not self._outdated:
                self._changed.clear()
            await asyncio.sleep(_PAUSE_SECONDS)

    def _outdate(self, key: str) -> None:
        """Mark a key's watchers as due to be told. An empty key stands for all."""
        for session in [each for each, own in self._current.items() if not key or key in own]:
            del self._current[session]
            self._outdated[session] = None
            self._changed.set()

    def _forget(self, session: Session) -> None:
        self._current.pop(session, None)
        self._outdated.pop(session, None)
