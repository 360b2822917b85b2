"""`run_bot`: connects under the right name, and plays."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from ketting.errors import InvalidInput
from ketting.text import printable, quoted
from ketting_client.address import DEFAULT_SERVER, Address, split_invitation
from ketting_client.bots import bot_plans
from ketting_client.bots.accepting import on_challenge
from ketting_client.bots.bot import Bot, BotOptions
from ketting_client.bots.bot_login import BotLogin, signed_in
from ketting_client.games import DEFAULT_GAME, GAMES
from ketting_client.players.loading import load

log = logging.getLogger(__name__)


class BadCall(InvalidInput):
    """Arguments that don't go together."""


async def run_bot(
    player: str = "max",
    *,
    server: str | None = None,
    name: str | None = None,
    token: str | None = None,
    password: str | None = None,
    rooms: Sequence[str] = (),
    tournament: str | None = None,
    game: str = DEFAULT_GAME,
    seats: int = 2,
    games: int | None = None,
    concurrency: int = 1,
    think_ms: int | None = None,
    pace_ms: int = 0,
    trust: bool = False,
    accept: bool = False,
) -> None:
    """Run a bot, as `ketting bot` does. Cancel it to stop without resigning."""
    options = BotOptions(await load(player, trust), think_ms, pace_ms)
    plan: Callable[[Bot], Awaitable[None]]
    if rooms and tournament:
        raise BadCall("play either in rooms or in a tournament")
    if accept and (rooms or tournament):
        raise BadCall("a bot that accepts challenges takes no rooms and no tournament")
    if accept:
        address = Address.parse(server or DEFAULT_SERVER)
        plan = partial(on_challenge, games=games, concurrency=concurrency)
    elif tournament:
        address, (code,) = _invited(server, [tournament], "tournament")
        plan = partial(bot_plans.in_tournament, code=code)
    elif rooms:
        address, ids = _invited(server, [rooms] if isinstance(rooms, str) else rooms, "room")
        plan = partial(bot_plans.in_rooms, rooms=ids)
    else:
        _check_queue(game, seats)
        address = Address.parse(server or DEFAULT_SERVER)
        plan = partial(
            bot_plans.in_queue, game=game, seats=seats, games=games, concurrency=concurrency
        )

    login = BotLogin(address, token, password)
    async with signed_in(login, name, options.spec.stem) as (connection, reserved):
        log.info("connected to %s as %s", address.page, printable(connection.welcome.name))
        await Bot(connection, options, reserved).run(plan)


def _check_queue(name: str, seats: int) -> None:
    if name not in GAMES:
        raise BadCall(f"there is no game {quoted(name)}: choose from {', '.join(GAMES)}")
    game = GAMES[name].type
    # The server judges a race's seats.
    if not (game.is_race or game.fewest_seats <= seats <= game.most_seats):
        raise BadCall(f"{name} has {game.fewest_seats} to {game.most_seats} seats, not {seats}")


def _invited(server: str | None, texts: Sequence[str], field: str) -> tuple[Address, list[str]]:
    """Split invitations into their server and ids. A link's server goes before the set one."""
    servers, ids = zip(*(split_invitation(text, field) for text in texts), strict=True)
    if any("://" in each for each in ids):
        raise BadCall(f"that link has no ?{field}= in it")
    linked = {Address.parse(each) for each in servers if each}
    if len(linked) > 1:
        raise BadCall("these invitations are for different servers: run a bot for each")
    return linked.pop() if linked else Address.parse(server or DEFAULT_SERVER), list(ids)
