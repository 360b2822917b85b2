"""The server as a process: its event loop, its signals and its share of the machine."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from ketting.system import input_for_thread
from ketting_server.config import Config
from ketting_server.net import sockets
from ketting_server.net.admission import SPARE_SOCKETS

log = logging.getLogger(__name__)

_OWN_FILES = 48  # the database, the loop, pipes and the house bots' connections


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


def within_open_file_limit(config: Config) -> Config:
    """Turn connections away, with a reason, before the database runs out of descriptors."""
    if (files := sockets.raise_open_file_limit()) is None:
        return config
    possible = max(files - _OWN_FILES - SPARE_SOCKETS, 1)
    connections = min(config.limits.connections or possible, possible)
    if possible < 1_000:
        log.warning("the open-file limit (`ulimit -n`) allows only %d connections", possible)
    return replace(config, limits=msgspec.structs.replace(config.limits, connections=connections))


def tune_garbage_collection() -> None:
    """A full collection over thousands of connections stalls every game, so make it rare.

    Not too rare: nothing else frees a connection or a room that has lived long. The younger
    generations stay small, so that going through them takes a few milliseconds.
    """
    gc.freeze()
    gc.set_threshold(5_000, 4, 80)


def new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
