"""Leases. A room belongs to a node for as long as that node's row exists."""

from ketting_server.store import clocks
from ketting_server.store.database import Database

LEASE_MS = 3_000
FENCE = "SELECT 1 FROM nodes WHERE id = ? FOR KEY SHARE"

_UNOWNED = "ended_at IS NULL AND owner IS NULL"
_ORPHANS = f"SELECT number FROM rooms WHERE {_UNOWNED} AND wakes_at <= {clocks.UPTIME}"


def register(db: Database, node: str, alone: bool) -> None:
    if alone:
        db.run("DELETE FROM nodes")  # which frees the rooms of the last run
        clocks.note_gap(db)
    db.run("INSERT INTO nodes VALUES (?, 0) ON CONFLICT DO NOTHING", node)
    if not alone:
        renew(db, node)


def hold(db: Database, node: str) -> bool:
    """The fence: whether the node still exists. It then does until the transaction ends."""
    return db.row(FENCE, node) is not None


def touch(db: Database, node: str) -> None:
    """Write something, which an empty commit does not. In a shared database, `hold` does."""
    if not db.shared:
        db.run("UPDATE nodes SET expires_at = expires_at + 1 WHERE id = ?", node)


def renew(db: Database, node: str) -> bool:
    return bool(db.run("UPDATE nodes SET expires_at = {now} + ? WHERE id = ?", LEASE_MS, node))


def evict_expired(db: Database, by: str) -> None:
    """Delete expired nodes, if `by` has a fresh lease: else the database may have stood still."""
    db.run(
        "DELETE FROM nodes WHERE id IN (SELECT id FROM nodes WHERE expires_at < {now}"
        " AND (SELECT expires_at FROM nodes WHERE id = ?) > {now} + ? FOR UPDATE SKIP LOCKED)",
        *(by, LEASE_MS // 2),
    )


def leave(db: Database, node: str) -> None:
    db.run("DELETE FROM nodes WHERE id = ?", node)


def registered(db: Database) -> set[str]:
    return {id_ for (id_,) in db.rows("SELECT id FROM nodes")}


def has_orphans(db: Database) -> bool:
    """Whether a room that is awake has no node."""
    return db.row(f"{_ORPHANS} LIMIT 1") is not None


def claim_orphans(db: Database, node: str, most: int) -> int:
    some = f"{_ORPHANS} LIMIT ? {{skip_locked}}"
    return db.run(f"UPDATE rooms SET owner = ? WHERE number IN ({some})", node, most)


def wake(db: Database, node: str, id_: str) -> str | None:
    """Claim a sleeping room, unless another node was first. Returns its owner."""
    db.run(f"UPDATE rooms SET owner = ? WHERE id = ? AND {_UNOWNED}", node, id_)
    owner: str | None = db.value("SELECT owner FROM rooms WHERE id = ?", id_)
    return owner


def rooms_of(db: Database, node: str) -> list[str]:
    return [id_ for (id_,) in db.rows("SELECT id FROM rooms WHERE owner = ?", node)]
