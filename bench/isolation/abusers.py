"""An abuser for every type of request. A test fails when a type has none.

An abuser's name is its request's type, with a colon and more where a type has several.
"""

import base64
import itertools
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Any

from bench.isolation import challenges, groups, leagues, moderation, push, scenes
from bench.isolation.gang import ADMIN_TOKEN, Abuser, Frames, Gang, again
from bench.isolation.scenes import DAY_MS, HARD_PUZZLES, LARGE_PUZZLES, MARKS, NESTED
from tests.support.raw import request
from tests.support.wire import seated
from tests.support.workbooks import xlsx

Sent = tuple[str, dict[str, Any]]
FramesOf = Callable[[int], Frames]


def plain(*requests: Sent) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        return again(*requests)

    return abuser


def about(scene: Callable[[Gang], Awaitable[str]], *requests: Sent, field: str = "room") -> Abuser:
    """Requests about what the scene has prepared."""

    async def abuser(gang: Gang) -> FramesOf:
        id_ = await scene(gang)
        return again(*((type_, {field: id_} | fields) for type_, fields in requests))

    return abuser


def after(scene: Callable[[Gang], Awaitable[object]], *requests: Sent) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        await scene(gang)
        return again(*requests)

    return abuser


def as_operator(abuser: Abuser) -> Abuser:
    async def operator(gang: Gang) -> FramesOf:
        await gang.everyone("operate", token=ADMIN_TOKEN)
        return await abuser(gang)

    return operator


async def crowded_race(gang: Gang, **settings: Any) -> str:
    return await scenes.crowded(gang, await scenes.race(gang, **settings))


async def scored_race(gang: Gang) -> str:
    room = await scenes.race(gang)
    answer = [[row, 1] for row in range(199)]
    for number in range(1, 6):
        for player in await gang.players(64):
            await player.ok("answer", room=room, round=number, answer=answer)
        await gang.members[0].ok("end_round", room=room, round=number)
    return room


async def moves_before_a_crowd(gang: Gang) -> FramesOf:
    """Two players who don't wait for each other, while all others watch."""
    room = await seated(await gang.players(2), width=32, height=32, move_ms=DAY_MS)
    await scenes.crowded(gang, room)
    moves = [request("move", **move) for move in scenes.quiet_moves(room)]
    return lambda number: iter(moves[number::2] if number < 2 else ())


