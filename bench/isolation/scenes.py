"""What abusers prepare: the largest rooms, games and tournaments that the limits allow."""

import asyncio
from random import Random
from typing import Any

from bench.isolation.gang import Gang
from tests.support.wire import seated

DAY_MS = 86_400_000
#: Normalising this takes quadratic time.
MARKS = "a" + "\u0301" * 16_000 + "\u0316" * 16_000
#: As many lists as fit in a frame.
NESTED = [[0]] * 32_000

_rng = Random(1)


def table(height: int, width: int, most: int = 100) -> dict[str, Any]:
    rows = [[2 * _rng.randrange(most // 2) for _ in range(width)] for _ in range(height)]
    return {"kind": "sums", "table": rows}


#: Settings that are slow to check, and to solve.
LARGE_PUZZLES = {"puzzles": [table(33, 35)] * 50}
HARD_PUZZLES = {"puzzles": [table(19, 2)] * 50}


def quiet_moves(room: str) -> list[dict[str, Any]]:
    """The longest game on 32×32 without an explosion: seat 1 has the even items."""
    return [
        {
            "room": room,
            "turn": turn + 1,
            "x": 2 + turn // 2 % 30,
            "y": 2 + turn // 60 % 14 + turn % 2 * 16,
        }
        for turn in range(2 * 3 * 30 * 14)
    ]


async def long_game(gang: Gang, finished: bool = True) -> str:
    players = await gang.players(2)
    room = await seated(players, width=32, height=32, move_ms=DAY_MS)
    for move in quiet_moves(room)[:600]:
        await players[(move["turn"] - 1) % 2].ok("move", **move)
    if finished:
        await players[0].ok("resign", room=room)
    return room


async def race(gang: Gang, started: bool = True, **settings: Any) -> str:
    """64 seats, hosted by the first member."""
    host, *others = await gang.players(64)
    usual = {"seats": 64, "round_ms": DAY_MS, "puzzles": [table(200, 3, 10_000)] * 20}
    created = await host.ok("create", game="sums", settings=usual | settings, auto_start=started)
    await asyncio.gather(*(each.ok("join", room=created["room"]) for each in others))
    return str(created["room"])


async def crowded(gang: Gang, room: str) -> str:
    await gang.everyone("watch", room=room)
    return room


async def many_rooms(gang: Gang, finished: bool = False) -> list[str]:
    """More than a page of rooms with the largest boards."""
    board = ["." * 32] * 32
    players = await gang.players(2)
    rooms = [await seated(players, board=board, move_ms=DAY_MS) for _ in range(60)]
    for room in rooms if finished else ():
        await players[0].ok("resign", room=room)
    return rooms


async def tournament(gang: Gang, started: bool = True, organiser: int = 0) -> str:
    """100 entrants and 9,900 games."""
    entrants = await gang.players(100)
    created = await entrants[organiser].ok("create_tournament", game="chain", show_up_ms=DAY_MS)
    code = str(created["tournament"])
    await asyncio.gather(*(each.ok("enter", tournament=code) for each in entrants))
    if started:
        await entrants[organiser].ok("start_tournament", tournament=code)
    return code
