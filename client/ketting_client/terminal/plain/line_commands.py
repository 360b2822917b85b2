"""The words that work in every room, and when a script's use of each is due.

A script's lines arrive all at once, so each is held back until its command's `is_due` holds.
"""

import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol.challenges import Decline
from ketting.replay import ChainReplay
from ketting_client.games import game_named
from ketting_client.terminal import analysis, links, results, standings
from ketting_client.terminal.console import columns, show
from ketting_client.terminal.plain.game_view import GameView
from ketting_client.terminal.session import club, coaching, replays
from ketting_client.terminal.session.room_plans import DEFAULT_BOT_LEVEL, seat_bots
from ketting_client.terminal.session.room_session import RoomSession
from ketting_client.turns import own_turn


class Client(Protocol):
    """What a command may use of the line client."""

    session: RoomSession
    is_done: bool

    @property
    def room(self) -> wire.Snapshot: ...

    @property
    def view(self) -> GameView: ...

    def picture(self) -> list[str]: ...

    async def request(self, request: wire.Request) -> None: ...

    async def confirm(self, question: str) -> bool: ...


def _in_a_room(session: RoomSession) -> bool:
    return session.room is not None


def _finished(session: RoomSession) -> bool:
    return session.room is not None and session.room.status == "over"


def _to_move(session: RoomSession) -> bool:
    return own_turn(session.room) is not None


def _startable(session: RoomSession) -> bool:
    if (room := session.room) is None:
        return session.standings is not None and len(session.standings.rows) >= 2
    return not session.is_waiting or len(room.players) >= game_named(room.game).type.fewest_seats


def _in_a_round(session: RoomSession) -> bool:
    return bool(session.room and session.room.state) and not _in_a_break(session)


def _in_a_break(session: RoomSession) -> bool:
    state = session.room and session.room.state
    return isinstance(state, wire.RaceState) and state.break_ms is not None


def _has_a_next(session: RoomSession) -> bool:
    return session.is_slow or _in_a_break(session)


def _at_once(_: RoomSession) -> bool:
    return True


class LineCommand(NamedTuple):
    run: Callable[[Client, str], Awaitable[None]]
    help: str
    argument: str = ""
    is_due: Callable[[RoomSession], bool] = _in_a_room


def _undoable(session: RoomSession) -> bool:
    return _to_move(session) or _finished(session)


async def _start(client: Client, _: str) -> None:
    await client.session.start()


async def _bot(client: Client, level: str) -> None:
    level, levels = level.lower() or DEFAULT_BOT_LEVEL, client.session.connection.welcome.house_bots
    if level not in levels:
        raise KettingError(f"this server's house bots are: {', '.join(levels) or 'none'}")
    await seat_bots(client.session, level)


async def _kick(client: Client, name: str) -> None:
    await client.request(wire.Kick(client.room.room, _player(client, name)))


async def _readmit(client: Client, name: str) -> None:
    if not (name or client.room.removed):
        raise KettingError("nobody is removed; type `readmit` and a name for one who resigned")
    player = _player(client, name) if name else client.room.removed[-1]
    await client.request(wire.Readmit(client.room.room, player))


def _player(client: Client, name: str) -> str:
    return client.session.names.player_called(name)


async def _leave(client: Client, _: str) -> None:
    if client.session.is_playing:
        raise KettingError("the game has started: resign gives it up, and quit keeps your seat")
    if (question := _before_leaving(client.session)) and not await client.confirm(question):
        return
    ends_room = client.session.leaving_ends_room
    await client.session.leave()
    show(*["The room is closed."] * ends_room)
    client.is_done = True


def _before_leaving(session: RoomSession) -> str | None:
    if session.leaving_ends_room:
        return "Leave, and close the room for everybody? With quit, it stays open."
    players = session.room.players if session.room else []
    if session.is_in_charge and any(player.name != session.name for player in players):
        return "Leave, and make the first player the host? With quit, the room stays yours."
    return None


async def _resign(client: Client, _: str) -> None:
    if not client.session.is_playing:
        raise KettingError("you are not in a running game")
    room = client.room.room
    if await client.confirm("Resign and lose the game?"):
        await client.request(wire.Resign(room))


async def _end(client: Client, _: str) -> None:
    await client.request(wire.EndRound(client.room.room, _round(client)))


async def _next(client: Client, _: str) -> None:
    if game_named(client.room.game).type.is_race:
        await client.request(wire.NextRound(client.room.room, _round(client)))
    else:
        await client.session.next_game()


async def _accept(client: Client, who: str) -> None:
    await client.session.go_to((await club.challenge_by(client.session.connection, who)).room)


