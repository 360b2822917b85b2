"""The reviews of finished games, in pieces that are stored as they are made."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ketting.chain.review import ReviewedTurn
from ketting.protocol.codec import as_text
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database, Row

#: Stored pieces start at multiples of this, so two nodes that make the same one add it once.
PIECE_TURNS = 4
_PAGE_PIECES = 50


class ReviewPiece(Struct):
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None  # in the last piece


class Shelf(NamedTuple):
    """Where the reviews of one kind of game are kept."""

    insert: str  # a table, and the query for its row from a start and a piece
    select: str  # a start, a piece, and the game's key
    where: str  # which game, by its key
    describe: Callable[..., str]  # a game, by its key

    def find_damage(self, db: Database) -> Iterator[Damaged]:
        return damage_in(db.batches(self.select), self.read)

    def read(self, row: Row) -> ReviewPiece:
        with reading(f"the review of {self.describe(*row[2:])}"):
            return msgspec.json.decode(row[1], type=ReviewPiece)


class Subject(NamedTuple):
    """A game that is reviewed."""

    shelf: Shelf
    key: tuple[object, ...]


OF_ROOMS = Shelf(
    "reviews SELECT number, ?, ? FROM rooms",
    "SELECT start, piece, id FROM reviews JOIN rooms ON number = room",
    "id = ?",
    lambda id_: f"room {ids.label_of(id_)}",
)


def add(db: Database, subject: Subject, start: int, piece: ReviewPiece) -> None:
    """Store a piece, unless its game has been deleted meanwhile."""
    shelf, key = subject
    insert = f"INSERT INTO {shelf.insert} WHERE {shelf.where} ON CONFLICT DO NOTHING"
    db.run(insert, start, as_text(piece), *key)


def page(db: Database, subject: Subject, after: int) -> ReviewPiece:
    """Some of the stored turns that follow the first `after`."""
    found, (shelf, key) = ReviewPiece([]), subject
    query = f"{shelf.select} WHERE {shelf.where} AND start >= ? ORDER BY start LIMIT {_PAGE_PIECES}"
    for row in db.rows(query, *key, after - PIECE_TURNS):
        piece = shelf.read(row)
        found.turns += piece.turns[max(after - row[0], 0) :]
        found.accuracy = piece.accuracy
    return found
