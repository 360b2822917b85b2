"""A server's life: starting, serving and stopping."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from ssl import SSLContext
from typing import Any

import msgspec
from websockets.frames import CloseCode

from ketting.errors import KettingError
from ketting_server import upkeep
from ketting_server.banner import banner
from ketting_server.config import Config
from ketting_server.desks.lobby import Lobby
from ketting_server.desks.operator import OperatorDesk
from ketting_server.desks.queue import QueueDesk
from ketting_server.desks.reception import Reception
from ketting_server.desks.rooms import RoomDesk
from ketting_server.desks.tournaments import TournamentDesk
from ketting_server.net import sockets
from ketting_server.net.door import Door
from ketting_server.net.gate import SPARE_SOCKETS, Gate
from ketting_server.net.porch import Porch
from ketting_server.net.site import Site
from ketting_server.net.tls import Handshake, tls_context
from ketting_server.node import Node
from ketting_server.peers import Peers
from ketting_server.sessions.routes import Routes
from ketting_server.sessions.session import Session
from ketting_server.store.database import Database
from ketting_server.store.opening import open_database

log = logging.getLogger(__name__)

_OWN_FILES = 48  # the database, the loop, pipes and the house bots' connections


def run(config: Config) -> None:
    config = _within_open_file_limit(config)
    tls = tls_context(config.tls_cert, config.tls_key) if config.tls_cert else None
    with sockets.listen(config.host, config.port) as listener:
        db = open_database(config.db, alone=config.nats is None)
        # The database threads need the GIL only briefly, but everybody waits for them.
        sys.setswitchinterval(0.001)
        try:
            with asyncio.Runner(loop_factory=_new_loop) as runner, suppress(asyncio.CancelledError):
                runner.run(_serve(config, db, listener, tls))
        except* KettingError as failures:
            raise failures.exceptions[0] from None


async def _serve(
    config: Config, db: Database, listener: socket.socket, tls: SSLContext | None
) -> None:
    node = Node(config, db)
    stop, serving = _stop_signal(config), asyncio.current_task()
    assert serving
    stop.add_done_callback(serving.cancel)  # the start may be waiting for a database
    with ExitStack() as stack:
        stack.callback(node.journal.close)
        stack.callback(node.reader.close)
        stack.callback(node.archive.close)
        if config.nats:
            node.peers = _cluster(node, db.another())
        await node.peers.connect()
        await node.journal.enrol()
        await node.peers.start()
        routes, duties = _desks(node)
        # An error in any of these ends the server: it has stored all that anybody saw.
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(node.journal.run()), group.create_task(node.peers.run())]
            await node.owner.claim_orphans()
            public = await _open_door(node, routes, config, listener, tls)
            stack.callback(public.close)
            if node.house.levels:
                # The house has a door of its own, whatever the public address, TLS and limits.
                own = replace(config, limits=config.limits.without_rates())
                house_socket = sockets.listen("127.0.0.1", 0)
                duties.append(partial(node.house.supervise, house_socket.getsockname()[1]))
                stack.callback((await _open_door(node, routes, own, house_socket, None)).close)
            tasks += [group.create_task(duty()) for duty in duties]
            _tune_garbage_collection()
            bound, port = listener.getsockname()[:2]
            # In one write, for a reader that hangs up after the first line.
            print("\n".join(banner(config, bound, port, str(db))) + "\n", end="", flush=True)

            stop.remove_done_callback(serving.cancel)
            await stop
            log.info("stopping")
            public.close()
            await node.drain()
            for task in tasks:
                task.cancel()
            for session in list(node.sessions):
                session.close(CloseCode.SERVICE_RESTART, "the server is stopping")
        await node.peers.stop()
        await asyncio.sleep(0.05)  # for the close frames to leave


def _desks(node: Node) -> tuple[Routes, list[Callable[[], Coroutine[Any, Any, None]]]]:
    rooms, tournaments = RoomDesk(node), TournamentDesk(node)
    queue = QueueDesk(node, rooms)
    routes = (
        Reception(node).routes
        | Lobby(node, rooms).routes
        | OperatorDesk(node).routes
        | rooms.routes
        | queue.routes
        | tournaments.routes
    )
    upkeeps = [partial(duty, node) for duty in (upkeep.measure, upkeep.check_up, upkeep.prune)]
    return routes, [queue.rhythm.run, tournaments.rhythm.run, *upkeeps]


async def _open_door(
    node: Node, routes: Routes, config: Config, listener: socket.socket, tls: SSLContext | None
) -> asyncio.AbstractServer:
    site = Site(config.public_url, healthy=lambda: node.available)
    door = Door(node.loop, config.limits, Gate(config), site, partial(Session, node, routes))
    greeter = partial(Handshake, door, tls) if tls else partial(Porch, door)
    return await node.loop.create_server(greeter, sock=listener, backlog=sockets.BACKLOG)


def _cluster(node: Node, db: Database) -> Peers:
    try:
        from ketting_server.cluster.cluster import Cluster
    except ImportError:
        raise KettingError("--nats needs the extra `cluster`: pip install '.[cluster]'") from None
    return Cluster(node, db)


def _stop_signal(config: Config) -> asyncio.Task[Any]:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def wait_for_end_of_input() -> None:
        while os.read(0, 4096):
            pass
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        else:
            loop.add_signal_handler(number, stop.set)
    if config.stop_with_stdin:
        threading.Thread(target=wait_for_end_of_input, daemon=True).start()
    return loop.create_task(stop.wait())


def _within_open_file_limit(config: Config) -> Config:
    """Turn connections away, with a reason, before the database runs out of descriptors."""
    if (files := sockets.raise_open_file_limit()) is None:
        return config
    possible = max(files - _OWN_FILES - SPARE_SOCKETS, 1)
    connections = min(config.limits.connections or possible, possible)
    if possible < 1_000:
        log.warning("the open-file limit (`ulimit -n`) allows only %d connections", possible)
    return replace(config, limits=msgspec.structs.replace(config.limits, connections=connections))


def _tune_garbage_collection() -> None:
    """A full collection over thousands of connections stalls every game, so make it rare.

    Not too rare: nothing else frees a connection or a room that has lived long.
    """
    gc.freeze()
    gc.set_threshold(20_000, 20, 4)


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