async def _decline(client: Client, who: str) -> None:
    room = await club.challenge_by(client.session.connection, who)
    await client.request(Decline(room.room))
    show(f"You have declined {room.host}'s challenge.")


async def _block(client: Client, name: str) -> None:
    show(await club.block(client.session.connection, _player(client, name)))


async def _unblock(client: Client, name: str) -> None:
    show(await club.block(client.session.connection, _player(client, name), blocked=False))


async def _report(client: Client, argument: str) -> None:
    name, _, text = (part.strip() for part in argument.partition(": "))
    if not (name and text):
        raise KettingError("type `report`, the name, a colon and what happened")
    connection, room = client.session.connection, client.session.room
    show(await club.report(connection, _player(client, name), text, room.room if room else None))


def _round(client: Client) -> int:
    if not isinstance(state := client.room.state, wire.RaceState):
        raise KettingError("no round of puzzles has begun")
    return state.round


async def _stop(client: Client, _: str) -> None:
    room = client.room.room
    if await client.confirm("Stop the game for everybody?"):
        await client.request(wire.Stop(room))


async def _results(client: Client, _: str) -> None:
    show(*(await results.fetch(client.session.connection, client.room.room)).table())


async def _export(client: Client, _: str) -> None:
    show(f"Saved as {(await results.fetch(client.session.connection, client.room.room)).save()}.")


async def _projector(client: Client, _: str) -> None:
    connection = client.session.connection
    made = await connection.request(wire.MakeProjectorLink(client.room.room), wire.ProjectorLink)
    link = links.projector_link(connection, made.link)
    show(f"Open this on the projector's machine: {link}", *links.caveat(connection))


async def _qr(client: Client, _: str) -> None:
    link = links.link(client.session.connection, "room", client.room.room)
    links.show_qr_code(link)
    show(link, *links.caveat(client.session.connection))


async def _show(client: Client, _: str) -> None:
    show(*client.picture())


async def _cells(client: Client, _: str) -> None:
    show(*client.view.in_words())


async def _standings(client: Client, _: str) -> None:
    if client.session.standings is None:
        raise KettingError("you are not following a tournament")
    show(*standings.table(client.session.names.standings(client.session.standings)))


async def _say(client: Client, text: str) -> None:
    await client.request(wire.Say(client.room.room, text))


async def _mute(client: Client, name: str) -> None:
    client.session.mute(_player(client, name) or None, on=True)
    show(f"You won't see what {name or 'anybody'} says.")


async def _unmute(client: Client, name: str) -> None:
    client.session.mute(_player(client, name) or None, on=False)
    everybody = client.session.is_muted(None)
    show("Everybody is muted: type unmute alone." if everybody else "Unmuted.")


async def _chat(client: Client, switch: str) -> None:
    if switch.lower() not in ("on", "off"):
        raise KettingError("type `chat on` or `chat off`; to talk, type `say` and your text")
    await client.request(wire.SetChat(client.room.room, switch.lower() == "on"))


async def _silence(client: Client, name: str) -> None:
    await client.request(wire.Mute(client.room.room, _player(client, name)))
    show(f"{name} can't chat in this room any more.")


async def _unsilence(client: Client, name: str) -> None:
    await client.request(wire.Mute(client.room.room, _player(client, name), muted=False))
    show(f"{name} can chat again.")


async def _rematch(client: Client, _: str) -> None:
    await client.session.rematch(client.room.room)


async def _hint(client: Client, _: str) -> None:
    show(coaching.advice(await coaching.hint(client.session, client.room.room)))


async def _undo(client: Client, _: str) -> None:
    await coaching.take_back(client.session, client.room)


async def _review(client: Client, _: str) -> None:
    replay = await replays.fetch(client.session.connection, client.room.room)
    if not isinstance(replay, ChainReplay):
        raise KettingError("only a game of chain reaction has a review")
    show("Reviewing…")
    turns = [turn async for turn in coaching.review(replay)]
    show(*analysis.describe_review(replay, turns, shutil.get_terminal_size().columns))
    if turn := analysis.where_lost(replay, turns, client.room.seat):
        names = [each.name for each in replay.players]
        show("", f"You lost the game in turn {turn.turn}. {analysis.comment(turn, names)}")
        show(f"Type `from {turn.turn}` to play it again.")


async def _from(client: Client, argument: str) -> None:
    turn, _, level = argument.lower().partition(" ")
    if not (turn.isdecimal() and len(turn) < 10):
        raise KettingError("type `from` and the number of a turn, such as `from 12`")
    await coaching.play_on(client.session, client.room.room, int(turn), level=level.strip() or None)


