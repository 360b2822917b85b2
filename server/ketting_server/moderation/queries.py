"""The reports, each with its own copy of a room's chat."""

from collections.abc import Sequence

from msgspec.structs import astuple

from ketting.protocol import ChatLine, Code, Refused
from ketting.protocol.moderation import Reported, Reports, ReportSummary
from ketting.reasons import Reason
from ketting_server.store import ids
from ketting_server.store.database import Database
from ketting_server.store.listings import PAGE, read_cursor

_COLUMNS = "id, reporter, name, room, text, sent_at"


def add_report(db: Database, report: ReportSummary, lines: Sequence[ChatLine]) -> None:
    number = db.value("SELECT coalesce(max(number), 0) + 1 FROM reports")
    db.insert("reports", [(number, *astuple(report))])
    db.insert("report_lines", [(number, at, *astuple(line)) for at, line in enumerate(lines)])


def has_report(db: Database, report: ReportSummary) -> bool:
    query = "SELECT 1 FROM reports WHERE id = ? AND sent_at = ?"
    return bool(db.row(query, report.report, report.sent_at))


def count_reports(db: Database, reporter: str, since: int) -> int:
    query = "SELECT count(*) FROM reports WHERE reporter = ? AND sent_at > ?"
    return int(db.value(query, reporter, since))


def reports(db: Database, after: str | None) -> Reports:
    rows = db.rows(
        f"SELECT number, {_COLUMNS} FROM reports WHERE number < ?"
        f" ORDER BY number DESC LIMIT {PAGE + 1}",
        read_cursor(after, 2**62),
    )
    following = str(rows[PAGE - 1][0]) if len(rows) > PAGE else None
    return Reports([ReportSummary(*row[1:]) for row in rows[:PAGE]], following)


def report(db: Database, id_: str) -> Reported:
    query = f"SELECT number, {_COLUMNS} FROM reports WHERE id = ?"
    if not (row := ids.could_be_id(id_) and db.row(query, id_)):
        raise Refused(Code.NO_REPORT, Reason.UNKNOWN_REPORT(code=id_))
    lines = db.rows("SELECT name, text FROM report_lines WHERE report = ? ORDER BY place", row[0])
    return Reported(ReportSummary(*row[1:]), [ChatLine(*line) for line in lines])


def delete_report(db: Database, id_: str) -> bool:
    return bool(ids.could_be_id(id_)) and _delete(db, "id = ?", id_)


def delete_reports_with(db: Database, name: str) -> None:
    """Delete those that a player wrote, and those about them."""
    _delete(db, "? IN (reporter, name)", name)


def _delete(db: Database, condition: str, value: str) -> bool:
    db.take_turns()
    chosen = f"FROM reports WHERE {condition}"
    db.run(f"DELETE FROM report_lines WHERE report IN (SELECT number {chosen})", value)
    return bool(db.run(f"DELETE {chosen}", value))
