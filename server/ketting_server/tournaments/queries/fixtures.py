"""A tournament's games. Which room one has is in the column, whatever its JSON says."""

from collections.abc import Sequence

import msgspec

from ketting.protocol import Fixture, Fixtures, RoomSummary
from ketting.protocol.codec import as_text
from ketting_server.store.damage import Damaged, reading
from ketting_server.store.database import Database, Row, as_one_text, marks
from ketting_server.store.listings import read_cursor
from ketting_server.tournaments.rules.records import Slot

_PAGE_SEATS = 2_000
_READ_AT_ONCE = 1_000  # decoding holds the GIL
_COLUMNS = "number, board, room, fixture"
_AS_JSON = (
    """'[' || board || ',' || coalesce('"' || room || '"', 'null') || ',' || fixture || ']'"""
)
# One value, as PostgreSQL's driver is slow with each parameter.
_ADD = (
    "INSERT INTO fixtures SELECT game->>0, (game->>1)::integer, NULL, (game->>3)::integer, game->>4"
    " FROM json_array_elements(?::json) AS game"
)

_read_one = msgspec.json.Decoder(Fixture).decode
_read_many = msgspec.json.Decoder(list[tuple[int, tuple[int, str | None, Fixture]]]).decode


def add(db: Database, code: str, slots: Sequence[Slot]) -> None:
    rows = [(code, at, None, board, as_text(fixture)) for at, board, fixture in slots]
    if db.shared:
        db.run(_ADD, as_text(rows))
    else:
        db.insert("fixtures", rows)


def save(db: Database, code: str, slot: Slot) -> None:
    db.run(
        "UPDATE fixtures SET room = ?, fixture = ? WHERE tournament = ? AND number = ?",
        *(slot.fixture.room, as_text(slot.fixture), code, slot.number),
    )


def release_room_id(db: Database, room: str) -> None:
    """Take a new room's id off the old game that had it until its room was pruned."""
    db.run("UPDATE fixtures SET room = NULL WHERE room = ?", room)


def delete(db: Database, code: str, numbers: Sequence[int]) -> None:
    # Without the range, PostgreSQL goes through all of a new tournament's rows.
    where = f"tournament = ? AND number BETWEEN ? AND ? AND number IN {marks(len(numbers))}"
    db.run(f"DELETE FROM fixtures WHERE {where}", code, min(numbers), max(numbers), *numbers)


def tournament_of(db: Database, room: str) -> str | None:
    code: str | None = db.value("SELECT tournament FROM fixtures WHERE room = ?", room)
    return code


def in_room(db: Database, code: str, room: str) -> Slot:
    query = f"SELECT {_COLUMNS} FROM fixtures WHERE room = ? AND tournament = ?"
    if (row := db.row(query, room, code)) is None:
        raise Damaged(f"tournament {code} is damaged: it has no game for room {room}")
    return read_row(code, row)


def ended_among(db: Database, rooms: Sequence[str]) -> list[RoomSummary]:
    query = (
        f"SELECT id, summary FROM rooms WHERE ended_at IS NOT NULL AND id IN {marks(len(rooms))}"
    )
    ended = []
    for id_, summary in db.rows(query, *rooms) if rooms else ():
        with reading(f"the summary of room {id_}"):
            ended.append(msgspec.json.decode(summary, type=RoomSummary))
    return ended


def load(db: Database, code: str) -> list[Slot]:
    last = db.value("SELECT max(number) FROM fixtures WHERE tournament = ?", code)
    slots: list[Slot] = []
    while last is not None and (not slots or slots[-1].number < last):
        slots += _from(db, code, slots[-1].number + 1 if slots else 0, _READ_AT_ONCE)
    return slots


def page(db: Database, code: str, seats: int, after: str | None) -> Fixtures:
    size = _PAGE_SEATS // seats
    slots = _from(db, code, min(read_cursor(after, 0), 2**31 - 1), size + 1)
    following = str(slots[size].number) if len(slots) > size else None
    return Fixtures(code, [slot.fixture for slot in slots[:size]], following)


def rows(db: Database, code: str) -> list[Row]:
    return db.rows(f"SELECT {_COLUMNS} FROM fixtures WHERE tournament = ? ORDER BY number", code)


def read_row(code: str, row: Row) -> Slot:
    number, board, room, text = row
    with reading(f"game {number} of tournament {code}"):
        return _slot(number, board, room, _read_one(text))


def _from(db: Database, code: str, first: int, most: int) -> list[Slot]:
    some = f"SELECT {_COLUMNS} FROM fixtures WHERE tournament = ? AND number >= ?"
    some += f" ORDER BY number LIMIT {most}"
    text = db.value(f"SELECT {as_one_text('number', _AS_JSON)} FROM ({some}) AS page", code, first)
    try:
        return [_slot(number, *rest) for number, rest in sorted(_read_many(f"[{text or ''}]"))]
    except (ValueError, msgspec.DecodeError):  # only a row at a time can name the one at fault
        return [read_row(code, row) for row in db.rows(some, code, first)]


def _slot(number: int, board: int, room: str | None, fixture: Fixture) -> Slot:
    if fixture.places is not None and len(fixture.places) != len(fixture.names):
        raise ValueError("its places don't go with its names")
    fixture.room = room
    return Slot(number, int(board), fixture)
