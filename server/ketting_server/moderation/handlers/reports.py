"""A player's reports, and the operator who reads and closes them."""

import logging
from time import monotonic

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.moderation import (
    MAX_REPORT,
    CloseReport,
    GetReport,
    ListReports,
    Report,
    Reported,
    Reports,
    ReportSummary,
)
from ketting.reasons import Reason
from ketting.text import printable
from ketting_server.handlers.chat import ChatHandlers
from ketting_server.limits import Limits
from ketting_server.moderation import queries, transactions
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import ids
from ketting_server.store.database import now_ms
from ketting_server.store.store import Store

log = logging.getLogger(__name__)

_WHAT = "reports from your address"
_KEPT_LINES = 300  # moves share the commit


class ReportHandlers:
    def __init__(self, limits: Limits, store: Store, chat: ChatHandlers) -> None:
        self._limits = limits
        self._store = store
        self._chat = chat
        hourly = limits.address_reports_per_hour
        self._from_address = RateLimit(hourly, 3600, burst=hourly // 6)
        self.routes: Routes = {
            Report: Route(self._report),
            ListReports: Route(self._list, Order.READ),
            GetReport: Route(self._get, Order.READ),
            CloseReport: Route(self._close),
        }

    async def _report(self, call: Call, request: Report) -> wire.Ok:
        self._from_address.check(call.address, monotonic(), _WHAT)
        text, room, limits = " ".join(request.text.split()), request.room, self._limits
        if not 1 <= len(text) <= MAX_REPORT:
            raise Refused(Code.BAD_MESSAGE, Reason.REPORT_LENGTH(n=MAX_REPORT))
        id_, reporter = ids.new_id(ids.PUBLIC_LENGTH), call.player.name
        report = ReportSummary(id_, reporter, request.name, room, printable(text), now_ms())
        # Before it counts, or one player's refused reports would use up those of a whole school.
        await self._store.reader.read(transactions.check_report, report, limits)
        self._from_address.take(call.address, monotonic(), _WHAT)
        lines: list[wire.ChatLine] = []
        if room:
            chat = await self._chat.whole(room)
            lines = [line for line in chat.said + chat.said_after if line.text][-_KEPT_LINES:]
        await self._store.journal.write(transactions.add_report, report, lines, limits)
        log.info("a player has sent report %s", id_)
        return wire.Ok(room)

    async def _list(self, call: Call, request: ListReports) -> Reports:
        return await self._store.slow_reader.read(queries.reports, request.after)

    async def _get(self, call: Call, request: GetReport) -> Reported:
        return await self._store.slow_reader.read(queries.report, request.report)

    async def _close(self, call: Call, request: CloseReport) -> wire.Ok:
        if await self._store.journal.write(queries.delete_report, request.report):
            log.info("the operator closed report %s", request.report)
        return wire.Ok()
