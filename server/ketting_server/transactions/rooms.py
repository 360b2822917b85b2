"""Opening a room, and making a room or its events from what is stored."""

from collections.abc import Iterable, Sequence

from ketting.protocol import Events, Player, Results
from ketting_server.rooms import views
from ketting_server.rooms.records import Joined, Opened, Record
from ketting_server.rooms.results import results_page
from ketting_server.rooms.room import Room
from ketting_server.store import ids, rooms
from ketting_server.store.database import Database, now_ms
from ketting_server.transactions.upgrading import check_every_node_knows


def open_room(
    db: Database,
    node: str,
    key: str,
    opened: Opened,
    players: Iterable[Player],
    opener: str | None = None,
) -> str:
    """Open a room for a node to run, unless this key has one already. Returns its id.

    The `opener` is the player who asked for it, and None for the queue and a tournament.
    """
    check_every_node_knows(db, opened.settings)
    log: list[Record] = [opened, *(Joined(player.name, player.bot) for player in players)]
    while (found := rooms.find_created(db, key)) is None:
        id_ = ids.new_id(ids.PRIVATE_LENGTH if opened.private else ids.PUBLIC_LENGTH)
        summary = views.summary(Room.replay(id_, log), now_ms())
        if rooms.insert(db, node, key, summary, log, opener):
            return id_
    return found


def replay(db: Database, wanted: Sequence[str]) -> list[tuple[rooms.Stored, Room]]:
    return [(stored, Room.replay(stored.id, stored.log)) for stored in rooms.load(db, wanted)]


def history(db: Database, id_: str, after: int, states: bool) -> Events | None:
    found = rooms.load(db, [id_]) if ids.could_be_id(id_) else []
    return views.history(id_, found[0].log, after, states) if found else None


def results(db: Database, id_: str, name: str, skipped: int) -> Results | None:
    found = rooms.load(db, [id_]) if ids.could_be_id(id_) else []
    return results_page(id_, found[0].log, name, skipped) if found else None
