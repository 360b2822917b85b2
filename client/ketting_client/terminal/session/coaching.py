"""The engine's help for a person in a terminal."""

import secrets
from collections.abc import AsyncIterator
from functools import partial

from ketting import protocol as wire
from ketting.chain import PASS, Cell
from ketting.chain.review import THINK_MS, ReviewedTurn
from ketting.errors import KettingError
from ketting.games import CHAIN
from ketting.protocol import Code, Refused, Snapshot
from ketting.protocol.names import house_level
from ketting.replay import ChainReplay
from ketting_client.players.built_in import prepare
from ketting_client.terminal.analysis import move_text, percent
from ketting_client.terminal.session import replays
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


async def take_back(session: RoomSession, room: Snapshot) -> None:
    """Go back to before the last own turn. A result stands, so after one that is in a new room."""
    turn = room.state.turn if isinstance(room.state, wire.ChainState) else None
    try:
        await session.connection.request(wire.TakeBack(room.room, turn))
    except Refused as refusal:
        if refusal.code != Code.NOT_PLAYING:
            raise
        await play_on(session, room.room, await _last_own_turn(session, room))
    session.tell("Your move is taken back.")


async def _last_own_turn(session: RoomSession, room: Snapshot) -> int:
    replay = await replays.fetch(session.connection, room.room)
    assert isinstance(replay, ChainReplay)
    if not (own := [game.turn for game, _ in replay.turns() if game.next == room.seat]):
        raise KettingError("you have no move to take back")
    return own[-1]


async def play_on(
    session: RoomSession, room: str, turn: int, move: Cell | None = None, level: str | None = None
) -> None:
    await session.move_on(wire.PlayOn(room, turn, level, secrets.token_hex(12), move))


async def review(replay: ChainReplay) -> AsyncIterator[ReviewedTurn]:
    """Review a game on this machine, which needs no server and no house bots."""
    await prepare("max", CHAIN.name)
    from ketting_client.ai.analysis.reviewer import Reviewer

    reviewer = Reviewer(THINK_MS)
    for game, played in replay.turns():
        yield await in_thread(partial(reviewer.review, game, played))
