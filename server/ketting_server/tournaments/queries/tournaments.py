"""Tournaments and their organisers. A row that makes no sense raises `Damaged`."""

import re
from collections.abc import Sequence

import msgspec

from ketting.protocol import Code, Refused, Tournaments, TournamentSummary
from ketting.protocol.codec import as_text
from ketting.protocol.groups import GroupEvent
from ketting.reasons import Reason
from ketting_server.pairing.entrants import Status
from ketting_server.rosters import members, organisers
from ketting_server.store import ids
from ketting_server.store.damage import readable, reading
from ketting_server.store.database import Database, Row, marks, now_ms
from ketting_server.store.listings import NOT_SHUT_OUT, PAGE, bad_cursor
from ketting_server.tournaments.queries import entrants
from ketting_server.tournaments.rules.records import Tournament, TournamentPlan

_CODES_AT_ONCE = 500
_OF_PLAYER = (
    "code IN (SELECT code FROM tournaments WHERE organiser = ?"
    " UNION SELECT roster FROM organisers WHERE name = ?"
    " UNION SELECT tournament FROM entrants WHERE name = ? AND status != 'barred')"
)

_read_plan = msgspec.json.Decoder(TournamentPlan).decode


def count_of(db: Database, organiser: str) -> tuple[int, int, int]:
    """An organiser's tournaments: all, those that wait, and those that run or are set to."""
    row = db.row(
        "SELECT count(*), count(*) FILTER (WHERE status = 'waiting'),"
        " count(*) FILTER (WHERE status = 'playing' AND ending IS NULL OR starts_at IS NOT NULL)"
        " FROM tournaments WHERE organiser = ?",
        organiser,
    )
    assert row
    return row[0], row[1], row[2]


def insert(db: Database, key: str, organiser: str, plan: TournamentPlan) -> None:
    """Add a tournament, unless the key, or the code that it draws, is taken."""
    columns = "code, creation_key, organiser, status, version, plan, created_at, rests_at"
    code, text = ids.new_id(ids.CODE_LENGTH), as_text(plan)
    row = (code, key, organiser, "waiting", 0, text, now_ms(), 0 if plan.is_slow else None)
    db.insert(f"tournaments ({columns})", [row], unless_there=True)


def get(db: Database, code: str) -> Tournament:
    organiser, status, version_, step, plan, *rest = _row(
        db, code, "organiser, status, version, step, plan, starts_at, seed, ending, group_code"
    )
    with reading(f"the plan of tournament {code}"):
        plan = _read_plan(plan)
        assert plan.seats > 1, "too few seats"
    everyone = entrants.load(db, code)
    taking_part = [each for each in everyone if each.status is not Status.BARRED]
    barred = [each.name for each in everyone if each.status is Status.BARRED]
    roster = rest[-1] or code
    people = organisers.beside(db, roster, organiser), members.count(db, roster)
    return Tournament(
        code, organiser, status, version_, step, plan, taking_part, barred, *people, *rest
    )


def get_for_change(db: Database, code: str) -> Tournament:
    """Read a tournament, and keep other nodes' changes waiting. To change it, call `take_step`."""
    db.take_turns()
    return get(db, code)


def take_step(db: Database, code: str, after: int | None = None) -> bool:
    """Note a change, which drops the steps that were planned before it.

    Returns false, and changes nothing, if the latest step is no longer `after`.
    """
    db.take_turns()  # before the row's own lock, or a game's end could deadlock with this
    change = "UPDATE tournaments SET version = version + 1, step = step + 1"
    where = "WHERE code = ? AND step = coalesce(?, step)"
    return bool(ids.could_be_id(code) and db.run(f"{change} {where}", code, after))


def note_result(db: Database, code: str) -> None:
    db.take_turns()
    db.run("UPDATE tournaments SET version = version + 1 WHERE code = ?", code)


def note_change_of_player(db: Database, name: str) -> list[str]:
    """Take a step in every tournament that a player is in. Returns the unfinished ones."""
    db.take_turns()
    rows = db.rows(
        f"UPDATE tournaments SET version = version + 1, step = step + 1 WHERE {_OF_PLAYER}"
        " RETURNING code, status",
        *[name] * 3,
    )
    return [code for code, status in rows if status != "over"]


def set_plan(db: Database, code: str, plan: TournamentPlan) -> None:
    db.run("UPDATE tournaments SET plan = ? WHERE code = ?", as_text(plan), code)


def set_start_time(db: Database, code: str, starts_at: int | None) -> None:
    db.run("UPDATE tournaments SET starts_at = ? WHERE code = ?", starts_at, code)


def start(db: Database, code: str, seed: int | None) -> None:
    change = "status = 'playing', starts_at = NULL, seed = ?"
    db.run(f"UPDATE tournaments SET {change} WHERE code = ?", seed, code)


def forget_seed(db: Database, code: str) -> None:
    db.run("UPDATE tournaments SET seed = NULL WHERE code = ?", code)


def stop(db: Database, code: str) -> None:
    _stop(db, "code", code)


def stop_all_of(db: Database, organiser: str) -> None:
    _stop(db, "organiser", organiser)


def finish(db: Database, code: str) -> None:
    db.run("UPDATE tournaments SET status = 'over' WHERE code = ?", code)


def finish_if_stopped(db: Database, code: str) -> None:
    db.run("UPDATE tournaments SET status = 'over' WHERE code = ? AND ending IS NOT NULL", code)


def organiser_and_version(db: Database, code: str) -> tuple[str, int]:
    organiser, version = _row(db, code, "organiser, version")
    return organiser, version


