"""The part of format 3 for a club: long clocks, challenges, moderation and pushes."""

import json
from contextlib import suppress

from ketting_server.store.database import Database

# `due`, `wakes_at` and `news_at` are in uptime, so no row has to change after the server was away.
# A slow tournament's `rests_at` is the last version at which it had nothing to do.
_CHANGES = """
    CREATE TABLE uptime (
        id INTEGER PRIMARY KEY,
        total_ms BIGINT NOT NULL,
        counted_at BIGINT NOT NULL
    );
    ALTER TABLE rooms ADD COLUMN mover INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD COLUMN due BIGINT;
    ALTER TABLE rooms ADD COLUMN wakes_at BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD COLUMN news_at BIGINT;
    CREATE INDEX rooms_with_news ON rooms (news_at) WHERE news_at IS NOT NULL;
    DROP INDEX rooms_orphaned;
    CREATE INDEX rooms_orphaned ON rooms (wakes_at) WHERE ended_at IS NULL AND owner IS NULL;
    ALTER TABLE tournaments ADD COLUMN rests_at INTEGER;
    CREATE INDEX tournaments_restless ON tournaments (code)
        WHERE status = 'playing' AND rests_at < version;
    CREATE TABLE challenges (
        room BIGINT NOT NULL,
        name TEXT NOT NULL,
        sent_at BIGINT NOT NULL,
        rated INTEGER NOT NULL,
        PRIMARY KEY (room, name)
    ) {clustered};
    CREATE INDEX challenges_by_name ON challenges (name, sent_at);
    CREATE TABLE available (
        name TEXT NOT NULL,
        node TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE,
        bot INTEGER NOT NULL,
        PRIMARY KEY (name, node)
    );
    CREATE TABLE blocks (
        name TEXT NOT NULL,
        blocked TEXT NOT NULL,
        PRIMARY KEY (name, blocked)
    ) {clustered};
    CREATE INDEX blocks_by_blocked ON blocks (blocked);
    CREATE TABLE reports (
        number BIGINT PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        reporter TEXT NOT NULL,
        name TEXT NOT NULL,
        room TEXT,
        text TEXT NOT NULL,
        sent_at BIGINT NOT NULL
    );
    CREATE INDEX reports_by_reporter ON reports (reporter, sent_at);
    CREATE TABLE report_lines (
        report BIGINT NOT NULL,
        place INTEGER NOT NULL,
        name TEXT NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (report, place)
    );
    CREATE INDEX report_lines_by_name ON report_lines (name);
    CREATE TABLE addresses (
        name TEXT PRIMARY KEY,
        digest TEXT NOT NULL,
        day INTEGER NOT NULL
    );
    CREATE INDEX addresses_by_digest ON addresses (digest);
    CREATE INDEX addresses_by_day ON addresses (day);
    CREATE TABLE shut_addresses (
        digest TEXT NOT NULL,
        name TEXT NOT NULL,
        ends_at BIGINT NOT NULL,
        PRIMARY KEY (digest, name)
    );
    CREATE TABLE push_key (
        id INTEGER PRIMARY KEY,
        private TEXT NOT NULL,
        public TEXT NOT NULL
    );
    CREATE TABLE push_browsers (
        endpoint TEXT PRIMARY KEY,
        p256dh TEXT NOT NULL,
        auth TEXT NOT NULL,
        language TEXT NOT NULL,
        name TEXT NOT NULL,
        token_hash TEXT NOT NULL,
        renewed_at BIGINT NOT NULL
    );
    CREATE INDEX push_browsers_by_name ON push_browsers (name);
    CREATE TABLE walkouts (
        name TEXT NOT NULL,
        left_at BIGINT NOT NULL
    );
    CREATE INDEX walkouts_by_name ON walkouts (name);
    CREATE INDEX walkouts_by_age ON walkouts (left_at)
"""


def add_club(db: Database) -> None:
    for statement in _CHANGES.split(";"):
        db.run(statement)
    for code, plan in db.rows("SELECT code, plan FROM tournaments"):
        with suppress(ValueError, TypeError, KeyError):  # a race has no `move_ms`, or it is damaged
            if all(board["move_ms"] >= 3_600_000 for board in json.loads(plan)["boards"]):
                db.run("UPDATE tournaments SET rests_at = 0 WHERE code = ?", code)
