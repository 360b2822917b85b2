"""The matchmaking queue. It is in the database so that every node sees the same one."""

from collections.abc import Iterable, Sequence
from random import SystemRandom

from ketting.protocol import Player, Queue
from ketting_server.contest.pairing import Ticket, pair
from ketting_server.contest.ratings import Skill
from ketting_server.rooms.games import check_settings
from ketting_server.rooms.records import Opened
from ketting_server.store import rooms
from ketting_server.store.database import Database, marks, now_ms
from ketting_server.store.ids import creation_key

Line = tuple[str, int]  # a game and a number of seats


def add(db: Database, node: str, id_: str, player: Player, request: Queue) -> None:
    db.lock("queue")
    db.run(
        "INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)"
        " ON CONFLICT (id) DO UPDATE SET accepts_bots = excluded.accepts_bots",
        *(id_, node, request.game, request.seats, player.name),
        *(int(player.bot), int(request.bots), now_ms()),
    )


def remove(db: Database, ids: Sequence[str], unless_matched: bool = False) -> bool:
    db.lock("queue")
    condition = " AND room IS NULL" if unless_matched else ""
    return bool(db.run(f"DELETE FROM tickets WHERE id IN {marks(len(ids))}{condition}", *ids))


def match(db: Database, node: str, lines: Iterable[Line]) -> list[str]:
    """Open a room on this node for every table that can be filled."""
    db.lock("queue")
    return [
        _open(db, node, game, table)
        for game, seats in lines
        for table in pair(_waiting(db, game, seats), seats, now_ms(), SystemRandom())
    ]


def matched(db: Database, node: str) -> dict[str, str]:
    """The room of each of a node's tickets that has one."""
    return dict(db.rows("SELECT id, room FROM tickets WHERE node = ? AND room IS NOT NULL", node))


def _waiting(db: Database, game: str, seats: int) -> list[Ticket]:
    rows = db.rows(
        "SELECT id, name, bot, accepts_bots, coalesce(mu, ?), since FROM tickets"
        " LEFT JOIN ratings USING (game, name) WHERE game = ? AND seats = ? AND room IS NULL",
        *(Skill().mu, game, seats),
    )
    return [
        Ticket(id_, name, bool(bot), bool(accepts_bots), Skill(mu).strength, since)
        for id_, name, bot, accepts_bots, mu, since in rows
    ]


def _open(db: Database, node: str, game: str, table: list[Ticket]) -> str:
    level = "bot" if all(ticket.bot for ticket in table) else "medium"
    settings = {"seats": len(table)} | ({} if game == "chain" else {"level": level})
    opened = Opened(
        game,
        check_settings(game, settings),
        host=table[0].name,
        rated=len(table) > 1,
        lineup=tuple(ticket.name for ticket in table),
    )
    ids = [ticket.id for ticket in table]
    players = [Player(ticket.name, ticket.bot) for ticket in table]
    room = rooms.create(db, node, creation_key("match", ids), opened, players)
    db.run(f"UPDATE tickets SET room = ? WHERE id IN {marks(len(ids))}", room, *ids)
    return room
