"""Bringing a database to a newer format."""

import sqlite3
from contextlib import closing

import pytest

from ketting_server.store import players
from ketting_server.store.database import StoreError, Unavailable
from ketting_server.store.migrations import MIGRATIONS, migrate
from ketting_server.store.opening import open_database

ADD = "ALTER TABLE players ADD COLUMN wins INTEGER NOT NULL DEFAULT 0"
COUNT = "UPDATE players SET wins = wins + 1"


@pytest.fixture
def db(tmp_path):
    with closing(open_database(str(tmp_path / "ketting.db"))) as db:
        with db.transaction(write=True):
            players.claim(db, "ann", "t" * 32, bot=False)
        yield db


def test_each_migration_runs_once_and_in_order(db):
    for _ in range(2):
        migrate(db, [*MIGRATIONS, ADD, COUNT])
        assert db.rows("SELECT name, wins FROM players") == [("ann", 1)]
        assert db.format_version() == len(MIGRATIONS) + 2
    with pytest.raises(StoreError, match="from a newer Ketting"):
        migrate(db)


@pytest.mark.parametrize("fault", ["UPDATE nowhere SET a = 1", "UPDATE players SET name = NULL"])
def test_a_failed_upgrade_changes_nothing(db, fault):
    with pytest.raises((Unavailable, sqlite3.IntegrityError)):
        migrate(db, [*MIGRATIONS, ADD, f"{COUNT}; {fault}"])
    with db.transaction(write=False):
        assert db.format_version() == len(MIGRATIONS)
        assert "wins" not in db.columns("players")
        assert players.get(db, "ann").accepts("t" * 32)
