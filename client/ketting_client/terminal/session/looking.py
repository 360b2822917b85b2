"""Looking at a server without a name, or by a saved one where only that gets in.

Nameless comes first, because a name has effects: it shows as present in its rooms, and a
tournament's table may then start.
"""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TypeVar

from ketting.protocol import Code, Refused
from ketting_client import credentials
from ketting_client.address import Address
from ketting_client.connection import Connection, password_wanted
from ketting_client.terminal.session.login import Login, visit

T = TypeVar("T")

_NOT_OUR_NAME = (Code.BAD_PASSWORD, Code.BAD_TOKEN, Code.NO_PLAYER, Code.BANNED)
_MOST_NAMES = 5


async def look(login: Login, job: Callable[[Connection], Awaitable[T]]) -> T:
    """Do a job that changes nothing. It is done again under each name that may be allowed to."""
    async with visit(login.server, login.password) as visitor:
        address, refusal = visitor.address, password_wanted(login.password)
        if not visitor.welcome.needs_password:
            try:
                return await job(visitor)
            except Refused as error:
                refusal = _with_advice(error)
    for name in _names(login, address):
        async with AsyncExitStack() as stack:
            # No password: with it, a token that the server has forgotten would claim the name.
            token = login.token if login.name else None
            connection = Connection(address.page, name, token=token, resume=True)
            try:
                await stack.enter_async_context(connection)
            except Refused as error:
                if error.code in _NOT_OUR_NAME:
                    continue
                raise
            try:
                return await job(connection)
            except Refused as error:
                refusal = _with_advice(error)
    raise refusal


def _with_advice(error: Refused) -> Refused:
    """Add advice to a refusal that a name could lift, and raise any other."""
    if error.code != Code.NOT_ALLOWED:
        raise error
    return Refused(error.code, f"{error}; if you took part, give your --name and --token")


def _names(login: Login, server: Address) -> list[str]:
    if login.name:
        return [login.name] if login.token or credentials.has_token(server, login.name) else []
    return credentials.saved_names(server)[:_MOST_NAMES]