def outline(db: Database, code: str) -> tuple[str, str, str | None]:
    """Its organiser, its status and its group, which even a damaged one has."""
    organiser, status, group = _row(db, code, "organiser, status, group_code")
    return organiser, status, group


def codes_with(db: Database, name: str) -> list[str]:
    """The tournaments that have this name, also as one that is kept out."""
    rows = db.rows(
        "SELECT code FROM tournaments WHERE organiser = ?"
        " UNION SELECT code FROM tournaments JOIN organisers ON roster = code WHERE name = ?"
        " UNION SELECT tournament FROM entrants WHERE name = ?",
        *(name, name, name),
    )
    return [code for (code,) in rows]


def versions(db: Database, codes: Sequence[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for start_at in range(0, len(codes), _CODES_AT_ONCE):
        some = codes[start_at : start_at + _CODES_AT_ONCE]
        query = f"SELECT code, version FROM tournaments WHERE code IN {marks(len(some))}"
        found |= dict(db.rows(query, *some))
    return found


def due_to_start(db: Database, now: int) -> list[str]:
    return [code for (code,) in db.rows("SELECT code FROM tournaments WHERE starts_at <= ?", now)]


def being_stopped(db: Database) -> list[str]:
    """Those that were told to stop, except slow ones, which are `restless` instead."""
    query = "SELECT code FROM tournaments WHERE status = 'playing' AND ending IS NOT NULL"
    return [code for (code,) in db.rows(f"{query} AND rests_at IS NULL")]


def restless(db: Database) -> list[Row]:
    """The code, organiser and version of each slow tournament that may have something to do."""
    where = "status = 'playing' AND rests_at < version"
    return db.rows(f"SELECT code, organiser, version FROM tournaments WHERE {where}")


def let_rest(db: Database, code: str, version: int) -> None:
    db.take_turns()
    db.run(
        "UPDATE tournaments SET rests_at = version WHERE code = ? AND version = ?", code, version
    )


def every_code(db: Database) -> list[str]:
    return [code for (code,) in db.rows("SELECT code FROM tournaments ORDER BY code")]


def of_group(db: Database, group: str, condition: str, *values: object) -> list[GroupEvent]:
    def event(row: Row) -> GroupEvent:
        number, code, plan, status, created_at = row
        with reading(f"the plan of tournament {code}"):
            plan = _read_plan(plan)
        return GroupEvent(number, "tournament", code, plan.title, plan.game, status, created_at)

    query = (
        "SELECT event, code, plan, status, created_at FROM tournaments"
        f" WHERE group_code = ? AND coalesce(ending, '') != 'called_off' AND {condition}"
    )
    return list(map(event, db.rows(query, group, *values)))


def delete_some(db: Database, code: str) -> None:
    some = f"SELECT number FROM fixtures WHERE tournament = ? LIMIT {_CODES_AT_ONCE}"
    if not db.run(f"DELETE FROM fixtures WHERE tournament = ? AND number IN ({some})", code, code):
        db.run("DELETE FROM entrants WHERE tournament = ?", code)
        db.run("DELETE FROM tournaments WHERE code = ?", code)


def page(
    db: Database, asker: str, everybodys: bool, status: str | None, after: str | None
) -> Tournaments:
    cursor = re.fullmatch("([0-9]{1,18}) ([0-9a-z]{1,64})", after or f"{10**17} 0")
    if cursor is None:
        raise bad_cursor()
    rows = db.rows(
        "SELECT created_at, code, plan, status, organiser, ending, starts_at, group_code,"
        " (SELECT count(*) FROM entrants WHERE tournament = code AND entrants.status != 'barred'),"
        " (SELECT entrants.status FROM entrants WHERE tournament = code AND name = ?)"
        " FROM tournaments WHERE (created_at, code) < (?, ?) AND status = coalesce(?, status)"
        f"{'' if everybodys else f' AND {_OF_PLAYER} AND {NOT_SHUT_OUT}'}"
        f" ORDER BY created_at DESC, code DESC LIMIT {PAGE + 1}",
        *(asker, int(cursor[1]), cursor[2], status),
        *([] if everybodys else [asker] * 5),
    )
    following = "{} {}".format(*rows[PAGE - 1]) if len(rows) > PAGE else None
    return Tournaments(readable(rows[:PAGE], _summary), following)


def _summary(row: Row) -> TournamentSummary:
    _, code, plan, status, organiser, ending, starts_at, group, count, own_status = row
    with reading(f"the plan of tournament {code}"):
        plan = _read_plan(plan)
    entered = own_status not in (None, Status.BARRED)
    return TournamentSummary(
        code, plan.title, plan.game, status, organiser, count, entered, ending, starts_at, group
    )


def _stop(db: Database, column: str, value: str) -> None:
    db.run(
        "UPDATE tournaments SET starts_at = NULL,"
        " ending = CASE status WHEN 'waiting' THEN 'called_off' ELSE 'stopped' END,"
        " status = CASE status WHEN 'waiting' THEN 'over' ELSE status END"
        f" WHERE {column} = ? AND status != 'over'",
        value,
    )


def _row(db: Database, code: str, columns: str) -> Row:
    query = f"SELECT {columns} FROM tournaments WHERE code = ?"
    if not ids.could_be_id(code) or (row := db.row(query, code)) is None:
        raise Refused(Code.NO_TOURNAMENT, Reason.UNKNOWN_TOURNAMENT(code=code))
    return row
