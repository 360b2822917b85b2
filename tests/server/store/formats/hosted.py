"""What hosts store, for the sample: lessons, moderation, rosters, leagues and reviews."""

import asyncio
import random

from tests.support import leagues
from tests.support.wire import Client, play, seated

DAY_MS = 86_400_000
_PUZZLE = {"kind": "sums", "table": [[1, 2], [1, 2]]}


async def clocks_and_positions(ann, zoe):
    banked = await seated([ann, zoe], move_ms=DAY_MS, bank_ms=60_000, increment_ms=500)
    await play([ann, zoe], banked, random.Random(1), turns=2)
    await ann.ok("move", room=banked, turn=3, x=0, y=0, fault="crash")
    position = {"owners": ["100000", "000002"], "points": ["100000", "000001"], "next": 2}
    await seated([ann, zoe], position=position, move_ms=DAY_MS)


async def lesson(ann, zoe, mei):
    """With a latecomer, a break, a muted pupil, and chat after its end."""
    settings = {"seats": 30, "puzzles": [_PUZZLE] * 2, "round_ms": DAY_MS}
    settings |= {"late_join": True, "break_ms": DAY_MS, "scoring": "solved"}
    room = (await ann.ok("create", game="sums", settings=settings, play=False))["room"]
    await zoe.ok("join", room=room)
    await ann.ok("start", room=room)
    await mei.ok("join", room=room)
    await zoe.ok("answer", room=room, round=1, answer=[[1, 1]])
    await mei.ok("say", room=room, text="hidden")
    await ann.ok("mute", room=room, name=mei.name)
    await ann.ok("end_round", room=room, round=1)
    await ann.ok("next_round", room=room, round=1)
    await ann.ok("stop", room=room)
    await zoe.ok("say", room=room, text="afterwards")
    return room


async def changed_names(server, ann):
    for name, request, fields in (("Rude", "rename", {"to": "Polite"}), ("Gone", "erase", {})):
        player = await (await Client.open(server)).hello(name)
        await player.ok("resign", room=await seated([ann, player]))
        await ann.ok(request, name=name, **fields)


async def called_off_tournament(ann, zoe, mei):
    plan = {"swiss": True, "rated": False, "late_entry": True, "co_organisers": [zoe.name]}
    created = await ann.ok("create_tournament", game="chain", roster=[mei.name, "Kim"], **plan)
    await mei.ok("enter", tournament=created["tournament"])
    await zoe.ok("stop_tournament", tournament=created["tournament"])
    return created["tournament"]


async def open_and_finished_leagues(ann, zoe, mei):
    codes = [await leagues.playing(ann, [zoe, mei], co_organisers=[zoe.name]) for _ in range(2)]
    for code in codes:
        await leagues.play(ann, code)
        await reviewed(ann, "league_review", league=code, number=1)
    await leagues.hand_in(mei, codes[0], b"print(")
    await leagues.build(ann, codes[0], problem="did not compile")
    await leagues.hand_in(mei, codes[0], b"print(2)")
    await ann.ok("start_final", league=codes[1], rounds=1)
    while await leagues.play(ann, codes[1]):
        pass
    return codes


async def reviewed_game(ann, zoe):
    room = await seated([ann, zoe], width=3, height=2)
    for turn, (player, x) in enumerate(((ann, 1), (zoe, 2), (ann, 1)), 1):
        await player.ok("move", room=room, turn=turn, x=x, y=1)
    await reviewed(ann, "review", room=room)
    return room


async def reviewed(client, type_, **game):
    while "accuracy" not in await client.ok(type_, **game):
        await asyncio.sleep(0.2)


async def ask_about_league(ask, code):
    for row in (await ask("league", league=code))["rows"]:
        for version in (await ask("versions", league=code, name=row["name"]))["versions"]:
            await ask("versions", league=code, name=row["name"], version=version["version"])
            if version.get("entry"):
                await ask("download", league=code, entry=version["entry"])
    for game in (await ask("league_games", league=code))["games"]:
        await ask("league_game", league=code, number=game["number"])
    await ask("league_review", league=code, number=1)
