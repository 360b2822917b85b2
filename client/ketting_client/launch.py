"""Starting a client for a person: against which server, and full-screen or line by line."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

from ketting.chain.board import MAX_SEATS
from ketting.errors import KettingError
from ketting.protocol import List
from ketting_client.connection import Connection
from ketting_client.dial import Unreachable
from ketting_client.people import links, standings
from ketting_client.people.console import Keyboard, has_screen, show
from ketting_client.people.login import Login, sign_in, visit
from ketting_client.people.offline import offline_connection
from ketting_client.people.pages import listed_rooms
from ketting_client.people.plans import Hosting, Joining, Plan, Watching
from ketting_client.people.stay import Stay
from ketting_client.people.wording import sentence, verdict
from ketting_client.plain.client import LineClient

Farewell = Callable[[Stay], None]

_MOST_BOTS = MAX_SEATS - 1
_NO_CLOCK_MS = 86_400_000


@dataclass(frozen=True)
class Wish:
    """What `ketting play` was asked for."""

    plan: Plan
    #: False if no flag said anything about the room, so that the lobby or a saved game will do.
    is_specific: bool = True
    plain: bool = False
    offline: bool = False


async def play(login: Login, wish: Wish) -> None:
    keyboard = Keyboard()
    async with AsyncExitStack() as stack:
        if not wish.offline:
            try:
                connection = await stack.enter_async_context(sign_in(login, keyboard))
            except Unreachable as error:
                if login.server or not isinstance(wish.plan, Hosting):
                    raise
                wish = await _offer_offline(wish, wish.plan, error, keyboard)
            else:
                await _play_online(connection, wish, keyboard)
                return
        connection = await stack.enter_async_context(offline_connection(login.name))
        await _play_offline(connection, wish, keyboard)


async def watch(server: str | None, room: str, plain: bool) -> None:
    async with visit(server) as connection:
        await _stay(connection, Watching(room), plain, keyboard=None, farewell=lambda _: None)


async def _play_online(connection: Connection, wish: Wish, keyboard: Keyboard) -> None:
    if has_screen() and not (wish.plain or wish.is_specific):
        from ketting_client.tui.app import show_lobby

        # The lobby hands puzzle rooms over to the line client.
        if stay := await show_lobby(connection):
            await _line_by_line(stay, keyboard, _say_goodbye)
        return
    for room in connection.welcome.rooms:
        if wish.plan != Joining(room):
            show(f"You still have a seat in {room}: {links.command(connection, 'play', room)}")
    await _stay(connection, wish.plan, wish.plain, keyboard, _say_goodbye)


async def _offer_offline(wish: Wish, plan: Hosting, error: Unreachable, keyboard: Keyboard) -> Wish:
    show(sentence(error))
    if plan.bots:
        show("Playing offline instead.")
        return wish
    show(f"You can play offline, against {plan.bot_level} house bots; --bot-level has others.")
    question = f"How many, 1 to {_MOST_BOTS}, or no? [1]"
    answer = await keyboard.ask(question)
    if answer is not None and answer.lower() in ("", "y", "yes"):
        return wish
    if answer is None or answer not in map(str, range(1, _MOST_BOTS + 1)):
        raise KettingError("no server: start ketting-server, give --server, or play --offline")
    return replace(wish, plan=replace(plan, bots=int(answer)), is_specific=True)


async def _play_offline(connection: Connection, wish: Wish, keyboard: Keyboard) -> None:
    assert isinstance(wish.plan, Hosting)
    plan: Plan = _against_the_house(wish.plan)
    if not wish.is_specific and (saved := await _saved_game(connection)):
        show("Going on with your unfinished game. For a new one, add --bots.")
        plan = Joining(saved)
    await _stay(connection, plan, wish.plain, keyboard, _say_it_is_saved)


def _say_it_is_saved(stay: Stay) -> None:
    if stay.is_playing:
        show("Your game is saved. To go on: ketting play --offline")


async def _saved_game(connection: Connection) -> str | None:
    running = await listed_rooms(connection, List(status="playing"))
    return next((room.room for room in running if room.room in connection.welcome.rooms), None)


def _against_the_house(plan: Hosting) -> Hosting:
    """Nobody else can come, so bots take the other seats; and nobody waits, so there is no rush."""
    bots = plan.bots or max(plan.settings["seats"] - plan.play, 1)
    unhurried = {"move_ms": _NO_CLOCK_MS} if plan.game == "chain" else {}
    settings = unhurried | plan.settings | {"seats": bots + plan.play}
    return replace(plan, settings=settings, bots=bots, private=False)


async def _stay(
    connection: Connection, plan: Plan, plain: bool, keyboard: Keyboard | None, farewell: Farewell
) -> None:
    stay = Stay(connection, plan)
    if await plan.begin(connection) == "chain" and has_screen() and not plain:
        from ketting_client.tui.app import show_room

        await show_room(stay)
        if stay.standings:
            show(*standings.table(stay.standings))
        elif stay.room and stay.room.result:
            show(verdict(stay.room.players, stay.room.result))
        farewell(stay)
    else:
        await _line_by_line(stay, keyboard, farewell)


async def _line_by_line(stay: Stay, keyboard: Keyboard | None, farewell: Farewell) -> None:
    try:
        await LineClient(stay, keyboard).run()
    except asyncio.CancelledError:  # Ctrl-C
        show("")
        farewell(stay)
        raise
    farewell(stay)


def _say_goodbye(stay: Stay) -> None:
    connection, room = stay.connection, stay.room
    if stay.standings and not stay.is_over:
        back = links.command(connection, "play", "--tournament", stay.standings.tournament)
        show(f"You are still entered. To come back: {back}")
    elif room and (stay.is_playing or (stay.is_waiting and room.seat)):
        clock = ", and the clock runs on" * stay.is_playing
        back = links.command(connection, "play", room.room)
        show(f"You keep your seat{clock}. To come back: {back}")
    elif room and stay.is_waiting and stay.is_host:
        back = links.command(connection, "play", room.room, "--no-play")
        show(f"The room stays open. To come back: {back}")
