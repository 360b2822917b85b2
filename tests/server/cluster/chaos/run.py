"""One run: games of every origin, faults, a quiet end, and then the log."""

import asyncio
import itertools
import random
import time

from tests.server.cluster.chaos.bot import Bot
from tests.server.cluster.chaos.faults import Faults
from tests.server.cluster.chaos.record import Record
from tests.server.cluster.nodes import arrive
from tests.support.servers import eventually

_UNFINISHED = "SELECT 1 FROM rooms WHERE ended_at IS NULL"


async def run(cluster, postgres, nats, faults, seed, players, move_ms):
    """Play for as long as `faults` lasts."""
    rng, record = random.Random(seed), Record()
    nodes = cluster.start({}, {}, {})
    settings = {"width": 4, "height": 4, "move_ms": move_ms}
    # Some outwait a frozen node, to hear what it says when it goes on.
    bots = [
        Bot(f"bot{number}", nodes, record, random.Random(rng.random()), 2 + 3 * (number % 2))
        for number in range(players)
    ]
    going = asyncio.Event()
    going.set()
    async with asyncio.TaskGroup() as group:
        connections = [group.create_task(bot.run()) for bot in bots]
        connections.append(group.create_task(_watch_own_pauses(record)))
        half = players // 2
        queuing = [group.create_task(_queue(bot, going)) for bot in bots[:half]]
        hosting = [
            group.create_task(_host(bots[number], rng.sample(bots, 3), settings, going))
            for number in range(players)
        ]
        organising = group.create_task(_organise(bots[-4:], settings, going))
        breaker = Faults(cluster, postgres, nats, record, rng)
        for fault in faults:
            moves = len(record.confirmed) + 10 * players
            await eventually(lambda: len(record.confirmed) > moves)  # noqa: B023
            await breaker.cause(fault)
        going.clear()
        _, stuck = await asyncio.wait([*hosting, organising], timeout=60)
        record.stuck = [repr(task) for task in stuck]
        for bot, task in zip(bots, queuing, strict=False):
            task.cancel()
            await bot.insist("unqueue", game="chain")
        await _quiet(cluster, bots)
        record.lasting = [bot.client.seen for bot in bots]
        for task in (*connections, *hosting, organising):
            task.cancel()
    await _read_back(cluster, record, organiser=bots[-4])
    return record


async def _watch_own_pauses(record):
    """A bot that stands still loses on time, and rightly."""
    while True:
        due = time.monotonic() + 0.05
        await asyncio.sleep(0.05)
        record.longest_pause = max(record.longest_pause, time.monotonic() - due)


async def _queue(bot, going):
    """The queue's games are long, so they are cut short."""
    while going.is_set():
        await bot.queue()
        await asyncio.sleep(0.7)
        seen = [
            each for each in bot.client.seen if each.get("rated") and not each.get("tournament")
        ]
        for room in {snapshot["room"] for snapshot in seen} & bot.rooms.keys():
            await bot.insist("resign", room=room)


async def _host(host, others, settings, going):
    guest, fan, *_ = (bot for bot in others if bot is not host)
    for game in itertools.takewhile(lambda _: going.is_set(), itertools.count()):
        created = await host.insist("create", game="chain", settings=settings, key=str(game))
        room = created["room"]
        await guest.insist("join", room=room)
        await fan.insist("watch", room=room)
        while room in host.rooms:
            await asyncio.sleep(0.05)


async def _organise(entrants, settings, going):
    organiser = entrants[0]
    for number in itertools.takewhile(lambda _: going.is_set(), itertools.count()):
        plan = {"game": "chain", "settings": settings, "rounds": 2, "key": str(number)}
        code = (await organiser.insist("create_tournament", **plan))["tournament"]
        for entrant in entrants:
            await entrant.insist("enter", tournament=code)
        await organiser.insist("start_tournament", tournament=code)
        while organiser.standings[code]["status"] != "over":
            await asyncio.sleep(0.05)


async def _quiet(cluster, bots):
    """End the last games. The checker reports any that somebody never hears the end of."""
    for _ in range(300):
        for bot in bots:
            for room in list(bot.rooms):
                await bot.insist("resign", room=room)
        if not (any(bot.rooms for bot in bots) or cluster.rows(_UNFINISHED)):
            return
        await asyncio.sleep(0.1)


async def _read_back(cluster, record, organiser):
    reader = await arrive(cluster.nodes[0], organiser)  # to whom a table names its tournament
    for (room,) in cluster.rows("SELECT id FROM rooms"):
        record.logs[room] = await reader.history(room, states=True)
        record.rooms[room] = await reader.ok("watch", room=room)
    for (code,) in cluster.rows("SELECT code FROM tournaments"):
        record.fixtures += (await reader.ok("schedule", tournament=code))["fixtures"]
    record.ratings = dict(cluster.rows("SELECT name, games FROM ratings"))
    await reader.socket.close()
