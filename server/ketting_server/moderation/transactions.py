"""Storing a block or a report, within its limit and under the names of today."""

from collections.abc import Sequence

from msgspec.structs import replace

from ketting.protocol import ChatLine, Code, Refused
from ketting.protocol.moderation import Block, ReportSummary
from ketting.reasons import Reason
from ketting_server.limits import Limits, within
from ketting_server.moderation import queries
from ketting_server.rate_limit import too_many
from ketting_server.store import blocks, name_places, players
from ketting_server.store.database import Database

_DAY_MS = 86_400_000


def block(db: Database, name: str, wish: Block, limits: Limits) -> None:
    db.take_turns()
    if (other := players.get(db, wish.name).name) == players.get(db, name).name:
        raise Refused(Code.NOT_ALLOWED, Reason.BLOCK_ONESELF())
    others = {*blocks.listed(db, name)} - {other}
    if wish.blocked and not within(len(others), most := limits.blocks_per_player):
        raise too_many(Reason.TOO_MANY_BLOCKS(n=most))
    blocks.set_blocked(db, name, other, wish.blocked)


def check_report(db: Database, report: ReportSummary, limits: Limits) -> str:
    """Return the reported name as its player spells it."""
    if (name := players.get(db, report.name).name) == players.get(db, report.reporter).name:
        raise Refused(Code.NOT_ALLOWED, Reason.REPORT_ONESELF())
    sent = queries.count_reports(db, report.reporter, since=report.sent_at - _DAY_MS)
    if not within(sent, most := limits.reports_per_day):
        raise too_many(Reason.TOO_MANY_REPORTS(n=most))
    return name


def add_report(
    db: Database, report: ReportSummary, lines: Sequence[ChatLine], limits: Limits
) -> None:
    db.take_turns()
    if not queries.has_report(db, report):
        name = check_report(db, report, limits)
        queries.add_report(db, replace(report, name=name), _as_named_today(db, lines))


def _as_named_today(db: Database, lines: Sequence[ChatLine]) -> list[ChatLine]:
    """Catch up with the renames and erasures that had not reached the room when it was read."""
    changed = {it.old: it.new for it in name_places.pending_changes(db) if not it.group}
    today = [ChatLine(changed.get(line.name, line.name), line.text) for line in lines]
    known = players.existing(db, {line.name for line in today})
    return [line for line in today if line.name in known]
