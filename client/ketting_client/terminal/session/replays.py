"""Replays: fetched from a server, kept in a file, and gone through step by step."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ketting import protocol as wire
from ketting import replay as replays
from ketting.chain import Cell, Game
from ketting.errors import InvalidInput, KettingError
from ketting.replay import ChainReplay, Replay
from ketting_client.connection import Connection
from ketting_client.games import game_named
from ketting_client.terminal.mishaps import mishap
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.session import event_text, shown_names
from ketting_client.terminal.session.misses import Misses
from ketting_client.terminal.wording import time_taken


class Moment(NamedTuple):
    """A position, the news of the step that led to it, and the cell that this placed on."""

    game: Game
    news: list[str]
    placed: Cell | None = None


async def fetch(connection: Connection, room: str) -> Replay:
    """Fetch the replay of a finished room, checked against the rules as a file's would be."""
    was_in_it = room in connection.rooms
    snapshot = await connection.request(wire.Watch(room), wire.Snapshot)
    if not was_in_it:
        await connection.request(wire.Unwatch(room))
    if snapshot.status != "over":
        raise KettingError(f"room {room} is not over yet; `ketting watch` follows it")
    history = await connection.history(room, states=game_named(snapshot.game).type.is_race)
    replay = replays.read(replays.write(replays.from_room(snapshot, history)))
    shown = shown_names.in_room(snapshot, await RosterNames.fetch(connection, snapshot.group))
    players = tuple(replace(each, name=each.name or "(removed)") for each in shown.players)
    return replace(replay, players=players)


def save(replay: Replay, path: Path) -> None:
    content = replays.write(replay)
    if path.is_file() and path.stat().st_size and path.read_bytes() != content:
        raise KettingError(f"{path} already holds something else: choose another name")
    path.write_bytes(content)


def moments(replay: ChainReplay) -> list[Moment]:
    found: list[Moment] = []
    details, misses = iter(replay.details()), Misses()
    for step, game in replay.positions():
        if step is None:
            found.append(Moment(game, []))
            continue
        out = [seat for seat in found[-1].game.alive if seat not in game.alive]
        placed = (step.x, step.y) if step.outcome == "placed" else None
        detail = next(details)
        news = event_text.of_step(step, detail, out, replay.players, misses)
        if mishap(replay, step, detail) == "forfeit":
            news[0] = f"{replay.players[step.seat - 1].name} has forfeited."
        if detail.took_ms is not None:
            news[0] = f"{news[0].removesuffix('.')} ({time_taken(detail.took_ms)})."
        found.append(Moment(game, news, placed))
    return found


def position_at(replay: Replay, turn: int) -> Game:
    """Find the position in which a turn was played. One past the last gives the final one."""
    if not isinstance(replay, ChainReplay):
        raise InvalidInput("only a game of chain reaction has turns")
    positions = {game.turn: game for _, game in replay.positions()}
    if turn not in positions:
        raise InvalidInput(f"this game's positions are those of turns 1 to {max(positions)}")
    return positions[turn]