async def _save(client: Client, file: str) -> None:
    if not _finished(client.session):
        raise KettingError("there is a replay to save once the game is over")
    path = Path(file or f"ketting-{client.room.room}.json").expanduser()
    replays.save(await replays.fetch(client.session.connection, client.room.room), path)
    show(f"Saved as {path}.")


async def _help(client: Client, _: str) -> None:
    room = client.session.room
    is_equal = room and room.among_equals and room.seat
    offered = (word for word in COMMANDS if not (is_equal and word in _OVER_OTHERS))
    rows = [(f"{word} {COMMANDS[word].argument}", COMMANDS[word].help) for word in offered]
    show(*(client.view.help() if client.session.room else []), *columns(rows))


async def _quit(client: Client, _: str) -> None:
    client.is_done = True


COMMANDS = {
    "start": LineCommand(_start, "start the game or the tournament (host)", is_due=_startable),
    "bot": LineCommand(_bot, "seat a house bot (host)", "[LEVEL]"),
    "kick": LineCommand(_kick, "remove a player before the start, or from a lesson (host)", "NAME"),
    "readmit": LineCommand(_readmit, "undo that, by default the last time (host)", "[NAME]"),
    "projector": LineCommand(_projector, "make a link for a projector's machine (host)"),
    "qr": LineCommand(_qr, "show the invitation as a QR code"),
    "end": LineCommand(_end, "end this round of puzzles now (host)", is_due=_in_a_round),
    "next": LineCommand(_next, "go to your next game, or end a break (host)", is_due=_has_a_next),
    "stop": LineCommand(_stop, "end the game as it stands (host)"),
    "results": LineCommand(_results, "show the answers of the scored rounds"),
    "export": LineCommand(_export, "save them as CSV, under the lesson's title and date"),
    "leave": LineCommand(_leave, "give up your seat before the start", is_due=_at_once),
    "resign": LineCommand(_resign, "give up the game", is_due=lambda session: session.is_playing),
    "hint": LineCommand(_hint, "ask for a good move, against the computer", is_due=_to_move),
    "undo": LineCommand(_undo, "take your last move back, against the computer", is_due=_undoable),
    "show": LineCommand(_show, "show the room or the game again"),
    "cells": LineCommand(_cells, "list the cells in words, for a screen reader"),
    "standings": LineCommand(_standings, "show the tournament's standings", is_due=_at_once),
    "say": LineCommand(_say, "chat", "TEXT"),
    "mute": LineCommand(_mute, "hide one player's chat, or everybody's", "[NAME]", _at_once),
    "unmute": LineCommand(_unmute, "show it again", "[NAME]", _at_once),
    "block": LineCommand(_block, "get no more of their chat and challenges", "NAME", _at_once),
    "unblock": LineCommand(_unblock, "take that back", "NAME", _at_once),
    "report": LineCommand(_report, "complain to the operator", "NAME: TEXT", _at_once),
    "chat": LineCommand(_chat, "switch the room's chat (host)", "on|off"),
    "silence": LineCommand(_silence, "mute one player for the whole room (host)", "NAME"),
    "unsilence": LineCommand(_unsilence, "let them chat again (host)", "NAME"),
    "accept": LineCommand(_accept, "take up a challenge", "[NAME]", _at_once),
    "decline": LineCommand(_decline, "turn it down", "[NAME]", _at_once),
    "rematch": LineCommand(_rematch, "play again with the same people", is_due=_finished),
    "review": LineCommand(_review, "show where the game was won and lost", is_due=_finished),
    "from": LineCommand(_from, "play on against the computer", "TURN [LEVEL]", _finished),
    "save": LineCommand(_save, "save the finished game's replay", "[FILE]", _finished),
    "help": LineCommand(_help, "show this", is_due=_at_once),
    "quit": LineCommand(_quit, "go away and keep your seat", is_due=_at_once),
}
_OVER_OTHERS = (
    "bot",
    "kick",
    "readmit",
    "projector",
    "end",
    "stop",
    "chat",
    "silence",
    "unsilence",
)
_SYNONYMS = {"?": "help", "exit": "quit", "board": "show"}


def parse(line: str) -> tuple[LineCommand, str] | None:
    """Find the command on this line and its argument, if there is one."""
    word, _, argument = line.removeprefix("/").partition(" ")
    command = COMMANDS.get(_SYNONYMS.get(word.lower(), word.lower()))
    if command is None or (argument and not command.argument):
        return None
    return command, argument.strip()
