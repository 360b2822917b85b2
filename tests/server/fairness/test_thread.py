import asyncio
import threading
from contextlib import closing

import pytest

from ketting.protocol import Refused
from ketting_server.fairness.share import on_behalf_of
from ketting_server.fairness.thread import FairThread


async def test_a_job_passes_a_backlog_which_has_a_limit():
    release, done = threading.Event(), []
    with closing(FairThread("test")) as thread:
        jobs = [thread.run(release.wait)]
        with on_behalf_of(("school", "ann")), pytest.raises(Refused, match="still waiting"):
            for _ in range(5000):
                jobs.append(thread.run(done.append, "ann"))
        with on_behalf_of(("home", "bob")):
            jobs.append(thread.run(done.append, "bob"))
        release.set()
        await asyncio.gather(*jobs)
    assert done.index("bob") <= 1 and len(done) == 4096 + 1
