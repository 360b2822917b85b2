"""A node's three ways into the database, each a thread with a connection of its own."""

from ketting_server.store.database import Database
from ketting_server.store.journal import Journal
from ketting_server.store.thread import DatabaseThread


class Store:
    def __init__(self, db: Database, node: str, alone: bool) -> None:
        self.journal = Journal(db, node, alone)
        #: For what a player needs in order to play: short look-ups by a key.
        self.reader = DatabaseThread(db.another())
        #: For all that can take long, such as lists, histories and standings.
        self.slow_reader = DatabaseThread(db.another())

    def close(self) -> None:
        for part in (self.slow_reader, self.reader, self.journal):
            part.close()
