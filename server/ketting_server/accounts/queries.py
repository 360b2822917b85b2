"""Where each player last signed in, and which of those addresses are shut. All are digests."""

from ketting.protocol.moderation import Shut
from ketting_server.store.database import Database

KEPT_DAYS = 7
_DAY_MS = 86_400_000


def is_noted(db: Database, name: str, digest: str, now: int) -> bool:
    query = "SELECT 1 FROM addresses WHERE name = ? AND digest = ? AND day = ?"
    return bool(db.row(query, name, digest, now // _DAY_MS))


def note(db: Database, name: str, digest: str, now: int) -> None:
    """Replace a player's address, unless the name has just been renamed or erased."""
    db.take_turns()
    db.run("DELETE FROM addresses WHERE name = ?", name)
    change = "INSERT INTO addresses SELECT name, ?, ? FROM players WHERE name = ?"
    db.run(change, digest, now // _DAY_MS, name)


def address_of(db: Database, name: str) -> str:
    return str(db.value("SELECT digest FROM addresses WHERE name = ?", name) or "")


def shut(db: Database, name: str, digest: str, until: int) -> None:
    """Shut an address, and give the player's earlier ones the same end."""
    db.insert("shut_addresses", [(digest, name, until)], unless_there=True)
    db.run("UPDATE shut_addresses SET ends_at = ? WHERE name = ?", until, name)


def lift(db: Database, name: str) -> None:
    db.run("DELETE FROM shut_addresses WHERE name = ?", name)


def is_shut(db: Database, digest: str, now: int) -> bool:
    query = "SELECT 1 FROM shut_addresses WHERE digest = ? AND ends_at > ? LIMIT 1"
    return bool(db.row(query, digest, now))


def is_kept_out(db: Database, name: str, now: int) -> bool:
    """Whether a player is banned, or their address has been shut."""
    is_banned = db.row("SELECT 1 FROM players WHERE name = ? AND banned = 1", name)
    query = "SELECT 1 FROM shut_addresses WHERE name = ? AND ends_at > ? LIMIT 1"
    return bool(is_banned or db.row(query, name, now))


def shut_addresses(db: Database, prefix: str, now: int) -> list[Shut]:
    rows = db.rows(
        "SELECT shut.name, max(ends_at), count(addresses.name) FROM shut_addresses AS shut"
        " LEFT JOIN addresses ON addresses.digest = shut.digest AND addresses.name != shut.name"
        " WHERE shut.digest LIKE ? AND ends_at > ? GROUP BY shut.name ORDER BY 2 DESC, 1",
        *(f"{prefix}%", now),
    )
    return [Shut(*row) for row in rows]


def forget_some(db: Database, now: int, most: int) -> int:
    """Delete some of the addresses whose time is up, and return how many."""
    db.take_turns()
    old = "SELECT name FROM addresses WHERE day < ? LIMIT ?"
    count = db.run(f"DELETE FROM addresses WHERE name IN ({old})", now // _DAY_MS - KEPT_DAYS, most)
    return count + db.run("DELETE FROM shut_addresses WHERE ends_at <= ?", now)
