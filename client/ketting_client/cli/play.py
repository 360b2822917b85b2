"""`ketting play`."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal

import typer

from ketting import protocol as wire
from ketting_client.cli.logins import LoginOptions, login_for
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import Plain, flag_name, number, switch, valued
from ketting_client.cli.room_options import RoomOptions, bad_settings_as_usage_error
from ketting_client.games import DEFAULT_GAME, GAMES
from ketting_client.terminal import startup
from ketting_client.terminal.session import room_plans
from ketting_client.terminal.session.room_session import RoomPlan


@with_option_sets
def command(
    *,
    room: Annotated[
        str | None, typer.Argument(metavar="ROOM", help="A room's id or invitation link.")
    ] = None,
    queue: Annotated[bool, switch("--queue", "Wait for a rated match.")] = False,
    people_only: Annotated[bool, switch("--people-only", "With --queue: meet no bots.")] = False,
    tournament: Annotated[
        str | None, valued("CODE", "Enter a tournament and play its games.")
    ] = None,
    again: Annotated[
        str | None, valued("ROOM", "Open the next room for that race's class.")
    ] = None,
    offline: Annotated[bool, switch("--offline", "Play house bots without a server.")] = False,
    bots: Annotated[int, number("Seat this many house bots.", min=0, max=63)] = 0,
    bot_level: Annotated[
        Literal["random", "easy", "medium", "hard", "max"] | None,
        typer.Option("--bot-level", help="How strong they are; easy by default."),
    ] = None,
    private: Annotated[bool, switch("--private", "Keep the room off the list.")] = False,
    no_play: Annotated[bool, switch("--no-play", "Host without taking a seat.")] = False,
    described: RoomOptions,
    plain: Plain = False,
    login: LoginOptions,
) -> None:
    """Join a room, open one, or find a match.

    With no ROOM and no flags, a terminal gets the lobby.
    """
    if room and "?tournament=" in room:
        room, tournament = None, room
    others: dict[str, object] = {
        "queue": queue,
        "people_only": people_only,
        "tournament": tournament,
        "again": again,
    }
    others |= {"offline": offline, "bots": bots, "bot_level": bot_level}
    others |= {"private": private, "no_play": no_play}
    given = [*described.given, *(flag for flag, value in others.items() if value)]

    plan: RoomPlan
    if room:
        _refuse(given, "a ROOM", but=("no_play",))
        login, room = login_for(room, login)
        plan = room_plans.Watching(room) if no_play else room_plans.Joining(room)
    elif tournament:
        _refuse(given, "--tournament", but=("tournament",))
        login, code = login_for(tournament, login, "tournament")
        plan = room_plans.Competing(code)
    elif again:
        _refuse(given, "--again", but=("again", "no_play", *described.given))
        login, finished = login_for(again, login)
        plan = room_plans.TeachingAgain(_rematch(finished, described))
    elif queue or people_only:
        _refuse(given, "--queue", but=("queue", "people_only", "game", "seats"))
        game, seats = described.game or DEFAULT_GAME, described.seats or 2
        plan = room_plans.Queueing(game, seats, bots=not people_only)
    else:
        plan = _hosting(described, bots or int(bool(bot_level)), play=not no_play)
        plan = replace(plan, private=private, bot_level=bot_level or plan.bot_level)
    is_specific = bool(room or set(given) - {"offline"})
    options = startup.PlayOptions(plan, is_specific, plain, offline)
    with bad_settings_as_usage_error():
        asyncio.run(startup.play(login, options))


def _refuse(given: list[str], way_in: str, but: tuple[str, ...]) -> None:
    for flag in given:
        if flag not in but:
            raise typer.BadParameter(f"it doesn't go with {way_in}", param_hint=flag_name(flag))


def _rematch(finished: str, described: RoomOptions) -> wire.Rematch:
    if not described.given:
        return wire.Rematch(finished)
    chosen = _hosting(described, bots=0, play=False)
    if not GAMES[chosen.game].type.is_race:
        raise typer.BadParameter("name the puzzles too, such as --game sums", param_hint="--again")
    return wire.Rematch(finished, chosen.game, chosen.settings)


def _hosting(described: RoomOptions, bots: int, play: bool) -> room_plans.Hosting:
    game = described.chosen_game()
    board, *more = described.boards.settings() or [{}]
    if more:
        raise typer.BadParameter("a room has one board: give one --size, --map or --board")
    taken = bots + play
    settings = {"seats": GAMES[game].usual_seats(taken)} | described.settings() | board
    if taken > settings["seats"]:
        raise typer.BadParameter(f"{taken} players need as many seats", param_hint="--seats")
    return room_plans.Hosting(game, settings, play=play, bots=bots)
