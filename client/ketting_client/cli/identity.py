"""`ketting identity`."""

import asyncio
from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting_client import credentials
from ketting_client.cli.groups import with_groups
from ketting_client.cli.options import AccountOptions, LoginOptions
from ketting_client.terminal import links
from ketting_client.terminal.console import Keyboard, show
from ketting_client.terminal.session.login import Login, sign_in

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
@with_groups
def identity(*, context: typer.Context, login: LoginOptions) -> None:
    """Show your name and token, to use them elsewhere."""
    context.obj = Login(login.server, login.name, login.token, login.password)
    if context.invoked_subcommand is None:
        asyncio.run(_show(context.obj))


@command.command("import")
@with_groups
def import_(
    *,
    context: typer.Context,
    link: Annotated[
        str | None, typer.Argument(metavar="LINK", help="From the page or `ketting identity`.")
    ] = None,
    account: AccountOptions,
) -> None:
    """Check an identity with its server, and use it from now on."""
    outer: Login = context.obj
    try:
        given = (
            account.server or outer.server,
            account.name or outer.name,
            account.token or outer.token,
        )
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
