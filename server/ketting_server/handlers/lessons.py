"""What a lesson needs beyond its room."""

from collections import Counter

from ketting import protocol as wire
from ketting.games import GAMES
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.archive.archive import Archive
from ketting_server.fairness.thread import FairThread
from ketting_server.rooms.results import results_page
from ketting_server.rosters import members
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import listings, projectors
from ketting_server.store.database import Database
from ketting_server.store.listings import read_cursor
from ketting_server.store.store import Store

_MAX_QR_BYTES = 300


class LessonHandlers:
    def __init__(self, store: Store, archive: Archive, compute: FairThread) -> None:
        self._store = store
        self._archive = archive
        self._compute = compute
        self.routes: Routes = {
            wire.GetResults: Route(self._results, Order.READ),
            wire.MakeProjectorLink: Route(self._make_link),
            wire.OpenProjector: Route(self._open_projector),
            wire.DrawQr: Route(self._draw_qr, Order.READ),
        }

    async def _results(self, call: Call, request: wire.GetResults) -> wire.Results:
        skipped = read_cursor(request.after, 0)
        await self._store.journal.stored()
        replay, digest = await self._archive.digest(request.room)
        if not GAMES[replay.room.opened.game].is_race:
            raise Refused(Code.BAD_MESSAGE, "only a race has results by round")
        rows = digest.results_for(call.player.name, call.thing, replay.room)
        return await self._compute.run(results_page, request.room, rows, skipped)

    async def _make_link(self, call: Call, request: wire.MakeProjectorLink) -> wire.ProjectorLink:
        link = await self._store.journal.write(projectors.link_to, request.room)
        return wire.ProjectorLink(request.room, link)

    async def _open_projector(self, call: Call, request: wire.OpenProjector) -> wire.Projector:
        await self._store.journal.stored()
        shown, group = await self._store.reader.read(_projector, request.link)
        call.session.show(shown.room, group)
        return shown

    async def _draw_qr(self, call: Call, request: wire.DrawQr) -> wire.QrCode:
        if not 1 <= len(request.text.encode()) <= _MAX_QR_BYTES:
            raise Refused(Code.BAD_MESSAGE, f"a QR code holds 1 to {_MAX_QR_BYTES} bytes")
        return await self._compute.run(_qr_code, request.text)


def _projector(db: Database, link: str) -> tuple[wire.Projector, str | None]:
    if (room := listings.summary(db, projectors.room_of(db, link) or "")) is None:
        raise Refused(Code.NO_ROOM, Reason.PROJECTOR_EXPIRED())
    seated = {player.name for player in room.players}
    everyone = members.of(db, room.group) if room.group else ()
    lines = Counter(each.listed_as for each in everyone)
    listed_as = {
        str(it.name): it.listed_as + f" ({it.number})" * (lines[it.listed_as] > 1)
        for it in everyone
        if it.name in seated
    }
    return wire.Projector(room.room, listed_as), room.group


def _qr_code(text: str) -> wire.QrCode:
    import segno

    return wire.QrCode(["".join(map(str, row)) for row in segno.make_qr(text).matrix])
