"""Playing again: a rematch between the same players, or the next race of a class."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting.protocol.names import house_level
from ketting.reasons import Reason
from ketting_server.access import audience
from ketting_server.archive.archive import Archive
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.routing import RoomRouter
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.registry import Registry
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.opening import next_for_class, rematch_of, settings_to_teach_again
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import chat, listings, projectors, rooms
from ketting_server.store.database import Database
from ketting_server.store.ids import creation_key
from ketting_server.store.store import Store

_MOST_MISSED = 50

OpenRoom = Callable[[Call, str, Opened, list[Player]], Awaitable[str]]


class RematchHandlers:
    def __init__(
        self,
        store: Store,
        registry: Registry,
        archive: Archive,
        router: RoomRouter,
        broadcast: Broadcast,
        compute: FairThread,
        open_room: OpenRoom,
    ) -> None:
        self._store = store
        self._registry = registry
        self._archive = archive
        self._router = router
        self._broadcast = broadcast
        self._compute = compute
        self._open = open_room
        self.routes: Routes = {
            wire.Rematch: Route(self._rematch),
            wire.ListOffers: Route(self._list_offers, Order.READ),
        }

    async def _rematch(self, call: Call, request: wire.Rematch) -> None:
        name = call.player.name
        found = await self._registry.find(request.room)
        if isinstance(found, str) or not found.room.result:
            raise Refused(Code.NOT_ALLOWED, Reason.NO_REMATCH())
        if found.room.opened.is_for_class and name in call.thing.organisers:
            await self._teach_again(call, request, found.room)
            return
        lesson = await self._store.reader.read(_next_lesson, request.room)
        if not (lesson or found.room.match):
            raise Refused(Code.NOT_ALLOWED, Reason.NO_REMATCH())
        if not found.room.takes_part(name):
            raise Refused(Code.NOT_SEATED, "only the players of a game can ask for a rematch")
        if request.game is not None or request.settings is not None:
            raise Refused(Code.NOT_HOST, "only the host of a class can choose what it plays next")
        key = creation_key("rematch", request.room)
        if room := lesson.room if lesson else await self._reusable(key):
            await self._router.check_room_count(call, room)
        else:
            room = await self._open_rematch(call, key, found.room)
        await self._router.find_and_route(call, wire.Join(room))
        await self._store.journal.stored()
        if room in await self._store.reader.read(rooms.seated_in, name):
            hosts = frozenset((name, *call.thing.organisers))
            is_one_of_many = found.room.is_hall and name != found.room.host
            hearers = hosts if is_one_of_many else audience(call.thing)
            self._broadcast.notify(wire.RematchOffered(request.room, name), hearers)

    async def _teach_again(self, call: Call, request: wire.Rematch, old: Room) -> None:
        """Open a class's next room. The host starts it: a class is never sure to be complete."""
        host, later = call.player, await self._store.reader.read(_later_lessons, old.id)
        if later and not later[-1].result:
            room = later[-1].room
        else:
            # The pupils are in the last room, whichever one the host has come from.
            last = (await self._archive.replay(later[-1].room)).room if later else old
            key = creation_key("class", last.id)
            taken = await self._reusable(key, unfinished=True)
            room = taken or await self._open_lesson(call, key, request, old, last)
        await self._router.find_and_route(call, wire.Watch(room))
        offer = partial(wire.RematchOffered, name=host.name, lesson=True)
        self._broadcast.notify(offer(old.id), audience(call.thing))
        for each in [it for it in later if it.result][-1:]:
            own = frozenset((*call.thing.organisers, *(it.name for it in each.players)))
            self._broadcast.notify(offer(each.room), own)

    async def _open_lesson(
        self, call: Call, key: str, wish: wire.Rematch, old: Room, last: Room
    ) -> str:
        given = settings_to_teach_again(old, last) if wish.settings is None else wish.settings
        settings = await self._compute.run(check_settings, wish.game or old.opened.game, given)
        opened = next_for_class(old, last, wish, settings, call.player.name)
        seated = [call.player] if old.seat_of(call.player.name) else []
        room = await self._open(call, key, opened, seated)
        await self._store.journal.write(_hand_on, last.id, room)
        return room

    async def _open_rematch(self, call: Call, key: str, old: Room) -> str:
        await self._router.check_new_room(call)
        opened = rematch_of(old, call.player.name)
        if house := [it for it in old.players if house_level(it.name) and it.name in opened.lineup]:
            self._router.check_house(call, len(house))
        room = await self._open(call, key, opened, house)
        if opened.has_pupils:
            await self._store.journal.write(_keep_mutes, old.id, room)
        return room

    async def _reusable(self, key: str, unfinished: bool = False) -> str | None:
        """The room that was opened under this key.

        One that was abandoned gives the key up, and with `unfinished` so does any that is over.
        """
        earlier = await self._store.reader.read(_created, key)
        if earlier and earlier.result and (unfinished or earlier.result.reason == "abandoned"):
            await self._store.journal.write(rooms.free_key, earlier.room)
            return None
        return earlier.room if earlier else None

    async def _list_offers(self, call: Call, request: wire.ListOffers) -> wire.Offers:
        await self._store.journal.stored()
        names = await self._store.reader.read(_offers, request.room, call.session.blocked)
        return wire.Offers(request.room, names)


def _offers(db: Database, id_: str, blocked: Collection[str]) -> list[str]:
    if lesson := _next_lesson(db, id_):
        return [lesson.host]
    rematch = _created(db, creation_key("rematch", id_))
    seated = rematch.players if rematch and rematch.status == "waiting" else ()
    return [it.name for it in seated if not (house_level(it.name) or it.name in blocked)]


def _next_lesson(db: Database, id_: str) -> wire.RoomSummary | None:
    """The room where this one's class is now, also if it has played others in between."""
    return next((each for each in _later_lessons(db, id_) if not each.result), None)


def _later_lessons(db: Database, id_: str) -> list[wire.RoomSummary]:
    found: list[wire.RoomSummary] = []
    while len(found) < _MOST_MISSED and (lesson := _created(db, creation_key("class", id_))):
        found.append(lesson)
        id_ = lesson.room
    return found


def _keep_mutes(db: Database, old: str, new: str) -> None:
    for name in chat.muted(db, old):
        chat.set_muted(db, new, name, True)


def _hand_on(db: Database, old: str, new: str) -> None:
    _keep_mutes(db, old, new)
    projectors.hand_on(db, old, new)


def _created(db: Database, key: str) -> wire.RoomSummary | None:
    return listings.summary(db, rooms.find_created(db, key) or "")
