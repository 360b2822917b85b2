"""Blocks, reports and addresses follow a rename, and go with an erasure."""

from ketting_server.hooks import Hooks
from ketting_server.moderation import queries
from ketting_server.rooms.records import NameChange
from ketting_server.store.database import Database
from ketting_server.store.name_places import Erasing, change_column

NAME_PLACES = (
    *("blocks.name", "blocks.blocked", "addresses.name", "shut_addresses.name"),
    *("reports.reporter", "reports.name", "report_lines.name"),
)


def _change_name(db: Database, change: NameChange) -> None:
    if change.erased:
        queries.delete_reports_with(db, change.old)
    for place in NAME_PLACES:
        change_column(db, place, Erasing.DELETES_THE_ROW, change)


HOOKS = Hooks(change_name=_change_name)
