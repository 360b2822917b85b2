"""The engine's help for a person in a terminal."""

import secrets
from collections.abc import AsyncIterator
from functools import partial

from ketting import protocol as wire
from ketting.chain import PASS
from ketting.chain.review import THINK_MS, ReviewedTurn
from ketting.games import CHAIN
from ketting.protocol import Snapshot
from ketting.protocol.names import house_level
from ketting.replay import ChainReplay
from ketting_client.players.built_in import prepare
from ketting_client.terminal.analysis import move_text, percent
from ketting_client.terminal.session.room_session import RoomSession
from ketting_client.waiting import in_thread


def allows_help(room: Snapshot) -> bool:
    others = (player for seat, player in enumerate(room.players, 1) if seat != room.seat)
    counts = room.rated or room.tournament
    return bool(room.seat) and not counts and all(house_level(each.name) for each in others)


async def hint(session: RoomSession, room: str) -> wire.Hint:
    return await session.connection.request(wire.GetHint(room), wire.Hint)


def advice(hint: wire.Hint) -> str:
    move = "passing" if (hint.x, hint.y) == PASS else move_text((hint.x, hint.y))
    return f"Try {move}, for a chance of {percent(hint.chance)}."


async def take_back(session: RoomSession, room: str) -> None:
    await session.move_on(wire.TakeBack(room))


async def play_on(session: RoomSession, room: str, turn: int, level: str | None = None) -> None:
    await session.move_on(wire.PlayOn(room, turn, level, key=secrets.token_hex(12)))


async def review(replay: ChainReplay) -> AsyncIterator[ReviewedTurn]:
    """Review a game on this machine, which needs no server and no house bots."""
    await prepare("max", CHAIN.name)
    from ketting_client.ai.analysis.reviewer import Reviewer

    reviewer = Reviewer(THINK_MS)
    for game, played in replay.turns():
        yield await in_thread(partial(reviewer.review, game, played))
