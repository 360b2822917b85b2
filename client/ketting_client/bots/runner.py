"""`run_bot`: connects under the right name, and plays."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial

from ketting.errors import InvalidInput, KettingError
from ketting.protocol import Code, Refused
from ketting.text import printable, quoted
from ketting_client.address import DEFAULT_SERVER, Address, split_invitation
from ketting_client.bots import plans
from ketting_client.bots.bot import Bot, Manner
from ketting_client.bots.slots import Slot, free_slots
from ketting_client.connection import Connection
from ketting_client.dial import Unreachable
from ketting_client.players.player import GAMES
from ketting_client.players.spec import Spec

log = logging.getLogger(__name__)

# A server that was started together with its bots gets a moment to come up.
_PATIENCE_SECONDS = 2.0
_ANSWER_SECONDS = 5.0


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
    game: str = "chain",
    seats: int = 2,
    games: int | None = None,
    concurrency: int = 1,
    think_ms: int | None = None,
    pace_ms: int = 0,
) -> None:
    """What `ketting bot` does. Cancel it to stop without resigning."""
    manner = Manner(Spec.parse(player), think_ms, pace_ms)
    plan: Callable[[Bot], Awaitable[None]]
    if rooms and tournament:
        raise BadCall("play either in rooms or in a tournament")
    if tournament:
        address, (code,) = _invited(server, [tournament], "tournament")
        plan = partial(plans.in_tournament, code=code)
    elif rooms:
        address, ids = _invited(server, [rooms] if isinstance(rooms, str) else rooms, "room")
        plan = partial(plans.in_rooms, rooms=ids)
    elif game in GAMES:
        address = Address.parse(server or DEFAULT_SERVER)
        plan = partial(
            plans.on_ladder, game=game, seats=seats, games=games, concurrency=concurrency
        )
    else:
        raise BadCall(f"there is no game {quoted(game)}: choose from {', '.join(GAMES)}")

    async with AsyncExitStack() as stack:
        connect = partial(_connect, stack, address, token, password)
        if name is None:
            connection, slot = await _under_default_name(connect, address, manner.spec)
            stack.callback(slot.close)
        else:
            connection, slot = await connect(name), None
        log.info("connected to %s as %s", address.page, printable(connection.welcome.name))
        await Bot(connection, manner, slot).run(plan)


def _invited(server: str | None, texts: Sequence[str], field: str) -> tuple[Address, list[str]]:
    """The server and the ids. A link's own server goes before the one that is set."""
    servers, ids = zip(*(split_invitation(text, field) for text in texts), strict=True)
    linked = {Address.parse(each) for each in servers if each}
    if len(linked) > 1:
        raise BadCall("these invitations are for different servers: run a bot for each")
    return linked.pop() if linked else Address.parse(server or DEFAULT_SERVER), list(ids)


async def _under_default_name(
    connect: Callable[[str], Awaitable[Connection]], address: Address, spec: Spec
) -> tuple[Connection, Slot]:
    for slot in free_slots(address, spec.stem):
        try:
            connection = await connect(slot.name)
        except BaseException as error:
            taken = isinstance(error, Refused) and error.code in (Code.NAME_TAKEN, Code.BAD_TOKEN)
            if taken:
                slot.disown()
            slot.close()
            if not taken:
                raise
        else:
            slot.claim()
            return connection, slot
    raise KettingError("found no free name for this bot: give it one with --name")


async def _connect(
    stack: AsyncExitStack, address: Address, token: str | None, password: str | None, name: str
) -> Connection:
    now = asyncio.get_running_loop().time
    give_up = now() + _PATIENCE_SECONDS
    while True:
        connection = Connection(address.page, name, token=token, bot=True, password=password)
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await stack.enter_async_context(connection)
        except TimeoutError:
            raise Unreachable(f"the server at {address.page} did not answer in time") from None
        except Unreachable:
            if now() > give_up:
                raise
        await asyncio.sleep(_PATIENCE_SECONDS / 8)
