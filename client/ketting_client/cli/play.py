"""`ketting play`."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal

import typer

from ketting_client import launch
from ketting_client.cli import options
from ketting_client.cli import room_options as flags
from ketting_client.cli.room_options import invited, switch, valued
from ketting_client.terminal import joining
from ketting_client.terminal.login import Login
from ketting_client.terminal.room_session import Plan
from ketting_client.terminal.settings import RoomFlags, flag_name

_MOST_RACERS = 64


def command(
    room: Annotated[
        str | None, typer.Argument(metavar="ROOM", help="A room's id or invitation link.")
    ] = None,
    queue: Annotated[bool, switch("--queue", "Wait for a rated match.")] = False,
    people_only: Annotated[bool, switch("--people-only", "With --queue: meet no bots.")] = False,
    tournament: Annotated[
        str | None, valued("--tournament", "CODE", "Enter a tournament and play its games.")
    ] = None,
    offline: Annotated[bool, switch("--offline", "Play house bots without a server.")] = False,
    bots: Annotated[int, valued("--bots", "N", "Seat this many house bots.", min=0, max=63)] = 0,
    bot_level: Annotated[
        Literal["random", "easy", "medium", "hard", "max"] | None,
        typer.Option("--bot-level", help="How strong they are; easy by default."),
    ] = None,
    private: Annotated[bool, switch("--private", "Keep the room off the list.")] = False,
    no_play: Annotated[bool, switch("--no-play", "Host without taking a seat.")] = False,
    game: flags.Game = None,
    seats: flags.Seats = None,
    size: flags.Size = None,
    map_: flags.Map = None,
    board: flags.Board = None,
    move_ms: flags.MoveMs = None,
    rounds: Annotated[
        int | None, valued("--rounds", "N", "How many puzzles; 3 by default.", min=1, max=50)
    ] = None,
    round_ms: flags.RoundMs = None,
    level: flags.Level = None,
    kind: flags.Kind = None,
    language: flags.Language = None,
    table: flags.Tables = None,
    words: flags.Words = None,
    plain: flags.Plain = False,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
    password: options.Password = None,
) -> None:
    """Join a room, open one, or find a match.

    With no ROOM and no flags, a terminal gets the lobby.
    """
    if room and "?tournament=" in room:
        room, tournament = None, room
    described = RoomFlags(
        game,
        seats,
        size,
        map_,
        board,
        move_ms,
        rounds,
        round_ms,
        level,
        kind,
        language,
        table,
        words,
    )
    others: dict[str, object] = {
        "queue": queue,
        "people_only": people_only,
        "tournament": tournament,
    }
    others |= {"offline": offline, "bots": bots, "bot_level": bot_level}
    others |= {"private": private, "no_play": no_play}
    given = [*described.given, *(flag for flag, value in others.items() if value)]

    plan: Plan
    if room:
        _refuse(given, "a ROOM", but=("no_play",))
        server, room = invited(room, server)
        plan = joining.Watching(room) if no_play else joining.Joining(room)
    elif tournament:
        _refuse(given, "--tournament", but=("tournament",))
        server, code = invited(tournament, server, "tournament")
        plan = joining.Competing(code)
    elif queue or people_only:
        _refuse(given, "--queue", but=("queue", "people_only", "game", "seats"))
        plan = joining.Queueing(game or "chain", seats or 2, bots=not people_only)
    else:
        plan = _hosting(described, bots or int(bool(bot_level)), play=not no_play)
        plan = replace(plan, private=private, bot_level=bot_level or plan.bot_level)
    is_specific = bool(room or set(given) - {"offline"})
    options = launch.PlayOptions(plan, is_specific, plain, offline)
    with flags.judged_by_the_server():
        asyncio.run(launch.play(Login(server, name, token, password), options))


def _refuse(given: list[str], way_in: str, but: tuple[str, ...]) -> None:
    for flag in given:
        if flag not in but:
            raise typer.BadParameter(f"it doesn't go with {way_in}", param_hint=flag_name(flag))


def _hosting(described: RoomFlags, bots: int, play: bool) -> joining.Hosting:
    game = described.chosen_game()
    board, *more = described.boards() or [{}]
    if more:
        raise typer.BadParameter("a room has one board: give one --size, --map or --board")
    taken = bots + play
    usual = max(taken, 2) if game == "chain" else taken or _MOST_RACERS
    settings = {"seats": usual} | described.settings() | board
    if taken > settings["seats"]:
        raise typer.BadParameter(f"{taken} players need as many seats", param_hint="--seats")
    return joining.Hosting(game, settings, play=play, bots=bots)
