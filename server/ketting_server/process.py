"""The server as a process: its event loop, its signals and its share of the machine."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from ketting.system import input_for_thread
from ketting_server.config import Config
from ketting_server.net import sockets
from ketting_server.net.admission import SPARE_SOCKETS

log = logging.getLogger(__name__)

_STDERR = 2
_OWN_FILES = 48  # the database, the loop, pipes and the house bots' connections
# Some 80 MB. Few floods hold as much, and those can set off a stall only this often.
_SPARE_BLOCKS, _HEAP_SECONDS = 1_000_000, 30
_BLOCKS_EACH = 45  # roughly, for a connection or a room


def stop_signal(config: Config) -> asyncio.Task[Any]:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def wait_for_end_of_input(descriptor: int) -> None:
        while os.read(descriptor, 4096):
            pass
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        else:
            loop.add_signal_handler(number, stop.set)
    if config.stop_with_stdin:
        threading.Thread(
            target=wait_for_end_of_input, args=[input_for_thread()], daemon=True
        ).start()
    return loop.create_task(stop.wait())


def hold_hangups() -> None:
    """Keep a SIGHUP waiting for `on_hangup`: it would kill a server that is still starting."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])


def on_hangup(act: Callable[[], None]) -> None:
    """Act on each SIGHUP, which Windows doesn't have. One from closing its terminal stops it."""
    had_terminal = os.isatty(_STDERR)

    def hung_up() -> None:
        if had_terminal and not os.isatty(_STDERR):
            signal.raise_signal(signal.SIGTERM)
        else:
            act()

    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hung_up)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])


def within_open_file_limit(config: Config) -> Config:
    """Turn connections away, with a reason, before the database runs out of descriptors."""
    if (files := sockets.raise_open_file_limit()) is None:
        return config
    possible = max(files - _OWN_FILES - SPARE_SOCKETS, 1)
    connections = min(config.limits.connections or possible, possible)
    if possible < 1_000:
        log.warning("the open-file limit (`ulimit -n`) allows only %d connections", possible)
    return replace(config, limits=msgspec.structs.replace(config.limits, connections=connections))


async def collect_cycles(served: Callable[[], int]) -> None:
    """Run the cycle collector hourly, and once the heap has outgrown what is `served`.

    It stalls every game for as long as it takes to go through all connections and rooms. Those
    leave no cycles, so it has nothing to find in steady play, or while a server fills up.
    """

    def unexplained() -> int:
        return sys.getallocatedblocks() - _BLOCKS_EACH * served()

    gc.freeze()
    gc.disable()
    while True:
        least = unexplained()
        for _ in range(3600 // _HEAP_SECONDS):
            await asyncio.sleep(_HEAP_SECONDS)
            least = min(least, blocks := unexplained())
            if blocks - least > _SPARE_BLOCKS:
                break
        gc.collect()


def new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
