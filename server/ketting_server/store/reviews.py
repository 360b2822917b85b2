"""The reviews of finished games, in pieces that are stored as they are made."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ketting.chain.review import ReviewedTurn
from ketting.protocol.codec import to_json
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database, Row

#: Stored pieces start at multiples of this, so two nodes that make the same one add it once.
PIECE_TURNS = 4
_PAGE_PIECES = 50

_OF_ROOMS = "SELECT start, piece, id FROM reviews JOIN rooms ON number = room"
_OF_LEAGUES = "SELECT start, piece, league, number FROM league_reviews"
_LEAGUE_GAME = "league = ? AND number = ?"

#: A room's id, or a league's code and the number of one of its games.
Subject = str | tuple[str, int]


class Piece(Struct):
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None  # in the last piece


def add(db: Database, subject: Subject, start: int, piece: Piece) -> None:
    """A game that has been deleted meanwhile gets nothing."""
    if isinstance(subject, str):
        rows = "reviews SELECT number, ?, ? FROM rooms WHERE id = ?"
    else:
        rows = f"league_reviews SELECT league, number, ?, ? FROM league_games WHERE {_LEAGUE_GAME}"
    insert = f"INSERT INTO {rows} ON CONFLICT DO NOTHING"
    db.run(insert, start, to_json(piece).decode(), *_key(subject))


def page(db: Database, subject: Subject, after: int) -> Piece:
    """Some of the stored turns that follow the first `after`."""
    found, key = Piece([]), _key(subject)
    own = f"{_OF_ROOMS} WHERE id = ?" if len(key) == 1 else f"{_OF_LEAGUES} WHERE {_LEAGUE_GAME}"
    query = f"{own} AND start >= ? ORDER BY start LIMIT {_PAGE_PIECES}"
    for row in db.rows(query, *key, after - PIECE_TURNS) if ids.could_be_id(key[0]) else ():
        piece = _read(row)
        found.turns += piece.turns[max(after - row[0], 0) :]
        found.accuracy = piece.accuracy
    return found


def find_damage(db: Database) -> Iterator[Damaged]:
    for query in (_OF_ROOMS, _OF_LEAGUES):
        yield from damage_in(db.batches(query), _read)


def _key(subject: Subject) -> tuple[str] | tuple[str, int]:
    return (subject,) if isinstance(subject, str) else subject


def _read(row: Row) -> Piece:
    _, piece, code, *number = row
    game = f"game {number[0]} of league {code}" if number else f"room {ids.label_of(code)}"
    with reading(f"the review of {game}"):
        return msgspec.json.decode(piece, type=Piece)
