"""Running things side by side."""

import asyncio
from collections.abc import Coroutine
from typing import Any


async def until_first(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run the jobs until one ends. Its error comes out as it is, not in a group."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def forever() -> None:
    await asyncio.Event().wait()
