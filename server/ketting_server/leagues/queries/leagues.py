"""Leagues and their organisers. A row that makes no sense raises `Damaged`."""

from collections.abc import Iterator

import msgspec

from ketting.games import CHAIN
from ketting.protocol import Code, Refused
from ketting.protocol.codec import as_text
from ketting.protocol.groups import GroupEvent
from ketting.protocol.leagues import Leagues, LeagueSummary
from ketting.text import quoted
from ketting_server.leagues.rules.records import Final, LeaguePlan, LeagueStage, StoredLeague
from ketting_server.rosters import events, organisers
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import Database, Row, now_ms
from ketting_server.store.listings import NOT_SHUT_OUT

#: Longer than a tournament's, by which the lobby tells them apart.
CODE_LENGTH = 14

_LISTED = 200
_COLUMNS = "code, organiser, stage, plan, deadline, final, revision, games, worked_at, group_code"
_OF_PLAYER = (
    "code IN (SELECT code FROM leagues WHERE organiser = ?"
    " UNION SELECT roster FROM organisers WHERE name = ?"
    " UNION SELECT league FROM league_entrants WHERE name = ?)"
)

_read_plan = msgspec.json.Decoder(LeaguePlan).decode
_read_final = msgspec.json.Decoder(Final).decode


def count_of(db: Database, organiser: str) -> int:
    return int(db.value("SELECT count(*) FROM leagues WHERE organiser = ?", organiser))


def insert(db: Database, key: str, organiser: str, plan: LeaguePlan) -> None:
    """Add a league, unless the key, or the code that it draws, is taken."""
    columns, now = "code, creation_key, organiser, stage, plan, created_at, changed_at", now_ms()
    row = (ids.new_id(CODE_LENGTH), key, organiser, LeagueStage.OPEN.value, as_text(plan), now, now)
    db.insert(f"leagues ({columns})", [row], unless_there=True)


def get(db: Database, code: str) -> StoredLeague:
    league = _league(_row(db, code, _COLUMNS))
    helpers = organisers.beside(db, league.group or code, league.organiser)
    return league._replace(co_organisers=helpers)


def organiser_and_group(db: Database, code: str) -> tuple[str, str | None]:
    organiser, group = _row(db, code, "organiser, group_code")
    return organiser, group


def get_for_change(db: Database, code: str) -> StoredLeague:
    """Read a league, and keep other nodes' changes waiting for this one."""
    db.take_turns()
    return get(db, code)


def note_change(db: Database, code: str) -> None:
    change = "revision = revision + 1, changed_at = ?"
    db.run(f"UPDATE leagues SET {change} WHERE code = ?", now_ms(), code)


def note_change_of_player(db: Database, name: str) -> list[str]:
    """Raise the revision of the leagues that a player is in, and return their codes."""
    db.take_turns()
    change = f"UPDATE leagues SET revision = revision + 1 WHERE {_OF_PLAYER} RETURNING code"
    return [code for (code,) in db.rows(change, *[name] * 3)]


def note_worker(db: Database, code: str, now: int) -> None:
    db.run("UPDATE leagues SET worked_at = ? WHERE code = ?", now, code)


def count_game(db: Database, code: str) -> None:
    db.run("UPDATE leagues SET games = games + 1 WHERE code = ?", code)


def take_numbers(db: Database, code: str, count: int) -> range:
    """Reserve numbers for new games. None is given twice, so no late report fits another game."""
    change = "UPDATE leagues SET last_game = last_game + ? WHERE code = ? RETURNING last_game"
    last = db.value(change, count, code)
    return range(last - count + 1, last + 1)


def set_plan(db: Database, code: str, plan: LeaguePlan) -> None:
    db.run("UPDATE leagues SET plan = ? WHERE code = ?", as_text(plan), code)


def set_deadline(db: Database, code: str, deadline: int | None) -> None:
    db.run("UPDATE leagues SET deadline = ? WHERE code = ?", deadline, code)


def set_stage(db: Database, code: str, stage: LeagueStage, final: Final | None) -> None:
    change = "UPDATE leagues SET stage = ?, final = ? WHERE code = ?"
    db.run(change, stage.value, final and as_text(final), code)


def set_count(db: Database, code: str, games: int) -> None:
    db.run("UPDATE leagues SET games = ? WHERE code = ?", games, code)


def takes_part(db: Database, code: str, name: str) -> bool:
    query = f"SELECT 1 FROM leagues WHERE code = ? AND {_OF_PLAYER}"
    return bool(ids.could_be_id(code) and db.row(query, code, *[name] * 3))


def codes_with(db: Database, name: str) -> list[str]:
    query = f"SELECT code FROM leagues WHERE {_OF_PLAYER}"
    return [code for (code,) in db.rows(query, *[name] * 3)]


def of_player(db: Database, name: str) -> Leagues:
    query = f"SELECT {_COLUMNS} FROM leagues WHERE {_OF_PLAYER} AND {NOT_SHUT_OUT}"
    rows = db.rows(f"{query} ORDER BY created_at DESC LIMIT {_LISTED}", *[name] * 5)
    found = readable(rows, _league)
    return Leagues(
        [
            LeagueSummary(it.code, it.plan.title, it.stage.value, it.organiser, it.deadline)
            for it in found
        ]
    )


def of_group(db: Database, group: str, condition: str, *values: object) -> list[GroupEvent]:
    def event(row: Row) -> GroupEvent:
        it = _league(row[2:])
        status = "over" if it.stage is LeagueStage.OVER else "playing"
        return GroupEvent(row[0], "league", it.code, it.plan.title, CHAIN.name, status, row[1])

    query = f"SELECT event, created_at, {_COLUMNS} FROM leagues WHERE group_code = ?"
    return list(map(event, db.rows(f"{query} AND {condition}", group, *values)))


def one_ended_before(db: Database, time: int) -> str | None:
    """A league whose final has been played out, and in which nothing has changed since then."""
    over = "stage = 'over' AND games > 0 AND group_code IS NULL"
    code: str | None = db.value(
        f"SELECT code FROM leagues WHERE changed_at < ? AND {over} LIMIT 1", time
    )
    return code


def delete(db: Database, code: str) -> None:
    """Delete a league whose versions and games are gone."""
    events.delete_people(db, code)
    db.run("DELETE FROM league_entrants WHERE league = ?", code)
    db.run("DELETE FROM leagues WHERE code = ?", code)


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(f"SELECT {_COLUMNS} FROM leagues"), _league)


def _row(db: Database, code: str, columns: str) -> Row:
    query = f"SELECT {columns} FROM leagues WHERE code = ?"
    if not (ids.could_be_id(code) and (row := db.row(query, code))):
        raise Refused(Code.NO_LEAGUE, f"there is no league {quoted(code)}")
    return row


def _league(row: Row) -> StoredLeague:
    code, organiser, stage, plan, deadline, final, *counts, group = row
    with reading(f"league {code}"):
        plan, final = _read_plan(plan), final and _read_final(final)
        assert plan.seats > 1, "too few seats"
        assert (final is None) == (stage == LeagueStage.OPEN), "the final does not fit the stage"
        deadline = msgspec.convert(deadline, int | None)
        rest = msgspec.convert([*counts, group], tuple[int, int, int, str | None])
        return StoredLeague(code, organiser, [], LeagueStage(stage), plan, deadline, final, *rest)
