"""Ids of rooms and tournaments, and the keys that make creating one repeatable."""

import hashlib
import re
import secrets

from ketting_server.logs import room_label

# Without the characters that people mistake for each other when copying from a screen.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
PUBLIC_LENGTH = 6
CODE_LENGTH = 12
PRIVATE_LENGTH = 26  # 128 bits

could_be_id = re.compile("[0-9a-z]{1,64}").fullmatch


def new_id(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def label_of(room: object) -> str:
    """A room's id as a log may have it."""
    return room_label(str(room), private=len(str(room)) > PUBLIC_LENGTH)


def creation_key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
