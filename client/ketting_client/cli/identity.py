"""`ketting identity`."""

import asyncio
from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting_client import credentials
from ketting_client.cli import options
from ketting_client.terminal import links
from ketting_client.terminal.console import Keyboard, show
from ketting_client.terminal.login import Login, sign_in

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def identity(
    context: typer.Context,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
    password: options.Password = None,
) -> None:
    """Show your name and token, to use them elsewhere."""
    context.obj = Login(server, name, token, password)
    if context.invoked_subcommand is None:
        asyncio.run(_show(context.obj))


@command.command("import")
def import_(
    context: typer.Context,
    link: Annotated[
        str | None, typer.Argument(metavar="LINK", help="From the page or `ketting identity`.")
    ] = None,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
) -> None:
    """Check an identity with its server, and use it from now on."""
    outer: Login = context.obj
    try:
        given = (server or outer.server, name or outer.name, token or outer.token)
        login = Login(*(links.split_identity_link(link) if link else given))
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None
    if not (login.name and login.token):
        raise typer.BadParameter("give a link, or --name and --token")
    asyncio.run(_keep(login))


async def _show(login: Login) -> None:
    async with sign_in(login, Keyboard()) as connection:
        page, welcome = links.public_page(connection), connection.welcome
    show(
        f"Server: {connection.address.page}",
        f"Name:   {welcome.name}",
        f"Token:  {welcome.token}",
        f"Link:   {links.identity_link(page, welcome.name, welcome.token)}",
        "Open the link in a browser, or give it to `ketting identity import`.",
        "Keep it to yourself: whoever has it can play as you.",
        *links.caveat(connection),
    )


async def _keep(login: Login) -> None:
    async with sign_in(login, Keyboard()) as connection:
        credentials.remember_name(connection.welcome.name)
    show(f"You are {connection.welcome.name} on {connection.address.page}.")
