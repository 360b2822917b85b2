"""A connection, a request and a room leave no reference cycle.

The cycle collector stalls every game while it runs, so it must have no need to.
"""

import json
import random
import re
import signal
import socket
import sys

import pytest

from tests.server.handlers.test_tournaments import next_game, started
from tests.support import garbage, groups, leagues
from tests.support.hall import RIGHT, open_hall
from tests.support.servers import eventually
from tests.support.wire import Client, first_moves, play, seated, unique

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGUSR1")

DAY = 86_400_000
KEPT_ALIVE = b"HEAD / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\n\r\n"


async def cycles(server):
    """What has become garbage since the last call, by type."""
    await eventually(lambda: not server.metric("ketting_connections"))
    earlier = server.log.count("garbage:")
    server.process.send_signal(signal.SIGUSR1)
    await eventually(lambda: server.get("/healthz") and server.log.count("garbage:") > earlier)
    return json.loads(re.findall("garbage: (.*)", server.log)[-1])


async def an_evening(server):
    ann, bob, cas = [
        await (await Client.open(server, text)).hello(unique("p")) for text in (False, True, False)
    ]
    for clock in ({}, {"bank_ms": 1000}, {"move_ms": DAY}):
        room = await seated([ann, bob], width=3, height=3, **clock)
        await cas.ok("watch", room=room)
        await ann.ok("say", room=room, text="hello")
        await bob.refused("move", room=room, turn=1, x=1, y=1)
        await play([ann, bob], room, random.Random(1))
    await cas.history(room)
    await bob.ok("leave", room=(await bob.ok("rematch", room=room))["room"])
    await seated([ann, bob], move_ms=50)
    await ann.next("ended", reason="nobody_left")
    for each in (ann, bob):
        await each.ok("queue", game="sums")
    await first_moves([ann, bob], race := (await ann.next("snapshot", rated=True))["room"])
    await bob.refused("answer", room=race, round=1, answer="no")
    for each in (ann, bob):
        await each.ok("resign", room=race)
    cup = await started(cas, [ann, bob], rounds=1)
    await ann.ok("resign", room=(await next_game(ann, cup))["room"])
    await bob.next("standings", status="over")
    await groups.taught(cas, await groups.opened(cas, [ann, bob]), [ann], [bob])
    hall = await open_hall(cas, [ann, bob])
    await bob.ok("say", room=hall, text="hello")
    await cas.ok("start", room=hall)
    await ann.ok("answer", room=hall, round=1, answer=RIGHT)
    await bob.refused("answer", room=hall, round=1, answer="x" * 50_000)
    await cas.ok("stop", room=hall)
    await ann.ok("history", room=hall, brief=True)
    await cas.ok("results", room=hall)
    await leagues.play(cas, await leagues.playing(cas, [ann, bob]))
    challenge = await ann.ok("challenge", names=[bob.name], game="chain")
    await bob.ok("decline", room=challenge["room"])
    await cas.ok("set_available", on=True)
    await cas.ok("list", notify=True)
    await cas.ok("leaderboard", game="sums")
    await cas.refused("watch", room="nowhere")
    await cas.refused("recent", name="nobody at all")
    await cas.refused("create", game="chain", settings={"seats": 99})
    await cas.refused("challenge", names=["nobody at all"], game="chain")
    await cas.refused("join_group", invitation="x")
    await cas.refused("no such request", padding="x" * 5000)
    await ann.socket.close()
    bob.socket.transport.abort()
    await cas.socket.send(b"x" * 100_000)
    await cas.closed()
    for path in ("/", "/nothing", "/ws"):
        server.get(path).close()
    for second in (KEPT_ALIVE, KEPT_ALIVE[:20], b"GET /" + b"x" * 40_000, b"\x16\x03", b""):
        with socket.create_connection(("127.0.0.1", server.port)) as line:
            line.sendall(KEPT_ALIVE)
            assert line.recv(4096)
            line.sendall(second)
            line.shutdown(socket.SHUT_WR)
            while line.recv(4096):
                pass


async def test_an_evening_leaves_no_cycle(start_server):
    server = start_server(under=[sys.executable, garbage.__file__], rate_limits=True)
    await an_evening(server)
    assert await cycles(server), "importing leaves some, so the probe works"
    await an_evening(server)
    left = await cycles(server)
    assert not left, json.dumps(left)
