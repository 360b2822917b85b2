"""Looking in the database for news that is due, which wakes no room."""

from collections.abc import Mapping

from ketting_server.live.room import LiveRoom
from ketting_server.live.uptime import Uptime
from ketting_server.periodic import Periodic
from ketting_server.push import queries, transactions
from ketting_server.push.live.sender import Sender
from ketting_server.store.store import Store

_ROOMS_AT_ONCE = 20  # moves share the commit


class Announcer:
    """Marks news as told before it is sent, so a crash can lose a push but never repeat one."""

    def __init__(
        self, store: Store, rooms: Mapping[str, LiveRoom], uptime: Uptime, sender: Sender
    ) -> None:
        self._store, self._rooms, self._uptime, self._sender = store, rooms, uptime, sender
        self.looking = Periodic(1, self._announce)

    async def _announce(self) -> None:
        journal, now = self._store.journal, self._uptime.now_ms
        due = await self._store.reader.read(queries.due_waits, journal.node, now, _ROOMS_AT_ONCE)
        if not due:
            return
        waits = {wait: self._present_in(wait.room) for wait in due}
        for news, browser in await journal.write(transactions.take_news, waits, now):
            self._sender.send(news, browser)
        if len(due) == _ROOMS_AT_ONCE:
            self.looking.run_soon()

    def _present_in(self, room: str) -> tuple[str, ...]:
        return tuple(live.room.online) if (live := self._rooms.get(room)) else ()
