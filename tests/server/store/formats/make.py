"""Makes the newest format's sample: `./dev python -m tests.server.store.formats.make`.

Run it once, when a format is released. `N.db` is the database, and `N.json` has
what that release's server answered about everything in it. Neither ever changes afterwards.
"""

import asyncio
import json
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from ketting_server.store.migrations import MIGRATIONS
from tests.server.store.formats import club, hosted
from tests.server.store.formats.hosted import DAY_MS
from tests.support.servers import Server
from tests.support.wire import Client, first_moves, play, seated

ADMIN_TOKEN = "the-operators-own-token"
TOKENS = {
    name: f"{len(name)}-sample-token-{'x' * 20}" for name in ("Ann", "Zoë B", "名前", "Mallory")
}
SLOW = {"chain": {"move_ms": DAY_MS}, "sums": {"round_ms": DAY_MS}, "words": {"round_ms": DAY_MS}}
SMALL = {"width": 3, "height": 2}
_PASSING = ("id", "time_ms", "online", "working", "now")

_VALUES = {"alphabet": "AB", "values": [1, 2], "words": ["AB", "BB"]}
_CLUES = {"alphabet": "AB", "words": ["AB", "BB"], "totals": [3, 4], "low": 1, "high": 2}
SOLVED = {
    "sums": [({"kind": "sums", "table": [[1, 2], [1, 2]]}, [[1, 1]])] * 2,
    "words": [
        ({"kind": "values", **_VALUES}, [3, 4]),
        ({"kind": "sorted", **_VALUES, "descending": False, "strict": True}, True),
        ({"kind": "sort", **_VALUES, "descending": True}, ["BB", "AB"]),
        ({"kind": "letters", **_CLUES}, [1, 2]),
    ],
}


async def chain_rooms(server, ann, zoe, mei, rng):
    await play([ann, zoe], await seated([ann, zoe], **SMALL), rng)
    timed_out = await seated([ann, zoe], move_ms=50, max_timeouts=1)
    await ann.next("ended", room=timed_out)
    await ann.ok("rematch", room=timed_out)
    await ann.ok("end_room", room=await seated([ann, zoe], board=["X..", "..."]))
    running = await seated([ann, zoe, mei], map="ring", **SLOW["chain"])
    await play([ann, zoe, mei], running, rng, turns=30)
    await ann.ok("move", room=running, turn=31, x=0, y=0)
    await zoe.ok("move", room=running, turn=32, x=99, y=-1)
    await mei.ok("resign", room=running)
    # Many events in one commit are stored in another way.
    server.process.send_signal(signal.SIGSTOP)
    for number in range(40):
        await zoe.send("say", room=running, text=f"é {number}")
    server.process.send_signal(signal.SIGCONT)
    await ann.next("said", text="é 39")
    await ann.ok("set_chat", room=running, on=False)
    await play([ann, zoe], running, rng, turns=2)


async def races(ann, zoe):
    for game, solved in SOLVED.items():
        for rounds in (len(solved), 1):
            puzzles = [puzzle for puzzle, _ in solved]
            room = await seated([ann, zoe], game, puzzles=puzzles, **SLOW[game])
            for number, (_, answer) in enumerate(solved[:rounds], 1):
                for player in (zoe, ann):
                    await player.ok("answer", room=room, round=number, answer=answer)
        await zoe.ok("answer", room=room, round=2, answer=solved[1][1])
        await seated([ann], game, level="medium", **SLOW[game])


async def waiting_and_rated_rooms(ann, zoe, mei):
    for game, slow in SLOW.items():
        settings = {"seats": 3} | slow
        room = (await ann.ok("create", game=game, settings=settings, private=game == "sums"))[
            "room"
        ]
        await mei.ok("join", room=room)
        await ann.ok("kick", room=room, name=mei.name)
        await zoe.ok("join", room=room)
        for player in (ann, mei):
            await player.ok("queue", game=game)
        rated = (await ann.next("snapshot", rated=True))["room"]
        await first_moves([ann, mei], rated)
        await mei.ok("resign", room=rated)
        if game != "chain":
            await ann.ok("resign", room=rated)


