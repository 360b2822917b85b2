"""Who a command connects as: on the server that is set or on the one that a link names."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import typer

from ketting_client.address import Address
from ketting_client.cli.options import (
    NameOption,
    PasswordOption,
    ServerOption,
    TokenOption,
    bad_input_as_usage_error,
    invited,
    valued,
)
from ketting_client.connection import Connection
from ketting_client.terminal.console import Keyboard
from ketting_client.terminal.links import LoginKey
from ketting_client.terminal.session.login import Login, sign_in
from ketting_client.terminal.session.looking import look

T = TypeVar("T")

KeyOption = Annotated[
    str | None, valued("KEY", "The server and who you are, as the page copies them.", "--login")
]


@dataclass(frozen=True)
class LoginOptions(Login):
    """A login as options, for a name that may be new to the server, or for a visit without one."""

    server: ServerOption = None
    name: NameOption = None
    token: TokenOption = None
    password: PasswordOption = None
    key: KeyOption = None

    def __post_init__(self) -> None:
        """Let a key go before the rest. Its server gets no secret that was set for another."""
        if self.key is None:
            return
        with bad_input_as_usage_error("--login"):
            key = LoginKey.read(self.key)
        is_elsewhere = bool(self.server and _differ(self.server, key.server))
        token, password = (None, None) if is_elsewhere else (self.token, self.password)
        vars(self).update(  # it is frozen
            server=key.server,
            name=key.name or self.name,
            token=key.token or token,
            password=password or key.password,
        )


def run_signed_in(login: Login, job: Callable[[Connection], Awaitable[T]]) -> T:
    """Do a job under the person's name, and ask for one if there is none."""

    async def run() -> T:
        async with sign_in(login, Keyboard()) as connection:
            return await job(connection)

    return asyncio.run(run())


def run_looking(login: Login, job: Callable[[Connection], Awaitable[T]]) -> T:
    """Do a job that changes nothing, without a name if the server allows it."""
    return asyncio.run(look(login, job))


def login_for(text: str, options: LoginOptions, kind: str = "room") -> tuple[LoginOptions, str]:
    """Get the login and the id from an id or an invitation link."""
    server, id_ = invited(text, options.server, kind)
    return login_at(server, options), id_


def login_at(server: str | None, options: LoginOptions) -> LoginOptions:
    """Get the login for the server that a link names, if any.

    A link comes from somebody else, so its server gets no secret that the environment holds
    for another.
    """
    if options.key and server and options.server and _differ(server, options.server):
        raise typer.BadParameter("it is for another server than that link", param_hint="--login")
    login, usual = (
        replace(options, server=server or options.server),
        os.environ.get("KETTING_SERVER"),
    )
    if server and usual and server != options.server and _differ(server, usual):
        if login.token == os.environ.get("KETTING_TOKEN"):
            login = replace(login, token=None)
        if login.password == os.environ.get("KETTING_PASSWORD"):
            login = replace(login, password=None)
    return login


def _differ(one: str, other: str) -> bool:
    return Address.parse(one).canonical != Address.parse(other).canonical
