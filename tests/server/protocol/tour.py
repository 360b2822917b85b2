"""Traffic with every type of message: the access matrix's, and what it only ever has refused."""

import asyncio

from tests.server.access.rows import CHANGING, ROWS
from tests.server.access.scenes import SCENES
from tests.support import leagues
from tests.support.wire import Client, first_moves, unique

_SCENES = (
    *("server-running", "public-waiting", "public-over", "late_lesson-playing", "lesson-over"),
    *("challenge-waiting", "matched-over", "table-playing", "tournament-waiting"),
    *("tournament-over", "league-waiting", "league-over", "group-playing", "group_lesson-playing"),
)
_DAY_MS = 86_400_000


class Recorder(Client):
    def __init__(self, socket, text=False):
        super().__init__(socket, text)
        self.asked = []  # each request with its reply

    async def ask(self, type_, **fields):
        reply = await super().ask(type_, **fields)
        self.asked.append(({"type": type_, "id": reply["id"], **fields}, reply))
        return reply


async def tour(cast):
    for name in _SCENES:
        await _ask_everything(cast, await SCENES[name](cast))
    for leg in (_chain, _against_the_house, _lesson, _puzzles, _pieces, _events, _operator):
        await leg(cast)


async def _ask_everything(cast, scene):
    named = {} if scene.kind == "server" else {scene.kind: scene.code}
    rows = [row for row in ROWS if row.about == scene.kind]
    for row in sorted(rows, key=lambda row: row.type in CHANGING):
        for role in ("player", "host") if "host" in row.senders else sorted(row.senders):
            await cast[role].ask(row.type, **named, **row.fields(cast, scene))


async def _chain(cast):
    host, player = cast.host, cast.player
    await cast.visitor.ok("list", notify=True)
    settings = {"map": "ring", "bank_ms": _DAY_MS, "increment_ms": 5}
    room = (await host.ok("create", game="chain", settings=settings, title="A game"))["room"]
    await cast.visitor.next("list_changed")
    await player.ok("join", room=room)
    await first_moves([host, player], room)
    await host.ok("move", room=room, turn=3, x=0, y=0, fault="crash")
    await player.ok("resign", room=room)
    await player.ok("say", room=room, text="Well played")
    await host.ok("leave", room=(await host.ok("rematch", room=room))["room"])
    await player.next("rematch_withdrawn", room=room)
    await host.ok("history", room=room, states=True)

    position = {"owners": ["10", "02"], "points": ["10", "01"], "next": 2}
    await host.ok("create", game="chain", settings={"position": position})
    await player.ok("set_available", on=True)
    await host.ok("list_available")
    await host.ok("queue", game="chain")
    await host.ok("unqueue", game="chain")


async def _against_the_house(cast):
    host, settings = cast.host, {"width": 3, "height": 3, "move_ms": _DAY_MS}
    room = (await host.ok("create", game="chain", settings=settings))["room"]
    await host.ok("add_bot", room=room, level="random")
    await host.ok("move", room=room, turn=1, x=2, y=2)
    await host.next("moved", room=room, turn=2)
    await host.ok("hint", room=room)
    await cast.visitor.ok("watch", room=room)
    turn = (await host.ok("take_back", room=room, turn=3))["state"]["turn"]
    await cast.visitor.next("taken_back")
    await host.ok("move", room=room, turn=turn, x=2, y=2)
    await host.ok("resign", room=room)
    async with asyncio.timeout(120):
        while "accuracy" not in await host.ok("review", room=room):
            await asyncio.sleep(0.05)
    await host.ok("play_on", room=room, turn=1, level="random", move=[1, 1])
    game = await leagues.one_game([host, cast.player])
    await host.ok("league_review", **game)
    await host.ok("league_play_on", **game, turn=1, level="random")
    await host.ok("renew_job", league=game["league"], key=leagues.new_key(), release=True)


async def _lesson(cast):
    host, player, settings = cast.host, cast.player, {"seats": 3, "round_ms": _DAY_MS}
    room = (await host.ok("create", game="sums", settings=settings, play=False))["room"]
    for pupil in (player, cast.classmate):
        await pupil.ok("join", room=room)
    await host.ok("start", room=room)
    await host.ok("kick", room=room, name=player.name)
    await host.ok("readmit", room=room, name=player.name)
    await player.ok("draft", room=room, round=1, answer=[[0, 1]])
    await host.ok("set_chat", room=room, on=False)
    link = (await host.ok("make_projector_link", room=room))["link"]
    await cast.projector.ok("open_projector", link=link)
    await host.ok("history", room=room, states=True)


async def _puzzles(cast):
    for kind in ("values", "sorted", "sort", "letters"):
        await cast.host.ok("create", game="words", settings={"kind": kind})
    await cast.host.ok("read_puzzles", game="sums", data=leagues.encoded(b"1 2\n1 2\n"))
    await cast.host.ask("read_puzzles", game="sums", data=leagues.encoded(b"1 2\n1 x\n"))


async def _pieces(cast):
    host, piece = cast.host, {"data": leagues.encoded(b"1 2\n"), "more": True}
    code = await leagues.playing(host, [host, cast.player])
    job = await leagues.claim(host, code)
    await host.ok("report_game", league=code, key=job["key"], number=job["number"], **piece)
    await leagues.hand_in(cast.player, code, b"#" * (leagues.PIECE + 1))
    await host.ok("read_puzzles", game="sums", **piece)
    await host.ok("read_roster", **piece)


async def _events(cast):
    boards = [{"map": "ring"}, {"width": 4}]
    code = (await cast.host.ok("create_tournament", game="chain", boards=boards))["tournament"]
    await cast.player.ok("list_tournaments", notify=True)
    await cast.player.ok("enter", tournament=code)
    await cast.player.next("tournaments_changed")


async def _operator(cast):
    operator, name = cast.operator, unique("renamed")
    await operator.ok("announce", text="Until soon", restart_ms=_DAY_MS)
    await operator.ok("rename", name=cast.stranger.name, to=name)
    for type_ in ("ban", "reset_token", "erase"):
        await operator.ok(type_, name=name)