async def tournaments(players):
    """One that is over, one half-way, and one that has not started."""
    ann, codes = players[0], []
    for games in (6, 2, None):
        plan = {"title": "Cup", "settings": SLOW["chain"], "boards": [SMALL, {"map": "ring"}]}
        created = await ann.ok("create_tournament", game="chain", show_up_ms=DAY_MS, **plan)
        codes.append(code := created["tournament"])
        for player in players:
            await player.ok("enter", tournament=code)
        if games:
            await ann.ok("start_tournament", tournament=code)
            await resign_games(players, code, games)
    return codes


async def resign_games(players, code, until):
    """Go on with a tournament until so many of its games have been played."""
    while (standings := await players[0].ok("follow", tournament=code))["played"] < until:
        fixture = standings["playing"][0]
        table = [player for player in players if player.name in fixture["names"]]
        for player in table:
            await player.ok("join", room=fixture["room"])
        while (await table[0].ok("watch", room=fixture["room"]))["status"] == "waiting":
            pass
        await table[-1].ok("resign", room=fixture["room"])


async def sign_in(server, name):
    return await (await Client.open(server)).hello(name, TOKENS[name], bot=name == "名前")


def steady(value):
    """A reply without what depends on the moment."""
    if isinstance(value, list):
        return [steady(each) for each in value]
    if isinstance(value, dict):
        passing = (*_PASSING, "deadline") if "room" in value else _PASSING
        return {k: steady(v) for k, v in value.items() if k not in passing}
    return value


async def ask_about_everything(client, codes, leagues, lesson, reviewed, group):
    asked = []

    async def ask(type_, **fields):
        asked.append([type_, fields, reply := steady(await client.ok(type_, **fields))])
        return reply

    await ask("list_players")
    await ask("recent", name="Ann")
    for game in SLOW:
        await ask("leaderboard", game=game)
    for code in codes:
        await ask("follow", tournament=code)
        await ask("schedule", tournament=code)
    for code in leagues:
        await hosted.ask_about_league(ask, code)
    await club.ask_about_it(ask, group)
    await ask("list_tournaments")
    await ask("list_leagues")
    await ask("results", room=lesson)
    await ask("get_chat", room=lesson)
    await ask("review", room=reviewed)
    for status in ("waiting", "playing", "over"):
        for listed in (await ask("list_all", status=status))["rooms"]:
            await ask("watch", room=listed["room"])
            await ask("history", room=listed["room"])
    return asked


async def fill(server):
    ann, zoe, mei, _ = [await sign_in(server, name) for name in TOKENS]
    await ann.ok("operate", token=ADMIN_TOKEN)
    await ann.ok("ban", name="Mallory")
    await chain_rooms(server, ann, zoe, mei, random.Random(1))
    await races(ann, zoe)
    await waiting_and_rated_rooms(ann, zoe, mei)
    codes = await tournaments([ann, zoe, mei])
    await zoe.ok("unfollow", tournament=codes[1])
    await hosted.clocks_and_positions(ann, zoe)
    await hosted.changed_names(server, ann)
    await club.challenges(ann, zoe, mei)
    await club.game_with_a_takeback(ann)
    await club.pest(server, ann)
    return await ask_about_everything(
        ann,
        [*codes, await hosted.called_off_tournament(ann, zoe, mei)],
        await hosted.open_and_finished_leagues(ann, zoe, mei),
        await hosted.lesson(ann, zoe, mei),
        await hosted.reviewed_game(ann, zoe),
        await club.group(ann, zoe, mei),
    )


def main(folder=Path(__file__).parent):
    sample = Path(folder, f"{len(MIGRATIONS)}.db")
    if sample.exists():
        sys.exit(f"{sample} exists, and a released sample never changes")
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch), "--admin-token", ADMIN_TOKEN, house_bots=True).start()
        try:
            asked = asyncio.run(fill(server))
        finally:
            server.stop()
        shutil.copyfile(server.db, sample)
    lines = ",\n".join(json.dumps(each, ensure_ascii=False) for each in asked)
    sample.with_suffix(".json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
