"""Rooms and their histories, read from the log for one request."""

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.archive.replaying import Observer, Replay
from ketting_server.rooms.views import HistoryPage
from ketting_server.store import ids, rooms
from ketting_server.store.damage import Damaged
from ketting_server.store.journal import Journal
from ketting_server.store.thread import DatabaseThread

_BOOKMARKS = 32


class Archive:
    def __init__(self, worker: DatabaseThread, journal: Journal) -> None:
        self._worker = worker
        self._journal = journal
        # Where a page ended, so that the next one need not start at the first record again.
        self._bookmarks: dict[tuple[str, int], Replay] = {}

    async def replay(self, id_: str, observe: Observer | None = None) -> Replay:
        """Go through a room's log, to its end or until the observer has had enough."""
        replay = Replay(await self._find(id_))
        await self._read(replay, observe)
        if replay.is_done and replay.stored.is_set_aside:  # and it has been mended since
            await self._journal.write(rooms.set_aside, replay.stored.number, False)
        return replay

    async def history(self, id_: str, after: int, states: bool, is_sealed: bool) -> wire.Events:
        stored, page = await self._find(id_), HistoryPage(after, states, is_sealed)
        replay = self._bookmarks.pop((id_, after), None) or Replay(stored)
        # Past the end, only the first record is needed: it names the game.
        replay.stored = (
            stored if after < stored.last_seq else stored._replace(last_seq=0, is_over=False)
        )
        await self._read(replay, page.take)
        if not replay.is_done:
            self._bookmarks[id_, replay.room.seq] = replay
            if len(self._bookmarks) > _BOOKMARKS:
                del self._bookmarks[next(iter(self._bookmarks))]
        return wire.Events(id_, page.events, not replay.is_done, replay.room.opened.game)

    def forget(self, *_: object) -> None:
        """Drop the bookmarks, since the logs that they are in have been rewritten."""
        self._bookmarks.clear()

    async def _find(self, id_: str) -> rooms.Stored:
        if ids.could_be_id(id_):
            for stored in await self._worker.read(rooms.load, [id_]):
                return stored
        raise no_room(id_)

    async def _read(self, replay: Replay, observe: Observer | None) -> None:
        try:
            while not (replay.is_done or await self._worker.read(replay.read_on, observe)):
                pass
        except Damaged:
            stored = await self._find(replay.stored.id)  # it may only have been pruned meanwhile
            if stored.is_over and not stored.is_set_aside:
                await self._journal.write(rooms.set_aside, stored.number, True)
            raise


def no_room(id_: str) -> Refused:
    return Refused(Code.NO_ROOM, Reason.UNKNOWN_ROOM(code=id_))
