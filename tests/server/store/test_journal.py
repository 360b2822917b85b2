import asyncio
import threading
from contextlib import closing

from ketting_server.store import journal as journals
from ketting_server.store import nodes
from ketting_server.store.opening import open_database


async def test_commits_wait_for_maintenance_and_a_long_one_counts_as_an_outage(
    tmp_path, monkeypatch
):
    gaps, may_end = [], threading.Event()
    db = open_database(str(tmp_path / "ketting.db"))
    with closing(journals.Journal(db, "node", alone=True)) as journal:
        await journal.register()
        journal.on_availability = gaps.append
        running = asyncio.create_task(journal.run())
        assert await journal.maintain(lambda db: db.value("SELECT 7")) == 7
        assert gaps == []

        monkeypatch.setattr(journals, "_GAP_SECONDS", 0)
        maintaining = asyncio.create_task(journal.maintain(lambda _: may_end.wait(30)))
        await asyncio.sleep(0)
        written = journal.write(nodes.touch, "node")
        await asyncio.wait([written], timeout=0.05)
        assert not written.done()
        may_end.set()
        await asyncio.gather(maintaining, written)
        assert gaps == [True]
        running.cancel()
