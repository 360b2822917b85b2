from contextlib import closing

from ketting_server.store.opening import open_database


def test_a_commit_waits_for_the_drive_also_on_macos(tmp_path):
    with closing(open_database(str(tmp_path / "games.db"))) as db, db.transaction(write=False):
        assert (db.value("PRAGMA synchronous"), db.value("PRAGMA fullfsync")) == (2, 1)
