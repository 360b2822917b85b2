"""`ketting club`: the other players. `ketting play` sends challenges, and accepts them."""

from typing import Annotated

import typer

from ketting.protocol.challenges import Decline
from ketting.protocol.moderation import Blocks, ListBlocks
from ketting_client import pages
from ketting_client.cli.logins import LoginOptions, login_for, run_looking, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, valued, with_subcommands
from ketting_client.terminal.console import show, show_list
from ketting_client.terminal.session import club
from ketting_client.terminal.wording import tagged

command = with_subcommands("See who is available, decline a challenge, block or report.")

Player = Annotated[str, typer.Argument(metavar="NAME", help="The player's name.")]


@command.command()
@with_option_sets
def available(*, as_json: AsJson = False, login: LoginOptions) -> None:
    """List who is open to `ketting play --challenge NAME`."""
    run = run_signed_in if login.name else run_looking  # a name's list leaves out whom it blocks
    found = run(login, pages.available)
    show_list(found, as_json, (tagged(it.name, it.bot) for it in found), "Nobody is available.")


@command.command()
@with_option_sets
def decline(
    *,
    room: Annotated[str, typer.Argument(metavar="ROOM", help="From `ketting rooms --mine`.")],
    login: LoginOptions,
) -> None:
    """Turn a challenge down, or withdraw your own."""
    login, room = login_for(room, login)
    run_signed_in(login, lambda connection: connection.request(Decline(room)))
    show("The challenge is off.")


@command.command()
@with_option_sets
def block(*, player: Player, login: LoginOptions) -> None:
    """Get no more of a player's challenges and chat."""
    show(run_signed_in(login, lambda connection: club.block(connection, player)))


@command.command()
@with_option_sets
def unblock(*, player: Player, login: LoginOptions) -> None:
    """Take a block back."""
    show(run_signed_in(login, lambda connection: club.block(connection, player, blocked=False)))


@command.command()
@with_option_sets
def blocks(*, as_json: AsJson = False, login: LoginOptions) -> None:
    """List whom you have blocked."""
    names = run_signed_in(login, lambda connection: connection.request(ListBlocks(), Blocks)).names
    show_list(names, as_json, names, "You have blocked nobody.")


@command.command()
@with_option_sets
def report(
    *,
    player: Player,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What happened, in quotes.")],
    room: Annotated[str | None, valued("ROOM", "Send this room's chat along.", "--room")] = None,
    login: LoginOptions,
) -> None:
    """Complain of a player to the server's operator."""
    if room:
        login, room = login_for(room, login)
    show(run_signed_in(login, lambda connection: club.report(connection, player, text, room)))
