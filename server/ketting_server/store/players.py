"""Claimed names. Only a token's hash is stored."""

import hashlib
import hmac
import secrets
from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec

from ketting.protocol import Account, Code, Players, Refused
from ketting.protocol.names import MAX_NAME, name_key
from ketting.reasons import Reason
from ketting.text import printable
from ketting_server.lookalikes import is_legible, is_reserved, look, look_alike
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import HOLDS, Database, Row, holding, marks, now_ms
from ketting_server.store.listings import bad_cursor

_PAGE = 200
_COLUMNS = "name, token_hash, bot, banned, created_at, key"


class Claim(NamedTuple):
    name: str
    token_hash: str
    bot: bool
    banned: bool

    def accepts(self, token: str) -> bool:
        return same_hash(token, self.token_hash)


def new_token() -> str:
    return secrets.token_hex(20)


def hash_token(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def same_hash(token: str, expected: str) -> bool:
    return hmac.compare_digest(hash_token(token), expected)


def find(db: Database, name: str) -> Claim | None:
    if len(name) > 4 * MAX_NAME or printable(name) != name:
        return None
    row = db.row(f"SELECT {_COLUMNS} FROM players WHERE key = ?", name_key(name))
    if row is None:
        return None
    account = _account(row)
    return Claim(account.name, row[1], account.bot, account.banned)


def get(db: Database, name: str) -> Claim:
    if (found := find(db, name)) is None:
        raise Refused(Code.NO_PLAYER, Reason.UNKNOWN_PLAYER(name=name))
    return found


def existing(db: Database, names: Collection[str]) -> set[str]:
    query = f"SELECT name FROM players WHERE name IN {marks(len(names))}"
    return {name for (name,) in db.rows(query, *names)} if names else set()


def claim(db: Database, name: str, token: str, bot: bool) -> Claim:
    """Take a name if it is free, and return whoever has it now."""
    db.take_turns()
    if (found := find(db, name)) is None:
        check_new(db, name)
        row = (name_key(name), name, hash_token(token), int(bot), 0, now_ms(), look(name))
        db.insert("players", [row], unless_there=True)
    return found or get(db, name)


def check_new(db: Database, name: str, instead_of: str = "") -> None:
    """Refuse a new name that could pass for somebody else's."""
    if not is_legible(name):
        raise Refused(Code.BAD_NAME, Reason.NAME_INVISIBLE())
    if is_reserved(name):
        raise Refused(Code.NAME_TAKEN, Reason.NAME_RESERVED(name=name))
    for (other,) in db.rows("SELECT name FROM players WHERE look = ? LIMIT 1000", look(name)):
        if other != instead_of and look_alike(name, other):
            raise Refused(Code.NAME_TAKEN, Reason.NAME_LOOKS_ALIKE(name=other))


def rename(db: Database, old: str, new: str) -> None:
    change = "UPDATE players SET key = ?, name = ?, look = ? WHERE name = ?"
    db.run(change, name_key(new), new, look(new), old)


def delete(db: Database, name: str) -> None:
    db.run("DELETE FROM players WHERE name = ?", name)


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


def page(db: Database, after: str | None, search: str = "") -> Players:
    if after and printable(after) != after:
        raise bad_cursor()
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM players WHERE key > ? AND key {HOLDS}"
        f" ORDER BY key LIMIT {_PAGE + 1}",
        *(after or "", holding(name_key(printable(search[: 4 * MAX_NAME])))),
    )
    following = str(rows[_PAGE - 1][-1]) if len(rows) > _PAGE else None
    return Players(readable(rows[:_PAGE], _account), following)


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(f"SELECT {_COLUMNS} FROM players"), _account)


def _account(row: Row) -> Account:
    with reading(f"the player {row[-1]!r}"):
        name, token_hash, bot, banned, created_at, _ = msgspec.convert(
            row, tuple[str, str, int, int, int, str]
        )
        if len(bytes.fromhex(token_hash)) != hashlib.sha256().digest_size:
            raise ValueError("the token's hash has the wrong length")
    return Account(name, bool(bot), bool(banned), created_at)
