"""Taking a banned player out of slow games, whose clocks would keep the others for weeks."""

from ketting.chain.clock import SLOW_MOVE_MS
from ketting.protocol import List, Refused, RoomSummary
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.store import listings
from ketting_server.store.damage import Damaged
from ketting_server.store.database import Database
from ketting_server.store.store import Store
from ketting_server.tasks import spawn


def follow_bans(store: Store, registry: Registry, broadcast: Broadcast) -> None:
    """Every node listens, since only the one that runs a room can change it."""

    async def resign(name: str) -> None:
        for id_ in await store.slow_reader.read(_slow_games, name):
            try:
                await registry.find(id_)  # which wakes it
            except (Damaged, Refused):
                continue
            if live := registry.rooms.get(id_):
                live.unseat(name, by_choice=False)

    broadcast.listen(Topic.BAN, lambda name: spawn(resign(name)))


def _slow_games(db: Database, name: str) -> list[str]:
    found: list[str] = []
    after = None
    while True:
        page = listings.mine(db, name, List(organised=False, after=after))
        found += (it.room for it in page.rooms if _keeps_others_waiting(it, name))
        if (after := page.next) is None:
            return found


def _keeps_others_waiting(room: RoomSummary, name: str) -> bool:
    """A challenge that they sent doesn't: it is hidden for as long as the ban lasts."""
    is_hidden = room.challenge and room.status == "waiting" and room.host == name
    return not is_hidden and bool(room.settings.get("move_ms", 0) >= SLOW_MOVE_MS)
