"""Tournaments, their entrants and their fixtures."""

from collections.abc import Iterable, Sequence

import msgspec

from ketting.protocol import Code, Fixture, Fixtures, Player, Refused
from ketting.protocol.codec import to_json
from ketting.text import quoted
from ketting_server.contest.records import Linked, Plan, Tournament
from ketting_server.store import ids
from ketting_server.store.database import Database, as_one_text, in_order, marks
from ketting_server.store.listings import read_cursor

_PAGE_SEATS = 2_000
_read_fixtures = msgspec.json.Decoder(list[tuple[int, Fixture]]).decode


def find_created(db: Database, key: str) -> str | None:
    code: str | None = db.value("SELECT code FROM tournaments WHERE creation_key = ?", key)
    return code


def count_waiting(db: Database, organiser: str) -> int:
    query = "SELECT count(*) FROM tournaments WHERE organiser = ? AND status = 'waiting'"
    return int(db.value(query, organiser))


def insert(db: Database, key: str, organiser: str, plan: Plan) -> None:
    """Does nothing if the key, or the code that it draws, is taken."""
    row = (ids.new_id(ids.CODE_LENGTH), key, organiser, "waiting", 0, to_json(plan).decode())
    db.insert("tournaments", [row], unless_there=True)


def get(db: Database, code: str) -> Tournament:
    query = "SELECT organiser, status, version, plan FROM tournaments WHERE code = ?"
    if not ids.could_be_id(code) or (row := db.row(query, code)) is None:
        raise Refused(Code.NO_TOURNAMENT, f"there is no tournament {quoted(code)}")
    rows = db.rows("SELECT name, bot FROM entrants WHERE tournament = ? ORDER BY position", code)
    entrants = [Player(name, bool(bot)) for name, bot in rows]
    return Tournament(
        code, row[0], row[1], row[2], msgspec.json.decode(row[3], type=Plan), entrants
    )


def get_for_change(db: Database, code: str) -> Tournament:
    """Raise the version, which also makes other nodes' changes wait for this one."""
    db.lock("tournaments")  # before the row's own lock, or a game's end could deadlock with this
    if ids.could_be_id(code):
        db.run("UPDATE tournaments SET version = version + 1 WHERE code = ?", code)
    return get(db, code)


def set_status(db: Database, code: str, status: str) -> None:
    db.run("UPDATE tournaments SET status = ? WHERE code = ?", status, code)


def versions(db: Database, codes: Sequence[str]) -> dict[str, int]:
    query = f"SELECT code, version FROM tournaments WHERE code IN {marks(len(codes))}"
    return dict(db.rows(query, *codes))


def takes_part(db: Database, code: str, name: str) -> bool:
    query = (
        "SELECT 1 FROM entrants WHERE tournament = ? AND name = ?"
        " UNION SELECT 1 FROM tournaments WHERE code = ? AND organiser = ?"
    )
    return bool(ids.could_be_id(code) and db.row(query, code, name, code, name))


def add_entrant(db: Database, code: str, player: Player, position: int) -> None:
    db.insert("entrants", [(code, player.name, int(player.bot), position)])


def remove_entrant(db: Database, code: str, name: str) -> None:
    db.run("DELETE FROM entrants WHERE tournament = ? AND name = ?", code, name)


def add_fixtures(db: Database, code: str, drawn: Iterable[tuple[int, Linked]]) -> None:
    """Each comes with the number of its board."""
    rows = [
        (code, number, None, board, to_json(fixture).decode())
        for number, (board, fixture) in enumerate(drawn)
    ]
    db.insert("fixtures", rows)


def drop_unopened_fixtures(db: Database, code: str) -> list[int]:
    """Returns the numbers of the others."""
    db.run("DELETE FROM fixtures WHERE tournament = ? AND room IS NULL", code)
    return [each for (each,) in db.rows("SELECT number FROM fixtures WHERE tournament = ?", code)]


def fixture_number(db: Database, room: str) -> int:
    return int(db.value("SELECT number FROM fixtures WHERE room = ?", room))


def board_number(db: Database, code: str, number: int) -> int:
    query = "SELECT board FROM fixtures WHERE tournament = ? AND number = ?"
    return int(db.value(query, code, number))


def fixture(db: Database, code: str, number: int) -> Linked:
    query = "SELECT fixture FROM fixtures WHERE tournament = ? AND number = ?"
    return msgspec.json.decode(db.value(query, code, number), type=Linked)


def save_fixture(db: Database, code: str, number: int, fixture: Linked) -> None:
    db.run(
        "UPDATE fixtures SET room = ?, fixture = ? WHERE tournament = ? AND number = ?",
        *(fixture.room, to_json(fixture).decode(), code, number),
    )


def fixtures(db: Database, code: str) -> list[Fixture]:
    query = f"SELECT {as_one_text('number', 'fixture')} FROM fixtures WHERE tournament = ?"
    return in_order(_read_fixtures, db.value(query, code))


def schedule(db: Database, code: str, after: str | None) -> Fixtures:
    page = _PAGE_SEATS // get(db, code).plan.boards[0]["seats"]
    every, start = fixtures(db, code), read_cursor(after, 0)
    end = start + page
    return Fixtures(code, every[start:end], str(end) if end < len(every) else None)
