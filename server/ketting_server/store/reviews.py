"""The reviews of finished games, in pieces that are stored as they are made."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ketting.chain.review import ReviewedTurn
from ketting.protocol import Review
from ketting.protocol.codec import to_json
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database, Row

#: Stored pieces start at multiples of this, so two nodes that make the same one add it once.
PIECE_TURNS = 4
_PAGE_PIECES = 50

_PIECES = "SELECT id, start, piece FROM reviews JOIN rooms ON number = room"


class Piece(Struct):
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None  # in the last piece


def add(db: Database, room: str, start: int, piece: Piece) -> None:
    db.run(
        "INSERT INTO reviews SELECT number, ?, ? FROM rooms WHERE id = ? ON CONFLICT DO NOTHING",
        *(start, to_json(piece).decode(), room),
    )


def page(db: Database, room: str, after: int) -> Review:
    """Some of the stored turns that follow the first `after`."""
    review = Review(room, [])
    query = f"{_PIECES} WHERE id = ? AND start >= ? ORDER BY start LIMIT {_PAGE_PIECES}"
    for row in db.rows(query, room, after - PIECE_TURNS) if ids.could_be_id(room) else ():
        piece = _read(row)
        review.turns += piece.turns[max(after - row[1], 0) :]
        review.accuracy = piece.accuracy
    return review


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(_PIECES), _read)


def _read(row: Row) -> Piece:
    room, _, piece = row
    with reading(f"the review of room {ids.label_of(room)}"):
        return msgspec.json.decode(piece, type=Piece)
