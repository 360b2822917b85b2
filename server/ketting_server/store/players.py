"""Claimed names. Only a token's hash is stored."""

import hashlib
import hmac
from typing import NamedTuple

from ketting.protocol import Account, Code, Players, Refused
from ketting.protocol.names import MAX_NAME, name_key
from ketting.text import printable, quoted
from ketting_server.store.database import Database, now_ms
from ketting_server.store.listings import bad_cursor

_PAGE = 200


class Claim(NamedTuple):
    name: str
    token_hash: str
    bot: bool
    banned: bool

    def accepts(self, token: str) -> bool:
        return same_hash(token, self.token_hash)


def hash_token(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def same_hash(token: str, expected: str) -> bool:
    return hmac.compare_digest(hash_token(token), expected)


def find(db: Database, name: str) -> Claim | None:
    if len(name) > 4 * MAX_NAME or printable(name) != name:
        return None
    row = db.row("SELECT name, token_hash, bot, banned FROM players WHERE key = ?", name_key(name))
    return Claim(row[0], row[1], bool(row[2]), bool(row[3])) if row else None


def get(db: Database, name: str) -> Claim:
    if (found := find(db, name)) is None:
        raise Refused(Code.NO_PLAYER, f"nobody is called {quoted(name)}")
    return found


def claim(db: Database, name: str, token: str, bot: bool) -> Claim:
    """Take a name if it is free, and return whoever has it now."""
    row = (name_key(name), name, hash_token(token), int(bot), 0, now_ms())
    db.insert("players", [row], unless_there=True)
    return get(db, name)


def set_bot(db: Database, name: str, bot: bool) -> None:
    db.run("UPDATE players SET bot = ? WHERE name = ?", int(bot), name)


def set_banned(db: Database, name: str, banned: bool) -> str:
    name = get(db, name).name
    db.run("UPDATE players SET banned = ? WHERE name = ?", int(banned), name)
    return name


def set_token(db: Database, name: str, token: str) -> str:
    name = get(db, name).name
    db.run("UPDATE players SET token_hash = ? WHERE name = ?", hash_token(token), name)
    return name


def page(db: Database, after: str | None) -> Players:
    if after and printable(after) != after:
        raise bad_cursor()
    rows = db.rows(
        "SELECT key, name, bot, banned, created_at FROM players WHERE key > ?"
        f" ORDER BY key LIMIT {_PAGE + 1}",
        after or "",
    )
    accounts = [Account(name, bool(bot), bool(banned), at) for _, name, bot, banned, at in rows]
    return Players(accounts[:_PAGE], rows[_PAGE - 1][0] if len(rows) > _PAGE else None)
