"""A node's three ways into the database, each a thread with a connection of its own."""

from ketting_server.store.database import Database
from ketting_server.store.journal import Journal
from ketting_server.store.worker import Worker


class Store:
    def __init__(self, db: Database, node: str, alone: bool) -> None:
        self.journal = Journal(db, node, alone)
        self.reader = Worker(db.another())
        # Replaying a long game takes a while, and must not keep players from their own.
        self.archive = Worker(db.another())

    def close(self) -> None:
        for part in (self.archive, self.reader, self.journal):
            part.close()
