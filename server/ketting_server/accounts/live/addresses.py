"""Shutting a player's address out of claiming names, without storing the address.

A plain hash would hide nothing, since all IPv4 addresses can be tried. So the digests have the
admin token as their key, which no database or backup holds. Without one, nothing is noted.
"""

import hashlib
import hmac

from ketting.protocol import Code, Refused
from ketting.protocol.moderation import Shut
from ketting.reasons import Reason
from ketting_server.accounts import queries
from ketting_server.periodic import Periodic
from ketting_server.rosters.events import look_up_group
from ketting_server.store import players
from ketting_server.store.database import Database, now_ms
from ketting_server.store.journal import Journal

_ROUNDS = 20_000  # or a digest of a known address would make the token cheap to guess
_FORGOTTEN_AT_ONCE = 200  # moves share the commit


class Addresses:
    def __init__(self, admin_token: str | None, journal: Journal) -> None:
        secret = (admin_token or "").encode(errors="replace")
        self._key = secret and hashlib.pbkdf2_hmac("sha256", secret, b"addresses", _ROUNDS)
        self._prefix = self._hash("")[:8]  # tells the digests that an earlier token made
        self._journal = journal
        self.forgetting = Periodic(3600, self._forget)
        self.forgetting.run_soon()

    def is_news(self, db: Database, name: str, address: str) -> bool:
        """Whether `note` would change anything, as it does once a day."""
        return bool(self._key) and not queries.is_noted(db, name, self._digest(address), now_ms())

    def note(self, db: Database, name: str, address: str) -> None:
        if self._key:
            queries.note(db, name, self._digest(address), now_ms())

    def check_open(self, db: Database, address: str, group: str | None) -> None:
        """Refuse a new name at a shut address, unless a group has invited it.

        Anybody can open a group, so one of a player who is being kept out doesn't count.
        """
        if not queries.is_shut(db, self._digest(address), now := now_ms()):
            return
        if not group or queries.is_kept_out(db, look_up_group(db, group, "").host or "", now):
            raise Refused(Code.BANNED, Reason.ADDRESS_SHUT())

    def shut(self, db: Database, name: str, duration_ms: int) -> str:
        """Shut a player's address, or for 0 lift that. Returns the name as they spell it."""
        db.take_turns()
        name = players.get(db, name).name
        if not duration_ms:
            queries.lift(db, name)
        elif (digest := queries.address_of(db, name)).startswith(self._prefix):
            queries.shut(db, name, digest, now_ms() + duration_ms)
        else:
            raise Refused(Code.NOT_ALLOWED, Reason.ADDRESS_UNKNOWN(name=name))
        return name

    def listed(self, db: Database) -> list[Shut]:
        return queries.shut_addresses(db, self._prefix, now_ms())

    def _digest(self, address: str) -> str:
        return self._prefix + self._hash(address)[:24]

    def _hash(self, text: str) -> str:
        return hmac.new(self._key, text.encode(), "sha256").hexdigest()

    async def _forget(self) -> None:
        while await self._journal.write(queries.forget_some, now_ms(), _FORGOTTEN_AT_ONCE):
            pass
