"""Ids of rooms and tournaments, and the keys that make creating one repeatable."""

import hashlib
import re
import secrets

from ketting_server.logs import room_label
from ketting_server.store.database import Database

# Without the characters that people mistake for each other when copying from a screen.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
PUBLIC_LENGTH = 6
CODE_LENGTH = 12
PRIVATE_LENGTH = 26  # 128 bits

could_be_id = re.compile("[0-9a-z]{1,64}").fullmatch


def new_id(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def label_of(room: object) -> str:
    """A damaged room's id for the log. A short one stays whole, or its row could not be found."""
    return room_label(str(room), is_listed=len(str(room)) <= PUBLIC_LENGTH)


def created_by(db: Database, table: str, key: str, organiser: str) -> str | None:
    """The code of the group, tournament or league that this organiser has opened under a key.

    Whoever claims a name that has come free must not get what its former holder opened.
    """
    change = f"UPDATE {table} SET creation_key = code WHERE creation_key = ? AND organiser != ?"
    db.run(change, key, organiser)
    code: str | None = db.value(f"SELECT code FROM {table} WHERE creation_key = ?", key)
    return code


def creation_key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def request_key(kind: str, name: str, own_key: str | None, group: str | None = None) -> str:
    """The creation key of a player's request. Without a key of its own, it repeats no other.

    The group is part of it, or leaving that out would get a former organiser back into an event.
    """
    return creation_key(kind, name, own_key or secrets.token_hex(), *filter(None, [group]))
