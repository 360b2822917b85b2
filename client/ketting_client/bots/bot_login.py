"""A bot's first connection, under the name that it was given or one that is free."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field

from ketting.errors import KettingError
from ketting.protocol import PROTOCOL, Code, Hello, Refused, Welcome
from ketting_client.address import Address
from ketting_client.bots.default_names import ReservedName, free_names
from ketting_client.connection import Connection, password_wanted
from ketting_client.credentials import has_token, keep_token
from ketting_client.websocket import Unreachable

# A server that was started together with its bots gets a moment to come up.
_PATIENCE_SECONDS = 2.0
_ANSWER_SECONDS = 5.0


@dataclass(frozen=True)
class BotLogin:
    address: Address
    token: str | None = field(repr=False)
    password: str | None = field(repr=False)


@asynccontextmanager
async def signed_in(
    login: BotLogin, name: str | None, stem: str
) -> AsyncIterator[tuple[Connection, ReservedName | None]]:
    """Connect a bot. Without a name it takes one after `stem`, and reserves it meanwhile."""
    if name is not None:
        async with _connected(login, name) as connection:
            yield connection, None
        return
    taken = None
    for reserved in free_names(login.address, stem):
        async with AsyncExitStack() as stack:
            stack.enter_context(closing(reserved))
            try:
                await _claim_if_new(login, reserved.name)
                connection = await stack.enter_async_context(_connected(login, reserved.name))
            except Refused as refusal:
                if refusal.code not in (Code.NAME_TAKEN, Code.BAD_TOKEN):
                    raise
                reserved.disown()
                taken = refusal
                continue
            reserved.claim()
            yield connection, reserved
            return
    raise KettingError(f"found no name for this bot, so give it one with --name: {taken}")


async def _claim_if_new(login: BotLogin, name: str) -> None:
    """Ask without a token: a class that tried tokens on `max bot` would lock its owner out."""
    if login.token or has_token(login.address, name):
        return
    async with _connected(login, None) as visitor:
        if visitor.welcome.needs_password:
            raise password_wanted(login.password)
        hello = Hello(PROTOCOL, name, bot=True, password=login.password)
        keep_token(login.address, name, (await visitor.request(hello, Welcome)).token)


@asynccontextmanager
async def _connected(login: BotLogin, name: str | None) -> AsyncIterator[Connection]:
    server, now = login.address.page, asyncio.get_running_loop().time
    give_up = now() + _PATIENCE_SECONDS
    connection = Connection(server, name, token=login.token, password=login.password, by_bot=True)
    async with AsyncExitStack() as stack:
        while True:
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await stack.enter_async_context(connection)
                break
            except TimeoutError:
                raise Unreachable(f"the server at {server} did not answer in time") from None
            except Refused as refusal:
                if refusal.code == Code.BAD_PASSWORD:
                    raise password_wanted(login.password) from None
                raise
            except Unreachable:
                if now() > give_up:
                    raise
            await asyncio.sleep(_PATIENCE_SECONDS / 8)
        yield connection
