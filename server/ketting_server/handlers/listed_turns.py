"""Whose turn it is in each room of a list, and when that runs out."""

from collections.abc import Mapping, Sequence

from ketting.protocol import RoomSummary
from ketting_server.live.room import LiveRoom
from ketting_server.live.uptime import Uptime
from ketting_server.store import clocks
from ketting_server.store.store import Store


class ListedTurns:
    def __init__(self, store: Store, live_rooms: Mapping[str, LiveRoom], uptime: Uptime) -> None:
        self._store = store
        self._rooms = live_rooms
        self._uptime = uptime

    async def fill_in(self, rooms: Sequence[RoomSummary]) -> None:
        """Set `mover` and `deadline`. Only its own node knows them of a room with a short clock."""
        unfinished = [each for each in rooms if not each.result]
        elsewhere = [each.room for each in unfinished if each.room not in self._rooms]
        stored = await self._store.reader.read(clocks.of_rooms, elsewhere) if elsewhere else {}
        for summary in unfinished:
            seat, due, _ = stored.get(summary.room, clocks.NO_CLOCK)
            if (live := self._rooms.get(summary.room)) and live.clock.stage:
                seat, due = live.room.mover, self._uptime.now_ms + live.clock.left_ms
            if 0 < seat <= len(summary.players):
                summary.mover = summary.players[seat - 1].name
            if due is not None and (summary.mover or summary.invited):
                summary.deadline = self._uptime.as_date(due)
        await self._store.journal.stored()  # no turn is shown before the move that led to it
