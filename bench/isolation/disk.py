"""The disk's own stalls. Every move waits for them, with or without an abuser."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PAUSE_SECONDS = 0.05


@contextmanager
def watching_the_disk(folder: Path) -> Iterator[list[float]]:
    """The milliseconds that each sync of a small file beside the database takes."""
    times: list[float] = []
    done = threading.Event()

    def watch() -> None:
        with (folder / "probe").open("wb", buffering=0) as file:
            while not done.wait(_PAUSE_SECONDS):
                os.pwrite(file.fileno(), b"x", 0)
                started = time.perf_counter()
                os.fdatasync(file.fileno())
                times.append(1000 * (time.perf_counter() - started))

    (thread := threading.Thread(target=watch)).start()
    try:
        yield times
    finally:
        done.set()
        thread.join()
