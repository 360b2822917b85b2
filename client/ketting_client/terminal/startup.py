"""Starting a client for a person: against which server, and full-screen or line by line."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

from ketting.chain.board import MAX_SEATS
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.errors import KettingError
from ketting.protocol import List
from ketting_client.connection import Connection
from ketting_client.games import GAMES, game_named
from ketting_client.pages import listed_rooms
from ketting_client.terminal import links, standings
from ketting_client.terminal.console import Keyboard, has_screen, show
from ketting_client.terminal.plain.client import LineClient
from ketting_client.terminal.session import club
from ketting_client.terminal.session.login import Login, sign_in
from ketting_client.terminal.session.looking import look
from ketting_client.terminal.session.offline import offline_connection
from ketting_client.terminal.session.room_plans import (
    BeingAvailable,
    Hosting,
    Joining,
    NoNeedToStay,
    Watching,
)
from ketting_client.terminal.session.room_session import RoomPlan, RoomSession
from ketting_client.terminal.wording import counted, listing, sentence, verdict
from ketting_client.websocket import Unreachable

#: Prints how to come back, once the person has left a room.
Farewell = Callable[[RoomSession], None]

_MOST_BOTS = MAX_SEATS - 1


@dataclass(frozen=True)
class PlayOptions:
    """What `ketting play` was asked for."""

    plan: RoomPlan
    #: False if no flag said anything about the room, so that the lobby or a saved game will do.
    is_specific: bool = True
    plain: bool = False
    offline: bool = False


async def play(login: Login, options: PlayOptions) -> None:
    keyboard = Keyboard()
    async with AsyncExitStack() as stack:
        if not options.offline:
            try:
                connection = await stack.enter_async_context(sign_in(login, keyboard))
            except Unreachable as error:
                if login.server or not isinstance(options.plan, Hosting) or options.plan.group:
                    raise
                options = await _offer_offline(options, options.plan, error, keyboard)
            else:
                await _play_online(connection, options, keyboard)
                return
        connection = await stack.enter_async_context(offline_connection(login.name))
        await _play_offline(connection, options, keyboard)


async def watch(login: Login, room: str, plain: bool) -> None:
    async def follow(connection: Connection) -> None:
        await _run_session(
            connection, Watching(room), plain, keyboard=None, farewell=lambda _: None
        )

    await look(login, follow)


async def _play_online(connection: Connection, options: PlayOptions, keyboard: Keyboard) -> None:
    if has_screen() and not (options.plain or options.is_specific):
        from ketting_client.terminal.tui.app import show_lobby

        if isinstance(options.plan, BeingAvailable):
            await options.plan.begin(connection)
        # The lobby hands puzzle rooms over to the line client.
        if session := await show_lobby(connection):
            await _line_by_line(session, keyboard, _say_goodbye)
        return
    await _remind(connection, options.plan)
    try:
        await _run_session(connection, options.plan, options.plain, keyboard, _say_goodbye)
    except NoNeedToStay as news:
        show(str(news))


async def _remind(connection: Connection, plan: RoomPlan) -> None:
    """Name each quick game that the person has a seat in, and count what else waits for them."""
    others = [room for room in await club.own_rooms(connection) if plan != Joining(room.room)]
    name, moves = connection.welcome.name, 0
    for room in others:
        if room.settings.get("move_ms", 0) >= SLOW_MOVE_MS:
            moves += room.mover == name
        elif room.room in connection.welcome.rooms:
            back = links.command(connection, "play", room.room)
            show(f"You still have a seat in {room.room}: {back}")
    counts = {"slow game": moves, "challenge": sum(name in room.invited for room in others)}
    if waiting := [counted(count, noun) for noun, count in counts.items() if count]:
        games = links.command(connection, "rooms", "--mine")
        show(f"Waiting for you: {listing(waiting)}. See {games}")


async def _offer_offline(
    options: PlayOptions, plan: Hosting, error: Unreachable, keyboard: Keyboard
) -> PlayOptions:
    show(sentence(error))
    if plan.bots:
        show("Playing offline instead.")
        return options
    show(f"You can play offline, against {plan.bot_level} house bots; --bot-level has others.")
    fewest = max(GAMES[plan.game].type.fewest_seats - 1, 0 if plan.play else 1)
    answer = await keyboard.ask(f"How many, {fewest} to {_MOST_BOTS}, or no? [{fewest}]")
    if answer is not None and answer.lower() in ("", "y", "yes"):
        return options
    if answer is None or answer not in map(str, range(fewest, _MOST_BOTS + 1)):
        raise KettingError("no server: start ketting-server, give --server, or play --offline")
    return replace(options, plan=replace(plan, bots=int(answer)), is_specific=True)


async def _play_offline(connection: Connection, options: PlayOptions, keyboard: Keyboard) -> None:
    assert isinstance(options.plan, Hosting)
    plan: RoomPlan = _against_the_house(options.plan)
    if not options.is_specific and (saved := await _saved_game(connection)):
        show("Going on with your unfinished game. For a new one, add --bots.")
        plan = Joining(saved)
    await _run_session(connection, plan, options.plain, keyboard, _say_it_is_saved)


def _say_it_is_saved(session: RoomSession) -> None:
    if session.is_playing:
        show("Your game is saved. To go on: ketting play --offline")


async def _saved_game(connection: Connection) -> str | None:
    running = await listed_rooms(connection, List(status="playing"))
    return next((room.room for room in running if room.room in connection.welcome.rooms), None)


def _against_the_house(plan: Hosting) -> Hosting:
    """Fill the other seats with bots, as nobody else can come, and take the rush off the clock."""
    bots = plan.bots or plan.settings["seats"] - plan.play
    settings = GAMES[plan.game].offline_settings | plan.settings | {"seats": bots + plan.play}
    return replace(plan, settings=settings, bots=bots, private=False)


async def _run_session(
    connection: Connection,
    plan: RoomPlan,
    plain: bool,
    keyboard: Keyboard | None,
    farewell: Farewell,
) -> None:
    session = RoomSession(connection, plan)
    if game_named(await plan.begin(connection)).full_screen and has_screen() and not plain:
        from ketting_client.terminal.tui.app import show_room

        await show_room(session)
        if session.standings:
            show(*standings.table(session.names.standings(session.standings)))
        elif session.room and session.room.result:
            show(verdict(session.shown(session.room).players, session.room.result))
        farewell(session)
    else:
        await _line_by_line(session, keyboard, farewell)


async def _line_by_line(
    session: RoomSession, keyboard: Keyboard | None, farewell: Farewell
) -> None:
    try:
        await LineClient(session, keyboard).run()
    except asyncio.CancelledError:  # Ctrl-C
        show("")
        farewell(session)
        raise
    farewell(session)


def _say_goodbye(session: RoomSession) -> None:
    connection, room = session.connection, session.room
    if session.standings and not session.is_over:
        back = links.command(connection, "play", "--tournament", session.standings.tournament)
        show(f"You are still entered. To come back: {back}")
    elif session.is_slow and not session.is_over:
        show(f"Your games: {links.command(connection, 'rooms', '--mine')}")
    elif room and session.invited:
        off = links.command(connection, "club", "decline", room.room)
        show(f"The clock starts when all have accepted, also without you. To call it off: {off}")
    elif room and (session.is_playing or (session.is_waiting and room.seat)):
        clock = ", and the clock runs on" * session.is_playing
        back = links.command(connection, "play", room.room)
        show(f"You keep your seat{clock}. To come back: {back}")
    elif room and session.is_waiting and session.is_host:
        back = links.command(connection, "play", room.room, "--no-play")
        show(f"The room stays open. To come back: {back}")
