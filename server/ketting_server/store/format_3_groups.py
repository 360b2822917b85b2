"""The part of format 3 that puts the rosters and organisers of everything in the same tables."""

import json
from collections.abc import Iterator
from typing import Any

from ketting_server.store.database import Database, Row

# `roster` is the code of a group, or of a tournament or league that has none.
# `event` numbers what was opened for a group, and `group_code` alone what followed from that.
_TABLES = """
    CREATE TABLE groups (
        code TEXT PRIMARY KEY,
        creation_key TEXT NOT NULL UNIQUE,
        organiser TEXT NOT NULL,
        title TEXT NOT NULL,
        created_at BIGINT NOT NULL,
        events INTEGER NOT NULL DEFAULT 0,
        deleted INTEGER NOT NULL DEFAULT 0,
        change_key TEXT
    );
    CREATE INDEX groups_by_organiser ON groups (organiser);
    CREATE INDEX groups_deleted ON groups (code) WHERE deleted = 1;
    CREATE TABLE members (
        roster TEXT NOT NULL,
        number INTEGER NOT NULL,
        listed_as TEXT NOT NULL,
        name TEXT,
        bound INTEGER NOT NULL,
        removed INTEGER NOT NULL,
        student_id TEXT,
        invitation TEXT UNIQUE,
        PRIMARY KEY (roster, number)
    );
    CREATE INDEX members_by_name ON members (name, roster);
    CREATE TABLE organisers (
        roster TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (roster, name)
    );
    CREATE INDEX organisers_by_name ON organisers (name);
    INSERT INTO organisers SELECT tournament, name FROM co_organisers;
    INSERT INTO organisers SELECT league, name FROM league_organisers;
    CREATE TABLE puzzle_sets (
        group_code TEXT NOT NULL,
        title TEXT NOT NULL,
        game TEXT NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (group_code, title)
    );
    ALTER TABLE name_changes ADD COLUMN group_code TEXT;
    ALTER TABLE entrants ADD COLUMN expelled INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE league_entrants ADD COLUMN expelled INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD COLUMN projector TEXT;
    CREATE INDEX rooms_by_projector ON rooms (projector) WHERE projector IS NOT NULL
"""
_IN_EACH_KIND = """
    ALTER TABLE KIND ADD COLUMN group_code TEXT;
    ALTER TABLE KIND ADD COLUMN event INTEGER;
    CREATE INDEX KIND_by_group ON KIND (group_code, event) WHERE group_code IS NOT NULL
"""
_AFTERWARDS = """
    CREATE INDEX rooms_of_groups_by_owner ON rooms (owner)
        WHERE group_code IS NOT NULL AND ended_at IS NULL;
    DROP TABLE co_organisers;
    DROP TABLE league_organisers;
    ALTER TABLE entrants DROP COLUMN listed_as;
    ALTER TABLE league_entrants DROP COLUMN listed_as;
    ALTER TABLE leagues DROP COLUMN roster
"""
_ENTERED = "SELECT listed_as, name FROM {} = ? AND listed_as IS NOT NULL ORDER BY {}, name"


def add_groups(db: Database) -> None:
    kinds = (_IN_EACH_KIND.replace("KIND", each) for each in ("rooms", "tournaments", "leagues"))
    _run(db, _TABLES, *kinds)
    entered = _ENTERED.format("entrants WHERE tournament", "status IN ('removed', 'barred')")
    for code, text in db.rows("SELECT code, plan FROM tournaments"):
        plan = _read(text)
        if isinstance(plan, dict) and "roster" in plan:
            db.insert("members", list(_members(code, plan.pop("roster"), db.rows(entered, code))))
            text = json.dumps(plan, ensure_ascii=False, separators=(",", ":"))
            db.run("UPDATE tournaments SET plan = ? WHERE code = ?", text, code)
        else:
            db.insert("members", list(_members(code, [], db.rows(entered, code))))
    entered = _ENTERED.format("league_entrants WHERE league", "removed")
    for code, text in db.rows("SELECT code, roster FROM leagues"):
        db.insert("members", list(_members(code, _read(text), db.rows(entered, code))))
    _run(db, _AFTERWARDS)


def _members(code: str, lines: Any, entered: list[Row]) -> Iterator[Row]:
    """Give each line to whoever entered under it. Those left over are no longer listed."""
    if not isinstance(lines, list):
        lines = ["Erased 000000"]  # a damaged roster must not open its event to everybody
    for number, line in enumerate(map(str, lines), 1):
        holder = next((each for each in entered if each[0] == line), None)
        if holder:
            entered.remove(holder)
        yield code, number, line, holder and holder[1], int(bool(holder)), 0, None, None
    for number, (line, name) in enumerate(entered, len(lines) + 1):
        yield code, number, line, name, 1, 1, None, None


def _read(text: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError):
        return None


def _run(db: Database, *scripts: str) -> None:
    for statement in ";".join(scripts).split(";"):
        db.run(statement)
