import asyncio
import errno
import os
import signal
from contextlib import closing
from functools import partial

import pytest

from ketting_client.matches.workers import WorkProcess, do_all
from ketting_client.sandbox.trouble import MachineTrouble


async def shaky(task):
    """Fail in the given way, that many times."""
    tries, how, failures = task
    with tries.open("a") as file:
        file.write("x")
    if tries.stat().st_size > failures:
        return tries.stat().st_size
    if how == "dies":
        os.kill(os.getpid(), signal.SIGKILL)
        await asyncio.sleep(100)
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_task_is_done_again_until_the_machine_has_failed_three_times(tmp_path):
    assert list(do_all(shaky, iter([(tmp_path / "a", "full", 2)]), 1)) == [3]
    with pytest.raises(MachineTrouble, match="No space left"):
        list(do_all(shaky, iter([(tmp_path / "b", "full", 3)]), 1))


@pytest.mark.bulk
def test_a_worker_that_dies_is_replaced(tmp_path):
    tasks = [(tmp_path / "a", "dies", 1), (tmp_path / "b", "full", 2), (tmp_path / "c", "", 0)]
    assert sorted(do_all(shaky, iter(tasks), 2)) == [1, 2, 3]


@pytest.mark.bulk
async def test_a_leagues_worker_is_replaced_too_but_not_for_ever(tmp_path):
    with closing(WorkProcess(0, 1)) as process:
        assert await process.do(partial(shaky, (tmp_path / "a", "dies", 1))) == 2
        with pytest.raises(MachineTrouble, match="own processes was ended"):
            await process.do(partial(shaky, (tmp_path / "b", "dies", 3)))
