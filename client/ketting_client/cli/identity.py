"""`ketting identity`."""

from typing import Annotated

import typer

from ketting_client import credentials
from ketting_client.cli.logins import KeyOption, LoginOptions, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import (
    NameOption,
    ServerOption,
    TokenOption,
    bad_input_as_usage_error,
)
from ketting_client.connection import Connection
from ketting_client.terminal import links
from ketting_client.terminal.console import show
from ketting_client.terminal.session.login import Login

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
@with_option_sets
def identity(*, context: typer.Context, login: LoginOptions) -> None:
    """Show your name and token, to use them elsewhere."""
    context.obj = login
    if context.invoked_subcommand is None:
        run_signed_in(login, _show)


@command.command("import")
def import_(
    *,
    context: typer.Context,
    link: Annotated[
        str | None, typer.Argument(metavar="LINK", help="From the page or `ketting identity`.")
    ] = None,
    server: ServerOption = None,
    name: NameOption = None,
    token: TokenOption = None,
    key: KeyOption = None,
) -> None:
    """Check an identity with its server, and use it from now on."""
    outer: Login = context.obj
    with bad_input_as_usage_error():
        given = server or outer.server, name or outer.name, token or outer.token
        login = LoginOptions(*(links.split_identity_link(link) if link else given), key=key)
    if not (login.name and login.token):
        raise typer.BadParameter("give a link, or --name and --token")
    run_signed_in(login, _keep)


async def _show(connection: Connection) -> None:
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


async def _keep(connection: Connection) -> None:
    credentials.remember_name(connection.welcome.name)
    show(f"You are {connection.welcome.name} on {connection.address.page}.")
