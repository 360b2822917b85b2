"""A whole contest between `ketting bot` processes, in which things go wrong."""

import asyncio
import subprocess
from collections import Counter

import pytest

from tests.server.handlers.test_matchmaking import leaderboard
from tests.server.handlers.test_tournaments import opened, schedule
from tests.support import forks
from tests.support.needs import BIN

ROUNDS = 5
NAMES = [f"bot {number}" for number in range(1, 12)]
CRASHER, GHOST = NAMES[0], "no-show"


@pytest.fixture
def run_bot(server):
    running = []

    def run_bot(name, code):
        command = [BIN / "ketting", "bot", "random", "--server", server.url, "--name", name]
        command += ["--tournament", code, "--pace-ms", "40"]
        running.append(forks.popen(command, stdout=subprocess.DEVNULL))
        return running[-1]

    yield run_bot
    for process in running:
        process.kill()
        process.wait()


async def standings_when(client, condition):
    while not condition(standings := await client.next("standings")):
        pass
    return standings


async def a_move_in_a_running_game(client, player=None):
    """Wait for one, and return its event."""
    while True:
        for room in (await client.ok("list", status="playing"))["rooms"]:
            names = [each["name"] for each in room["players"]]
            wanted = player in names if player else CRASHER not in names
            if wanted and not (await client.ok("watch", room=room["room"]))["result"]:
                return await client.next("moved", room=room["room"])
        await asyncio.sleep(0.02)


@pytest.mark.bulk
async def test_twelve_bots_a_no_show_a_crashed_bot_and_a_killed_server(server, connect, run_bot):
    teacher, ghost = await connect(server, "teacher"), await connect(server, GHOST, bot=True)
    settings = {"width": 3, "height": 3, "move_ms": 2_000, "max_timeouts": 1}
    code = await opened(teacher, [ghost], settings=settings, rounds=ROUNDS, show_up_ms=2_000)
    await ghost.socket.close()
    bots = {name: run_bot(name, code) for name in NAMES}
    await standings_when(teacher, lambda standings: len(standings["rows"]) == 12)
    await teacher.ok("start_tournament", tournament=code)

    while (await a_move_in_a_running_game(teacher, CRASHER))["turn"] < 2:
        pass  # until both have moved, so that the game is rated
    bots.pop(CRASHER).kill()
    await standings_when(teacher, lambda standings: standings["played"] >= 6)
    move = await a_move_in_a_running_game(teacher)
    before = await schedule(teacher, code)
    server.restart()
    teacher = await connect(server, "teacher", token=teacher.token)
    assert (await teacher.ok("follow", tournament=code))["status"] == "playing"
    last = await standings_when(teacher, lambda standings: standings["status"] == "over")
    assert [await asyncio.to_thread(bot.wait, 30) for bot in bots.values()] == [0] * 10

    # What was shown before the crash still stands.
    fixtures = await schedule(teacher, code)
    for old, new in zip(before, fixtures, strict=True):
        assert all(value in (None, new[field]) for field, value in old.items())
    kept = (await teacher.history(move["room"]))[move["seq"] - 1]
    assert kept.items() <= move.items()

    # A fixture had one room or was given up, and the standings and ratings are their sum.
    rooms = {room["room"]: room for room in (await teacher.ok("list", status="over"))["rooms"]}
    walkovers = [fixture for fixture in fixtures if not fixture["room"]]
    assert sorted(rooms) == sorted(fixture["room"] for fixture in fixtures if fixture["room"])
    assert len(rooms) + len(walkovers) == last["played"] == last["total"] == 6 * ROUNDS
    assert (await teacher.ok("list"))["rooms"] == []
    points, forfeits, rated = Counter(), Counter(), Counter()
    for fixture in walkovers:
        forfeits.update(away := {GHOST, CRASHER} & set(fixture["names"]))
        points.update(set(fixture["names"]) - away)
        assert away
    for fixture in (fixture for fixture in fixtures if fixture["room"]):
        room = rooms[fixture["room"]]
        came, places = [player["name"] for player in room["players"]], room["result"]["places"]
        winners = [name for name, place in zip(came, places, strict=True) if place == 1]
        points.update({name: 1 / len(winners) for name in winners})
        forfeits.update(set(fixture["names"]) - set(came))
        events = await teacher.history(fixture["room"])
        movers = {each["seat"] for each in events if each.get("outcome") == "placed"}
        rated.update(came if len(movers) == 2 else ())
    rows = {row["name"]: (row["games"], row["points"], row["forfeits"]) for row in last["rows"]}
    assert rows == {name: (ROUNDS, points[name], forfeits[name]) for name in (*NAMES, GHOST)}
    assert {name: row["games"] for name, row in (await leaderboard(teacher)).items()} == rated
    assert (forfeits[GHOST], points[GHOST]) == (ROUNDS, 0)
    assert forfeits[CRASHER] > 0
    assert rated.keys() == set(NAMES)
