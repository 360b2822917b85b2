"""The last step of erasing a name or deleting a group: wiping the rows from the files."""

import logging
from time import monotonic

from ketting.protocol import Code, Refused
from ketting_server.accounts import transactions
from ketting_server.rooms.records import NameChange
from ketting_server.store.journal import Journal
from ketting_server.store.migrations import TABLES

log = logging.getLogger(__name__)

_RETRY_SECONDS = 60  # an attempt holds up the moves, also one that fails
_PATIENT_TRIES = 20
_REST_PER_SECOND = 500


class Wiping:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._tried: set[NameChange] = set()
        self._failure: str | None = None
        self._retry_at = self._rest_until = 0.0
        self._waits = 0

    async def advance(self, erasures: set[NameChange]) -> None:
        """Wipe for all of these at once, and forget them unless a reader is in the way."""
        maintain, began = self._journal.maintain, monotonic()
        # Anybody can delete a group, and a wipe holds up the moves.
        if all(each.group for each in erasures) and began < self._rest_until:
            return
        if not erasures <= self._tried or (self._failure and monotonic() > self._retry_at):
            self._failure, self._waits = None, 0
            try:
                await maintain(lambda db: db.vacuum((*TABLES, "tickets")))
            except Exception as error:  # noqa: BLE001 (a full disk or damage must end no server)
                self._failure, self._retry_at = str(error), monotonic() + _RETRY_SECONDS
                log.error("can't wipe an erased name from the database's free space: %s", error)
            self._tried = erasures
            self._rest_until = began + _REST_PER_SECOND * (monotonic() - began)
        # Also after a failure, whose writes may have filled the disk.
        if not await maintain(lambda db: db.empty_log()):
            self._waits += 1
            if self._waits == _PATIENT_TRIES:
                log.warning("an erasure waits for a reader of the database, such as a backup")
        elif not self._failure:
            await self._journal.write(transactions.note_wiped, erasures)

    def check(self, erasure: NameChange) -> None:
        """Refuse to wait any longer for a wipe that has failed."""
        if self._failure and erasure in self._tried:
            raise Refused(
                Code.NOT_ALLOWED,
                f"the name is erased, but still in the database's free space: {self._failure};"
                " the server tries again every minute",
            )
