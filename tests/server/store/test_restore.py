"""`ketting-server restore`, and backups that take turns."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ketting_server.store.backup import back_up_in_turn
from ketting_server.store.database import StoreError
from ketting_server.store.opening import locate, open_database
from ketting_server.store.restore import restore
from tests.server.handlers.conftest import postgres
from tests.server.store.formats.make import TOKENS
from tests.support.needs import missing
from tests.support.servers import run

__all__ = ["postgres"]

NOW = datetime(2030, 1, 2, 3, 4, 5, tzinfo=UTC)
RELEASED = Path(__file__).with_name("formats") / "2.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def mark_of(path):
    return sql(path, "SELECT total_ms FROM uptime")[0][0]


def restored(backup, location):
    with closing(locate(str(location))) as target:
        return restore(backup, target, lambda _: (), NOW)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


@pytest.fixture(scope="module")
def marked_1(tmp_path_factory):
    path = tmp_path_factory.mktemp("restore") / "template.db"
    with closing(open_database(str(path))) as db, db.transaction(write=True):
        db.run("INSERT INTO uptime VALUES (1, 1, 0)")
    return path


@pytest.fixture
def backup(marked_1, tmp_path):
    return Path(shutil.copy(marked_1, tmp_path / "monday.db"))


@pytest.fixture
def crashed(marked_1, tmp_path):
    """A database marked 2, which only its log says."""
    path, live = tmp_path / "ketting.db", shutil.copy(marked_1, marked_1.with_name("live.db"))
    with closing(sqlite3.connect(live, isolation_level=None)) as db:
        db.execute("UPDATE uptime SET total_ms = 2")
        for ending in ("", "-wal", "-shm"):
            shutil.copy(f"{live}{ending}", f"{path}{ending}")
    return path


def test_what_is_replaced_is_kept_whole_each_time(backup, crashed, tmp_path):
    before = backup.read_bytes()
    first, second = (restored(backup, crashed).replaced for _ in range(2))
    assert files_in(tmp_path).keys() == {"monday.db", "ketting.db", first.name, second.name}
    assert [mark_of(each) for each in (crashed, first, second)] == [1, 2, 1]
    assert not any(each.stat().st_mode & 0o077 for each in (crashed, first))
    assert backup.read_bytes() == before


def test_a_crashed_servers_file_is_restored_with_its_log(crashed, tmp_path):
    assert restored(crashed, new := tmp_path / "new" / "club.db").replaced is None
    assert mark_of(new) == 2


def test_a_database_that_no_longer_opens_is_replaced_and_kept(backup, tmp_path):
    (path := tmp_path / "ketting.db").write_bytes(rubbish := b"rubbish" * 1000)
    assert restored(backup, path).replaced.read_bytes() == rubbish
    assert mark_of(path) == 1


def _overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "there is no backup at"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("a letter\n" * 100), "is damaged or no Ketting database"),
        (lambda path: os.truncate(path, 40_000), "is damaged"),
        (_overwrite_a_page, "is damaged"),
        (lambda path: sql(path, "DROP TABLE ratings"), "no such table: ratings"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "another program's database"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "from a newer Ketting"),
    ],
)
def test_a_bad_backup_changes_nothing(spoil, cause, backup, crashed, tmp_path):
    spoil(backup)
    before = files_in(tmp_path)
    for target in (crashed, tmp_path / "none.db"):
        with pytest.raises(StoreError, match=cause) as refusal:
            restored(backup, target)
        assert str(backup) in str(refusal.value)
    assert files_in(tmp_path) == before


def test_a_database_in_use_is_left_alone(backup, crashed):
    with closing(open_database(str(crashed))), pytest.raises(StoreError, match="another server"):
        restored(backup, crashed)
    with closing(sqlite3.connect(crashed)) as reader:
        reader.execute("SELECT * FROM uptime").fetchall()
        with pytest.raises(StoreError, match="another program, such as a backup"):
            restored(backup, crashed)
    with pytest.raises(StoreError, match="is the database itself"):
        restored(crashed, crashed)
    assert mark_of(crashed) == 2


def test_a_crash_at_any_step_leaves_the_old_or_the_new(backup, crashed, tmp_path, monkeypatch):
    moments = []

    def noting(step):
        def note_and_take(*args, **options):
            moments.append(tmp_path.with_name(f"{tmp_path.name}-{len(moments)}"))
            shutil.copytree(tmp_path, moments[-1])
            return step(*args, **options)

        return note_and_take

    with monkeypatch.context() as patch:
        for name in ("fsync", "replace", "unlink"):
            patch.setattr(os, name, noting(getattr(os, name)))
        restored(backup, crashed)
    marks = [mark_of(folder / "ketting.db") for folder in moments]
    assert marks == sorted(marks, reverse=True) and set(marks) == {1, 2}
    for folder in moments[1], moments[-1]:
        restored(backup, folder / "ketting.db")
        assert 2 in map(mark_of, folder.glob("ketting.replaced-*.db"))
        assert not list(folder.glob("*.restoring"))


def test_root_leaves_every_file_to_the_servers_user(backup, tmp_path):
    if os.geteuid():
        missing("only root can give files away")
    (folder := tmp_path / "state").mkdir()
    os.chown(folder, 4321, 4322)
    for _ in range(2):
        restored(backup, folder / "ketting.db")
    owners = [(each.stat().st_uid, each.stat().st_gid) for each in folder.iterdir()]
    assert owners == [(4321, 4322)] * 3


@pytest.mark.bulk
async def test_an_older_backup_is_migrated_and_its_bad_rows_are_named(
    start_server, connect, tmp_path
):
    sql(
        old := Path(shutil.copy(RELEASED, tmp_path)),
        "UPDATE rooms SET summary = '' WHERE number = 1",
    )
    before, path = old.read_bytes(), tmp_path / "club.db"
    done = run("ketting-server", "restore", old, KETTING_DB=str(path))
    assert (done.returncode, done.stdout) == (0, f"restored {old} to {path}\n")
    assert done.stderr.startswith("the server will set this aside: ")
    assert old.read_bytes() == before
    server = start_server(db=path)
    assert (await connect(server, "Ann", token=TOKENS["Ann"])).welcome["rooms"]
    assert "upgraded" not in server.log


async def test_only_an_empty_postgresql_is_filled(start_server, postgres, connect):
    url = postgres.new_database()
    assert restored(RELEASED, url) == ([], None)
    with pytest.raises(StoreError, match="is not empty"):
        restored(RELEASED, url)
    ann = await connect(start_server(db=url), "Ann", token=TOKENS["Ann"])
    assert await ann.history(ann.welcome["rooms"][0])
    await ann.ok("create", game="chain")
    with pytest.raises(StoreError, match="another server is already using it"):
        restored(RELEASED, url)


def test_only_the_latest_backups_stay_and_never_for_a_damaged_one(backup, tmp_path):
    def back_up(day):
        with closing(locate(str(backup))) as source:
            return back_up_in_turn(source, folder, 2, NOW + timedelta(days=day)).name

    (folder := tmp_path / "backups").mkdir()
    own = {"monday.db", "ketting-2020-01-01-000000.db.gz"}
    for name in (*own, "ketting-2020-01-01-000000.db.12.part"):
        (folder / name).touch()
    names = [back_up(day) for day in range(4)]
    assert files_in(folder).keys() == {*own, *names[2:]}
    after_the_clock_was_set_back = back_up(-9)
    _overwrite_a_page(backup)
    with pytest.raises(StoreError, match="is damaged, so the earlier backups stay"):
        back_up(5)
    assert files_in(folder).keys() == {*own, names[3], after_the_clock_was_set_back}