async def moves_in_many_rooms(gang: Gang) -> FramesOf:
    """Each pair of members plays flat out."""
    players = await gang.players(max(min(len(gang.members), 280), 2))
    pairs = [players[first : first + 2] for first in range(0, len(players), 2)]
    rooms = [await seated(pair, width=32, height=32, move_ms=DAY_MS) for pair in pairs]

    def frames_of(number: int) -> Frames:
        moves = scenes.quiet_moves(rooms[number // 2]) if number < len(players) else []
        return (request("move", **move) for move in moves[number % 2 :: 2])

    return frames_of


async def wrong_answers(gang: Gang) -> FramesOf:
    room, rng = await scenes.race(gang), Random(1)
    answers = [[[row, rng.randrange(3)] for row in range(200)] for _ in range(500)]
    frames = [request("answer", room=room, round=1, answer=each) for each in answers]
    return lambda _: itertools.cycle(frames)


def in_own_rooms(type_: str, **creation: Any) -> Abuser:
    """A request that works once, in each of as many rooms as an address may open at once."""

    async def abuser(gang: Gang) -> FramesOf:
        hosts = gang.members[:200]
        rooms = [
            [
                (await host.ok("create", **creation))["room"]
                for _ in range(min(590 // len(hosts), 199))
            ]
            for host in hosts
        ]
        return lambda number: (
            request(type_, room=room) for room in itertools.cycle(rooms[number % len(hosts)])
        )

    return abuser


def in_own_tournaments(*types: str) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        organisers = range(min(len(gang.members), 8))
        codes = [await scenes.tournament(gang, False, organiser) for organiser in organisers]
        return lambda number: itertools.cycle(
            [request(type_, tournament=codes[number % len(codes)]) for type_ in types]
        )

    return abuser


async def rematches(gang: Gang) -> FramesOf:
    rooms = [await scenes.long_game(gang), *await scenes.many_rooms(gang, finished=True)]
    return again(*(("rematch", {"room": room}) for room in rooms))


async def reviews(gang: Gang) -> FramesOf:
    await room_for_bots(gang)
    rooms = [await scenes.long_game(gang) for _ in range(3)]
    return again(*(("review", {"room": room}) for room in rooms))


def in_games_against_the_house(frames: Callable[[str], Frames]) -> Abuser:
    """Members have made a move on the largest board, and are to move again."""

    async def abuser(gang: Gang) -> FramesOf:
        rooms, settings = [], {"width": 32, "height": 32, "move_ms": DAY_MS}
        for member in gang.members[:50]:
            rooms.append((await member.ok("create", game="chain", settings=settings))["room"])
            await member.ok("add_bot", room=rooms[-1], level="random")
            await member.ok("move", room=rooms[-1], turn=1, x=1, y=1)
        return lambda number: frames(rooms[number % len(rooms)])

    return abuser


def moves_taken_back(room: str) -> Frames:
    """Try every turn number, as it is not known whether the house bot got to move."""
    for turn in itertools.count(3):
        yield request("take_back", room=room)
        yield request("move", room=room, turn=turn, x=1, y=1)


async def many_tournaments(gang: Gang) -> None:
    for member in gang.members[:5]:
        for _ in range(20):
            await member.ok("create_tournament", game="chain", title="x" * 80)


async def room_for_bots(gang: Gang) -> str:
    creation = {"game": "sums", "settings": {"seats": 64}, "auto_start": False}
    room = (await gang.members[0].ok("create", **creation))["room"]
    await gang.members[0].ok("add_bot", room=room, level="random")  # once the house has started
    return str(room)


def _file(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


waiting_race = partial(crowded_race, started=False)
of_tournament = partial(about, scenes.tournament, field="tournament")
of_waiting_tournament = partial(
    about, partial(scenes.tournament, started=False), field="tournament"
)
_SOLO = {"game": "sums", "settings": {"round_ms": DAY_MS}}
_WORKBOOK = base64.b64encode(xlsx([[1] * 200] * 499)).decode()
_ROSTER = [f"{number} {'é' * 40}" for number in range(400)]
_POOLS = [{"game": game, "seats": seats} for game in ("sums", "words") for seats in range(49, 65)]

NEED_HOUSE_BOTS = {"review", "hint", "take_back", "play_on", "add_bot"}
NEED_HOUSE_BOTS |= {"league_review", "league_play_on"}

ABUSERS: dict[str, Abuser] = {
    "hello": plain(("hello", {"protocol": 1, "name": MARKS})),
    "visit": plain(("visit", {"protocol": 1, "padding": NESTED})),
    "list": after(scenes.many_rooms, ("list", {"notify": True})),
    "list: mine": after(scenes.many_rooms, ("list", {"mine": True})),
    "create: large": plain(("create", {"game": "sums", "settings": LARGE_PUZZLES})),
    "create: hard": plain(("create", {"game": "sums", "settings": HARD_PUZZLES})),
    "create: hurried": plain(
        ("create", {"game": "words", "settings": {"rounds": 50, "round_ms": 50, "kind": "letters"}})
    ),
    "join": about(waiting_race, ("leave", {}), ("join", {})),
    "leave": in_own_rooms("leave", game="chain"),
    "review": reviews,
    "hint": in_games_against_the_house(lambda room: itertools.repeat(request("hint", room=room))),
    "take_back": in_games_against_the_house(moves_taken_back),
    "play_on": about(scenes.long_game, ("play_on", {"turn": 600})),
    "watch: finished": about(scenes.long_game, ("watch", {})),
    "watch: running": about(scenes.race, ("watch", {})),
    "unwatch": about(crowded_race, ("unwatch", {}), ("watch", {})),
    "start": in_own_rooms("start", game="sums", settings={"rounds": 50}, auto_start=False),
    "kick": about(waiting_race, ("kick", {"name": MARKS})),
    "readmit": about(
        partial(crowded_race, late_join=True),
        *((type_, {"name": "abuser 1"}) for type_ in ("kick", "readmit")),
    ),
    "draft": about(crowded_race, ("draft", {"round": 1, "answer": [[0, 1]] * 5_000})),
    "make_projector_link": about(crowded_race, ("make_projector_link", {})),
    "open_projector": plain(("open_projector", {"link": "x" * 26})),
    "add_bot": about(
        room_for_bots, ("add_bot", {"level": "random"}), ("kick", {"name": "House random"})
    ),
    "resign": in_own_rooms("resign", **_SOLO),
    "move: crowd": moves_before_a_crowd,
    "move: many": moves_in_many_rooms,
    "move: finished": about(scenes.long_game, ("move", {"turn": 1, "x": 1, "y": 1})),
    "answer: wrong": wrong_answers,
    "answer: long": about(scenes.race, ("answer", {"round": 1, "answer": [[199, 300]] * 10_000})),
    "history": about(scenes.long_game, ("history", {"states": True, "after": 450})),
    "say": about(crowded_race, ("say", {"text": "é" * 300 + " " * 60_000})),
    "set_chat": about(crowded_race, ("set_chat", {"on": False}), ("set_chat", {"on": True})),
    "mute": about(
        crowded_race, *(("mute", {"name": "abuser 1", "muted": on}) for on in (True, False))
    ),
    "get_chat": about(scenes.long_game, ("get_chat", {})),
    "rematch": rematches,
    "list_offers": about(scenes.long_game, ("list_offers", {})),
    "stop": in_own_rooms("stop", **_SOLO),
    "end_round": about(crowded_race, *(("end_round", {"round": n}) for n in range(1, 21))),
    "next_round": about(
        partial(crowded_race, break_ms=60_000),
        *((type_, {"round": n}) for n in range(1, 21) for type_ in ("end_round", "next_round")),
    ),
    "results": about(scored_race, ("results", {})),
    "read_puzzles": plain(
        ("read_puzzles", {"game": "sums", "data": _file(("1 " * 150 + "\n") * 150)}),
        (
            "read_puzzles",
            {
                "game": "words",
                "data": _file("\n".join(map("".join, itertools.product("abcdefghi", repeat=4)))),
                "rounds": 50,
                "level": "hard",
            },
        ),
    ),
    "draw_qr": plain(("draw_qr", {"text": "x" * 300})),
    "queue": plain(*(("queue", pool) for pool in _POOLS), ("queue", {"game": "sums", "seats": 1})),
    "unqueue": plain(("queue", {"game": "chain"}), ("unqueue", {"game": "chain"})),
    "leaderboard": plain(("leaderboard", {"game": "chain", "after": "1 " + "é" * 30_000})),
    "rating_changes": about(scenes.long_game, ("rating_changes", {})),
    "recent": after(partial(scenes.many_rooms, finished=True), ("recent", {"name": "abuser 0"})),
    "create_tournament": plain(
        ("create_tournament", {"game": "sums", "settings": LARGE_PUZZLES, "boards": [{}] * 20})
    ),
    "read_puzzles: workbook": plain(("read_puzzles", {"game": "sums", "data": _WORKBOOK})),
    "read_roster": plain(("read_roster", {"data": _file(("é," * 40 + "\n") * 370)})),
    "list_tournaments": after(many_tournaments, ("list_tournaments", {})),
    "enter": of_waiting_tournament(("withdraw", {}), ("enter", {})),
    "withdraw": of_waiting_tournament(("withdraw", {"name": MARKS})),
    "change_tournament": of_tournament(("change_tournament", {"roster": _ROSTER})),
    "start_tournament": in_own_tournaments("start_tournament"),
    "stop_tournament": in_own_tournaments("start_tournament", "stop_tournament"),
    "follow": of_tournament(("follow", {})),
    "unfollow": of_tournament(("unfollow", {}), ("follow", {})),
    "schedule": of_tournament(("schedule", {})),
    **leagues.ABUSERS,
    **challenges.ABUSERS,
    **groups.ABUSERS,
    **moderation.ABUSERS,
    **push.ABUSERS,
    "operate": plain(("operate", {"token": "x" * 60_000})),
    "list_reports": as_operator(plain(("list_reports", {}))),
    "get_report": as_operator(plain(("get_report", {"report": "k7m2qx"}))),
    "close_report": as_operator(plain(("close_report", {"report": "k7m2qx"}))),
    "shut_address": as_operator(plain(("shut_address", {"name": "abuser 0"}))),
    "list_shut_addresses": as_operator(plain(("list_shut_addresses", {}))),
    "get_health": as_operator(plain(("get_health", {}))),
    "list_players": as_operator(plain(("list_players", {}))),
    "list_all": as_operator(after(scenes.many_rooms, ("list_all", {}))),
    "list_all_tournaments": as_operator(after(many_tournaments, ("list_all_tournaments", {}))),
    "ban": as_operator(plain(("ban", {"name": "abuser 0", "banned": False}))),
    "reset_token": as_operator(plain(("reset_token", {"name": MARKS}))),
    "erase": as_operator(plain(("erase", {"name": MARKS}))),
    "rename": as_operator(plain(("rename", {"name": "abuser 0", "to": MARKS}))),
    "announce": as_operator(plain(("announce", {"text": "é" * 301}))),
    "end_room": as_operator(in_own_rooms("end_room", **_SOLO)),
}
