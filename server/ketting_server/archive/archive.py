"""Rooms and their histories, read from the log for one request."""

import asyncio
from dataclasses import dataclass, field

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.archive.replaying import Observer, Replay
from ketting_server.rooms.digest import Digest
from ketting_server.rooms.views import HistoryPage
from ketting_server.store import ids, rooms
from ketting_server.store.damage import Damaged
from ketting_server.store.journal import Journal
from ketting_server.store.thread import DatabaseThread

_BOOKMARKS = 32
_HALLS = 8
_HALL_SECONDS = 60  # and no longer, as the news that a name has changed may be lost


@dataclass(frozen=True)
class _Reading:
    replay: Replay
    digest: Digest = field(default_factory=Digest)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Archive:
    def __init__(self, worker: DatabaseThread, journal: Journal) -> None:
        self._worker = worker
        self._journal = journal
        # Where a page ended, so that the next one need not start at the first record again.
        self._bookmarks: dict[tuple[str, int], Replay] = {}
        self._readings: dict[str, _Reading] = {}  # those under way, and those of `_halls`
        self._halls: dict[str, asyncio.TimerHandle] = {}

    async def replay(self, id_: str, observe: Observer | None = None) -> Replay:
        """Go through a room's log, to its end or until the observer has had enough."""
        replay = Replay(await self._find(id_))
        await self._read_and_mend(replay, observe)
        return replay

    async def digest(self, id_: str) -> tuple[Replay, Digest]:
        """Go through a room's log. A hall's reading is kept and carried on, since hundreds ask.

        Take what is needed before the next `await`: a thread may then be reading on.
        """
        stored = await self._find(id_)
        reading = self._readings.setdefault(id_, _Reading(Replay(stored)))
        async with reading.turn:
            replay = reading.replay
            if replay.damage:  # found by whoever had the turn before
                raise Damaged(str(replay.damage))
            if stored.last_seq > replay.stored.last_seq:
                replay.stored = stored
            try:
                if not replay.is_done:
                    await self._read_and_mend(replay, reading.digest.take)
            except BaseException as error:
                replay.damage = Damaged(str(error)) if isinstance(error, Damaged) else None
                self._drop(id_)
                raise
        if self._readings.get(id_) is reading and id_ not in self._halls:
            (self._keep if replay.room.is_hall else self._drop)(id_)
        return replay, reading.digest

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
        """Drop the bookmarks and readings, since their logs have been rewritten."""
        self._bookmarks.clear()
        for id_ in list(self._readings):
            self._drop(id_)

    def _keep(self, id_: str) -> None:
        self._halls[id_] = asyncio.get_running_loop().call_later(_HALL_SECONDS, self._drop, id_)
        if len(self._halls) > _HALLS:
            self._drop(next(iter(self._halls)))

    def _drop(self, id_: str) -> None:
        self._readings.pop(id_, None)
        if timer := self._halls.pop(id_, None):
            timer.cancel()

    async def _read_and_mend(self, replay: Replay, observe: Observer | None) -> None:
        await self._read(replay, observe)
        if replay.is_done and replay.stored.is_set_aside:  # and it has been mended since
            await self._journal.write(rooms.set_aside, replay.stored.number, False)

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
