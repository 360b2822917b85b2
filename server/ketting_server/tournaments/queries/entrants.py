"""Who has entered a tournament, and how they have played."""

from collections.abc import Sequence

import msgspec

from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.rooms.conduct import Conduct
from ketting_server.store.damage import reading
from ketting_server.store.database import Database, as_one_text, in_order, marks

_CONDUCT = ("crashes", "timeouts", "illegal", "turns", "total_ms", "longest_ms")
_COLUMNS = ("name", "entrants.bot", "status", "late", "byes", "expelled", "banned", *_CONDUCT)
# As text, since JSON can't hold all that a damaged row may.
_AS_JSON = f"{{json_array}}({', '.join(f'CAST({column} AS TEXT)' for column in _COLUMNS)})"

_read_many = msgspec.json.Decoder(list[tuple[int, list[str | None]]]).decode


def load(db: Database, code: str) -> list[Entrant]:
    """The entrants in the order of entry. A banned name is removed while the ban lasts."""
    # As one value: this runs within commits, and the driver lets go of the GIL for every row.
    text = db.value(
        f"SELECT {as_one_text('position', _AS_JSON)}"
        " FROM entrants LEFT JOIN players USING (name) WHERE tournament = ?",
        code,
    )
    with reading(f"an entrant of tournament {code}"):
        rows = in_order(_read_many, text)
    return [_entrant(code, row) for row in rows]


def has_entered(db: Database, code: str, name: str) -> bool:
    query = "SELECT 1 FROM entrants WHERE tournament = ? AND name = ? AND status != 'barred'"
    return db.row(query, code, name) is not None


def add(db: Database, code: str, entrant: Entrant, position: int) -> None:
    row = (code, entrant.name, int(entrant.bot), position, int(entrant.late))
    db.insert("entrants (tournament, name, bot, position, late)", [row])


def delete(db: Database, code: str, name: str) -> None:
    db.run("DELETE FROM entrants WHERE tournament = ? AND name = ?", code, name)


def set_expelled(db: Database, code: str, name: str, expelled: bool) -> None:
    change = "UPDATE entrants SET expelled = ? WHERE tournament = ? AND name = ?"
    db.run(change, int(expelled), code, name)


def set_status(db: Database, code: str, names: Sequence[str], status: Status, *of: Status) -> None:
    """Change those who have one of the statuses `of`, or any if none is given."""
    if names:
        were = [each.value for each in of or Status]
        db.run(
            "UPDATE entrants SET status = ? WHERE tournament = ?"
            f" AND name IN {marks(len(names))} AND status IN {marks(len(were))}",
            *(status.value, code, *names, *were),
        )


def add_bye(db: Database, code: str, names: Sequence[str]) -> None:
    if names:
        where = f"tournament = ? AND name IN {marks(len(names))}"
        db.run(f"UPDATE entrants SET byes = byes + 1 WHERE {where}", code, *names)


def add_conduct(db: Database, code: str, name: str, game: Conduct) -> None:
    db.run(
        "UPDATE entrants SET crashes = crashes + ?, timeouts = timeouts + ?, illegal = illegal + ?,"
        " turns = turns + ?, total_ms = total_ms + ?,"
        " longest_ms = CASE WHEN longest_ms > ? THEN longest_ms ELSE ? END"
        " WHERE tournament = ? AND name = ?",
        *(game.crashes, game.timeouts, game.illegal, game.turns, game.total_ms),
        *(game.longest_ms, game.longest_ms, code, name),
    )


def _entrant(code: str, row: list[str | None]) -> Entrant:
    name, bot, status, late, byes, expelled, banned, *conduct = row
    with reading(f"entrant {name!r} of tournament {code}"):
        if banned == "1" and status != Status.BARRED:
            status = Status.REMOVED
        fields = {"name": name, "bot": bot, "status": status, "late": late, "byes": byes}
        rest = {"expelled": expelled, "conduct": dict(zip(_CONDUCT, conduct, strict=True))}
        return msgspec.convert(fields | rest, Entrant, strict=False)
