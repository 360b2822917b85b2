"""The server's key, the subscribed browsers, and the rooms whose news is due."""

from ketting_server.push.rules.browsers import Browser
from ketting_server.push.rules.news import News, Wait
from ketting_server.store.blocks import blocked_by
from ketting_server.store.database import Database, now_ms

#: SQL, which takes a room, a mover and a `due`: that the room still waits for the same.
_WAITS = "id = ? AND mover = ? AND due = ?"


def public_key(db: Database) -> str | None:
    key: str | None = db.value("SELECT public FROM push_key")
    return key


def private_key(db: Database) -> str | None:
    key: str | None = db.value("SELECT private FROM push_key")
    return key


def keep_key(db: Database, private: str, public: str) -> str:
    """Store a key unless another request or node was first. Returns the public one that holds."""
    db.take_turns()
    db.insert("push_key", [(1, private, public)], unless_there=True)
    return str(public_key(db))


def add_browser(db: Database, browser: Browser, name: str, token_hash: str) -> None:
    db.insert("push_browsers", [(*browser, name, token_hash, now_ms())])


def delete_browser(db: Database, endpoint: str) -> None:
    db.run("DELETE FROM push_browsers WHERE endpoint = ?", endpoint)


def endpoints_of(db: Database, name: str) -> list[str]:
    """A player's endpoints, with the one that was last renewed first."""
    query = "SELECT endpoint FROM push_browsers WHERE name = ? ORDER BY renewed_at DESC"
    return [endpoint for (endpoint,) in db.rows(query, name)]


def browsers_for(db: Database, news: News) -> list[Browser]:
    """Where news may go at this moment: nowhere once it is stale, or its player is shut out."""
    rows = db.rows(
        "SELECT endpoint, p256dh, auth, language FROM push_browsers"
        " JOIN players USING (name, token_hash) WHERE name = ? AND banned = 0",
        news.name,
    )
    return [Browser(*row) for row in rows] if rows and _is_current(db, news) else []


def due_waits(db: Database, node: str, now: int, most: int) -> list[Wait]:
    """Those of this node's rooms, as it knows who is in them, and of the rooms that sleep."""
    rows = db.rows(
        "SELECT id, mover, due, news_at FROM rooms"
        " WHERE news_at <= ? AND coalesce(owner, ?) = ? ORDER BY news_at LIMIT ?",
        *(now, node, node, most),
    )
    return [Wait(*row) for row in rows]


def take(db: Database, wait: Wait, news_at: int | None) -> bool:
    """Move a wait on to its next news. False if the room has gone on, or another node was first."""
    same = f"SELECT number FROM rooms WHERE {_WAITS} AND news_at = ? {{skip_locked}}"
    return bool(db.run(f"UPDATE rooms SET news_at = ? WHERE number IN ({same})", news_at, *wait))


def _is_current(db: Database, news: News) -> bool:
    wait = news.wait
    seats = db.value(
        "SELECT (SELECT count(*) FROM seats WHERE room = number AND name = ?) FROM rooms"
        f" WHERE {_WAITS} AND ended_at IS NULL AND set_aside = 0",
        *(news.name, wait.room, wait.mover, wait.due),
    )
    if seats is None:  # the room has gone on
        return False
    return bool(wait.mover) or not (seats or _is_hidden(db, news.rivals[0], news.name))


def _is_hidden(db: Database, challenger: str, name: str) -> bool:
    is_banned = db.value("SELECT banned FROM players WHERE name = ?", challenger)
    return bool(is_banned) or challenger in blocked_by(db, name)
