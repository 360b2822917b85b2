"""Connecting as a person, who may have to be asked for a name first."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace

from ketting.errors import InvalidInput, KettingError
from ketting.protocol import Code, Refused
from ketting.protocol.names import clean_name
from ketting.text import quoted
from ketting_client import credentials
from ketting_client.address import DEFAULT_SERVER, Address
from ketting_client.connection import Connection, password_wanted
from ketting_client.terminal.console import Keyboard, show
from ketting_client.terminal.listings import some

_ANOTHER_NAME = (Code.NAME_TAKEN, Code.BAD_TOKEN, Code.BAD_NAME)
_NAME_CHARACTERS = "23456789abcdefghjkmnpqrstuvwxyz"


@dataclass(frozen=True)
class Login:
    """What the command line says about the server and the person."""

    server: str | None = None
    name: str | None = None
    token: str | None = None
    password: str | None = None

    @property
    def address(self) -> Address:
        return Address.parse(self.server or DEFAULT_SERVER)


def visit(server: str | None, password: str | None = None) -> Connection:
    return Connection(server or DEFAULT_SERVER, password=password)


@asynccontextmanager
async def sign_in(
    login: Login, keyboard: Keyboard, invitation: str | None = None
) -> AsyncIterator[Connection]:
    """Connect under the given, remembered or only saved name, and ask for what is still missing.

    With a group's invitation, whoever has no name gets a neutral one: a roster's names are for the
    group alone, and a player's name shows on the whole server.
    """
    name = login.name or credentials.remembered_name() or await _only_saved_name(login)
    login = replace(login, name=name)
    chosen_now = login.name is None
    is_neutral = chosen_now and invitation and len(credentials.own_names(login.address)) < 2
    if chosen_now:
        async with visit(login.server):  # a name is of no use without a server
            pass
        name = _neutral_name() if is_neutral else await _ask_name(login, keyboard)
        login = replace(login, name=name)
    async with AsyncExitStack() as stack:
        while True:
            try:
                connection = await stack.enter_async_context(_connection(login, invitation))
                break
            except Refused as refusal:
                if is_neutral:  # or it would count as a saved name from now on
                    credentials.forget_token(login.address, login.name or "")
                login = await _corrected(login, refusal, keyboard)
                chosen_now |= refusal.code in _ANOTHER_NAME
        if login.token:
            credentials.keep_token(connection.address, connection.welcome.name, login.token)
        if chosen_now:
            credentials.remember_name(connection.welcome.name)
        _keep_for_own_links(connection)
        yield connection


def _neutral_name() -> str:
    return "Pupil " + "".join(secrets.choice(_NAME_CHARACTERS) for _ in range(6))


async def _only_saved_name(login: Login) -> str | None:
    """Return the one name that is saved for the server, unless the server refuses it.

    A token is saved before it is sent, so its name may be somebody else's, or erased since.
    """
    if len(saved := credentials.own_names(login.address)) == 1:
        with suppress(Refused):
            async with Connection(login.address.page, saved[0], token=login.token, resume=True):
                return saved[0]
    return None


def _keep_for_own_links(connection: Connection) -> None:
    """Let a host who knows their server as localhost use the links that they hand out.

    A server elsewhere is not believed: it could plant a token that it knows for another one.
    """
    welcome = connection.welcome
    if connection.address.is_local and welcome.public_url:
        public = Address.parse(welcome.public_url)
        if not credentials.has_token(public, welcome.name):
            credentials.keep_token(public, welcome.name, welcome.token)


def _connection(login: Login, invitation: str | None) -> Connection:
    return Connection(
        login.address.page,
        login.name,
        token=login.token,
        password=login.password,
        invitation=invitation,
    )


async def _corrected(login: Login, refusal: Refused, keyboard: Keyboard) -> Login:
    if refusal.code == Code.BAD_PASSWORD:
        if keyboard.is_live and (password := await keyboard.ask_secret("The server's password:")):
            return replace(login, password=password)
        if login.token and not login.password:
            cause = f"that is not the token of {quoted(login.name or '')} here"
            raise KettingError(f"{cause}, and a new name needs the server's --password")
        raise password_wanted(login.password)
    if refusal.code not in _ANOTHER_NAME or login.token:
        raise refusal
    taken = refusal.code != Code.BAD_NAME
    cause = f"the name {quoted(login.name or '')} is taken here" if taken else str(refusal)
    if not keyboard.is_live:
        own = ", or give its --token if it is yours" if taken else ""
        raise KettingError(f"{cause}: choose another with --name{own}")
    show(f"Sorry, {cause}.{' If it is yours, see `ketting identity --help`.' if taken else ''}")
    return replace(login, name=await _ask_name(login, keyboard))


async def _ask_name(login: Login, keyboard: Keyboard) -> str:
    while keyboard.is_live and (answer := await keyboard.ask("Your name:")) is not None:
        try:
            return clean_name(answer)
        except InvalidInput as error:
            show(f"Sorry, {error}.")
    saved = credentials.own_names(login.address)
    choice = f" (saved for this server: {some(map(quoted, saved))})" * (len(saved) > 1)
    raise KettingError(f"this command needs your name: give it with --name{choice}")
