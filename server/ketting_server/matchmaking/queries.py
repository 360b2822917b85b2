"""The matchmaking queue. It is in the database so that every node sees the same one."""

from collections.abc import Sequence

from ketting.protocol import Player, Queue
from ketting_server.matchmaking.rules import WALKOUTS_KEPT_MS
from ketting_server.store.database import Database, Row, marks, now_ms

Pool = tuple[str, int]  # those who wait for one game and number of seats


def add(db: Database, node: str, id_: str, player: Player, request: Queue) -> None:
    db.take_turns()
    db.run(
        "INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)"
        " ON CONFLICT (id) DO UPDATE SET accepts_bots = excluded.accepts_bots",
        *(id_, node, request.game, request.seats, player.name),
        *(int(player.bot), int(request.bots), now_ms()),
    )


def remove(db: Database, ids: Sequence[str], unless_matched: bool = False) -> bool:
    db.take_turns()
    condition = " AND room IS NULL" if unless_matched else ""
    return bool(db.run(f"DELETE FROM tickets WHERE id IN {marks(len(ids))}{condition}", *ids))


def matched(db: Database, node: str) -> dict[str, str]:
    """The room of each of a node's tickets that has one."""
    return dict(db.rows("SELECT id, room FROM tickets WHERE node = ? AND room IS NOT NULL", node))


def waiting(db: Database, game: str, seats: int) -> list[Row]:
    return db.rows(
        "SELECT id, name, bot, accepts_bots, mu FROM tickets LEFT JOIN ratings USING (game, name)"
        " WHERE game = ? AND seats = ? AND room IS NULL ORDER BY since",
        *(game, seats),
    )


def blocks_in(db: Database, game: str, seats: int) -> list[Row]:
    """Each two who wait in a pool, and of whom the first has blocked the second."""
    pool = "SELECT name FROM tickets WHERE game = ? AND seats = ?"
    query = f"SELECT name, blocked FROM blocks WHERE name IN ({pool}) AND blocked IN ({pool})"
    return db.rows(query, game, seats, game, seats)


def any_block(db: Database, names: Sequence[str]) -> bool:
    table = marks(len(names))
    query = f"SELECT 1 FROM blocks WHERE name IN {table} AND blocked IN {table} LIMIT 1"
    return bool(db.row(query, *names, *names))


def all_wait(db: Database, ids: Sequence[str]) -> bool:
    """Whether all these tickets still wait. If so, they do until the transaction ends."""
    db.take_turns()
    query = f"SELECT count(*) FROM tickets WHERE id IN {marks(len(ids))} AND room IS NULL"
    return bool(db.value(query, *ids) == len(ids))


def add_walkouts(db: Database, names: Sequence[str], now: int) -> None:
    db.run("DELETE FROM walkouts WHERE left_at < ?", now - WALKOUTS_KEPT_MS)
    db.insert("walkouts", [(name, now) for name in names])


def walkouts(db: Database, name: str) -> list[int]:
    return [at for (at,) in db.rows("SELECT left_at FROM walkouts WHERE name = ?", name)]


def set_room(db: Database, ids: Sequence[str], room: str) -> None:
    db.run(f"UPDATE tickets SET room = ? WHERE id IN {marks(len(ids))}", room, *ids)
