"""`ketting play`."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal

import typer

from ketting import protocol as wire
from ketting.protocol.challenges import Challenge
from ketting_client.cli.for_group import ForGroup
from ketting_client.cli.logins import LoginOptions, login_for
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import Plain, flag_name, number, switch, valued
from ketting_client.cli.room_options import RoomOptions, bad_settings_as_usage_error
from ketting_client.games import DEFAULT_GAME, GAMES
from ketting_client.terminal import startup
from ketting_client.terminal.session import room_plans
from ketting_client.terminal.session.room_session import RoomPlan
from ketting_client.terminal.settings import WireSettings


@with_option_sets
def command(
    *,
    room: Annotated[
        str | None, typer.Argument(metavar="ROOM", help="A room's id or invitation link.")
    ] = None,
    queue: Annotated[bool, switch("--queue", "Wait for a rated match.")] = False,
    people_only: Annotated[bool, switch("--people-only", "With --queue: meet no bots.")] = False,
    challenge: Annotated[
        list[str] | None, valued("NAME", "Challenge this player; repeat for more.")
    ] = None,
    rated: Annotated[bool, switch("--rated", "With --challenge: play for the ratings.")] = False,
    available: Annotated[bool, switch("--available", "Be listed as open to challenges.")] = False,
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
    title: Annotated[str | None, valued("TEXT", "What the room or lesson is called.")] = None,
    for_group: ForGroup,
    described: RoomOptions,
    plain: Plain = False,
    login: LoginOptions,
) -> None:
    """Join a room, open one, challenge somebody, or find a match.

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
    others |= {"challenge": challenge, "rated": rated, "available": available}
    others |= {"offline": offline, "bots": bots, "bot_level": bot_level}
    others |= {"private": private, "no_play": no_play, "title": title}
    others |= {"group": for_group.group, "set": for_group.kept}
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
        _refuse(given, "--again", but=("again", "no_play", "title", *described.given))
        login, finished = login_for(again, login)
        plan = room_plans.TeachingAgain(_rematch(finished, described, title))
    elif challenge:
        _refuse(given, "--challenge", but=("challenge", "rated", *{*described.given} - {"seats"}))
        settings = described.settings() | _board(described)
        plan = room_plans.Challenging(
            Challenge(challenge, described.chosen_game(), settings, rated)
        )
    elif rated:
        raise typer.BadParameter("it needs --challenge", param_hint="--rated")
    elif available:
        _refuse(given, "--available", but=("available",))
        plan = room_plans.BeingAvailable()
    elif queue or people_only:
        _refuse(given, "--queue", but=("queue", "people_only", "game", "seats"))
        game, seats = described.game or DEFAULT_GAME, described.seats or 2
        plan = room_plans.Queueing(game, seats, bots=not people_only)
    else:
        if for_group.group and offline:
            raise typer.BadParameter("it doesn't go with --offline", param_hint="--group")
        login, group = for_group.located(login)
        game, settings = for_group.game_and_settings(described, login, group)
        plan = room_plans.Hosting(
            game, settings, private, not no_play, bots or int(bool(bot_level))
        )
        plan = replace(plan, bot_level=bot_level or plan.bot_level, title=title or "", group=group)
        plan = _with_board_and_seats(plan, described)
    is_specific = bool(room or set(given) - {"offline", "available"})
    options = startup.PlayOptions(plan, is_specific, plain, offline)
    with bad_settings_as_usage_error():
        asyncio.run(startup.play(login, options))


def _refuse(given: list[str], way_in: str, but: tuple[str, ...]) -> None:
    for flag in given:
        if flag not in but:
            raise typer.BadParameter(f"it doesn't go with {way_in}", param_hint=flag_name(flag))


def _rematch(finished: str, described: RoomOptions, title: str | None) -> wire.Rematch:
    if not described.given:
        return wire.Rematch(finished, title=title)
    chosen = room_plans.Hosting(described.chosen_game(), described.settings(), play=False)
    chosen = _with_board_and_seats(chosen, described)
    if not GAMES[chosen.game].type.is_race:
        raise typer.BadParameter("name the puzzles too, such as --game sums", param_hint="--again")
    return wire.Rematch(finished, chosen.game, chosen.settings, title)


def _board(described: RoomOptions) -> WireSettings:
    board, *more = described.boards.settings() or [{}]
    if more:
        raise typer.BadParameter("a room has one board: give one --size, --map or --board")
    return board


def _with_board_and_seats(plan: room_plans.Hosting, described: RoomOptions) -> room_plans.Hosting:
    taken, game = plan.bots + plan.play, GAMES[plan.game]
    seats = max(taken, game.usual_seats(0)) if plan.group else game.usual_seats(taken)
    settings = {"seats": seats} | plan.settings | _board(described)
    if taken > settings["seats"]:
        raise typer.BadParameter(f"{taken} players need as many seats", param_hint="--seats")
    return replace(plan, settings=settings)
