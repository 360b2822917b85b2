"""When the cycle collector may stall the server."""

from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from ketting_server import process

EMPTY = 300_000  # blocks
FILLING = range(0, 15_000, 500)


@pytest.mark.parametrize(
    ("course", "collections"),
    [
        ([(served, EMPTY + 44 * served) for served in (*FILLING, *reversed(FILLING))], 0),
        ([(100, EMPTY + leaked) for leaked in range(0, 1_500_000, 100_000)], 1),
        ([(100, EMPTY + held) for held in (0, 500_000) * 5], 0),
        ([(served, EMPTY + 150 * served) for served in FILLING], 1),
        ([(100, EMPTY)] * 130, 1),
    ],
    ids=["filling and emptying", "a leak", "floods", "a leak while filling", "an hour"],
)
async def test_it_runs_for_growth_that_nobody_explains(course, collections, monkeypatch):
    course = list(course)

    async def sleep(_):
        del course[0]

    monkeypatch.setattr(process, "gc", gc := Mock())
    monkeypatch.setattr(process, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(process, "sys", SimpleNamespace(getallocatedblocks=lambda: course[0][1]))
    with suppress(IndexError):
        await process.collect_cycles(lambda: course[0][0])
    assert gc.collect.call_count == collections
