"""`ketting admin`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

import typer

from ketting import protocol as wire
from ketting.durations import DAY_MS
from ketting.errors import KettingError
from ketting.protocol import groups, moderation
from ketting.protocol.requests import Status
from ketting_client import pages
from ketting_client.cli.duration_option import millis
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import (
    AsJson,
    ServerOption,
    invited,
    switch,
    with_subcommands,
)
from ketting_client.cli.rooms import ListOptions, show_rooms
from ketting_client.connection import Connection
from ketting_client.terminal import links, listings, standings
from ketting_client.terminal.console import Keyboard, columns, show, show_json, show_list
from ketting_client.terminal.session.login import visit
from ketting_client.terminal.wording import moment

T = TypeVar("T")

command = with_subcommands("Look after a running server.")

AdminToken = Annotated[
    str,
    typer.Option(
        "--admin-token",
        envvar="KETTING_ADMIN_TOKEN",
        metavar="TOKEN",
        help="The token that the server was started with.",
    ),
]
PlayerName = Annotated[str, typer.Argument(metavar="NAME")]
NewName = Annotated[str, typer.Argument(metavar="NEW")]
RoomId = Annotated[str, typer.Argument(metavar="ROOM")]
Code = Annotated[str, typer.Argument(metavar="CODE")]
ReportId = Annotated[str, typer.Argument(metavar="ID")]


@command.command()
def players(
    admin_token: AdminToken,
    search: Annotated[str, typer.Argument(metavar="[TEXT]", show_default=False)] = "",
    as_json: AsJson = False,
    server: ServerOption = None,
) -> None:
    """List every name, or those with this text in them."""

    async def fetch(connection: Connection) -> list[wire.Account]:
        request = wire.ListPlayers(search=search)
        return await pages.collect(connection, request, wire.Players, lambda page: page.players)

    accounts = _operate(server, admin_token, fetch)
    if as_json:
        show_json(accounts)
    else:
        show(*columns(listings.accounts(accounts)))


@command.command()
@with_option_sets
def rooms(*, admin_token: AdminToken, wanted: ListOptions, server: ServerOption = None) -> None:
    """List the rooms, the private ones too."""
    request, limit = wire.ListAll(wanted.game, wanted.status), wanted.limit
    found = _operate(server, admin_token, lambda it: pages.listed_rooms(it, request, limit + 1))
    show_rooms(found, wanted)


@command.command()
def tournaments(
    admin_token: AdminToken,
    status: Annotated[Status | None, typer.Option("--status", help="All by default.")] = None,
    as_json: AsJson = False,
    server: ServerOption = None,
) -> None:
    """List everybody's tournaments, newest first."""
    request = wire.ListAllTournaments(status=status)
    found = _operate(server, admin_token, lambda it: pages.tournaments(it, request))
    standings.show_tournaments(found, as_json)


@command.command()
def stop(code: Code, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Stop a tournament. Its games under way are played out."""
    _, code = invited(code, server, "tournament")  # as for `end`
    _ask(server, admin_token, wire.StopTournament(code))
    show(f"Tournament {code} opens no more games.")


@command.command()
def ban(name: PlayerName, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Disconnect a name and keep it out."""
    _ask(server, admin_token, wire.Ban(name))
    show(f"{name} is banned.")


@command.command()
def unban(name: PlayerName, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Let a banned name back in."""
    _ask(server, admin_token, wire.Ban(name, False))
    show(f"{name} is welcome again.")


@command.command()
def rename(
    name: PlayerName, to: NewName, admin_token: AdminToken, server: ServerOption = None
) -> None:
    """Give a player another name, in all their games too. Their token goes on working."""
    _ask(server, admin_token, wire.Rename(name, to))
    show(f"{name} is now {to}.")


@command.command()
def erase(name: PlayerName, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Remove a name with its chat, ratings and entries, for good. Its games stay."""
    _ask(server, admin_token, wire.Erase(name))
    show(f"{name} is erased. Earlier backups and logs still have the name.")


@command.command()
def end(room: RoomId, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Stop a room, with no result."""
    # A link comes from somebody else, so it doesn't get to say where the admin token goes.
    _, room = invited(room, server)
    _ask(server, admin_token, wire.EndRoom(room))
    show(f"Room {room} has ended.")


@command.command()
def chat(room: RoomId, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Print a room's chat, with what muted and banned players said."""
    _, room = invited(room, server)  # as for `end`
    request = wire.GetChat(room, whole=True)
    whole = _operate(server, admin_token, lambda connection: connection.request(request, wire.Chat))
    show(*_spoken(whole.said + whole.said_after))


@command.command()
def reports(admin_token: AdminToken, as_json: AsJson = False, server: ServerOption = None) -> None:
    """List the players' reports, newest first."""

    async def fetch(connection: Connection) -> list[moderation.ReportSummary]:
        request = moderation.ListReports()
        return await pages.collect(connection, request, moderation.Reports, lambda it: it.reports)

    found = _operate(server, admin_token, fetch)
    rows = [(it.report, moment(it.sent_at), it.name, it.reporter, it.text[:60]) for it in found]
    table = columns([("Report", "Sent", "About", "By", ""), *rows])
    show_list(found, as_json, table, "There are no reports.")


@command.command()
def report(id_: ReportId, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Print a report, with the chat as it was then."""
    request = moderation.GetReport(id_.lower())
    found = _operate(server, admin_token, lambda it: it.request(request, moderation.Reported))
    about = found.report
    show(f"{about.reporter} reported {about.name} on {moment(about.sent_at)}:", f"  {about.text}")
    if about.room:
        show("", f"In room {about.room}:", *(f"  {line}" for line in _spoken(found.chat)))


@command.command()
def close(id_: ReportId, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Delete a report, with its copy of the chat."""

    async def run(connection: Connection) -> None:
        await connection.request(moderation.GetReport(id_.lower()))  # so that a typo is an error
        await connection.request(moderation.CloseReport(id_.lower()))

    _operate(server, admin_token, run)
    show(f"Report {id_} is closed.")


@command.command()
def shut(
    name: PlayerName,
    admin_token: AdminToken,
    duration_ms: Annotated[
        int | None,
        millis("For how long; 24h by default.", "--hours", max=moderation.MAX_SHUT_MS, bare="h"),
    ] = None,
    server: ServerOption = None,
) -> None:
    """Let nobody claim a name at a player's address. The names that are there go on working."""
    _show_shut(server, admin_token, moderation.ShutAddress(name, duration_ms or DAY_MS))


@command.command()
def unshut(name: PlayerName, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Let a player's address claim names again."""
    _show_shut(server, admin_token, moderation.ShutAddress(name, 0))


@command.command()
def addresses(
    admin_token: AdminToken, as_json: AsJson = False, server: ServerOption = None
) -> None:
    """List the players whose addresses are shut."""
    _show_shut(server, admin_token, moderation.ListShutAddresses(), as_json)


@command.command("delete-group")
def delete_group(
    code: Code,
    admin_token: AdminToken,
    yes: Annotated[bool, switch("--yes", "Don't ask first.")] = False,
    server: ServerOption = None,
) -> None:
    """Delete a group for good, with its roster, events and marks."""
    _, code = invited(code, server, "group")  # as for `end`
    question = f"Delete group {code} for good, with all its events and marks?"
    if not (yes or asyncio.run(Keyboard().confirm(question))):
        raise KettingError("nothing was deleted: answer yes, or give --yes")
    _ask(server, admin_token, groups.DeleteGroup(code))
    show(f"Group {code} is deleted.")


@command.command()
def announce(
    admin_token: AdminToken,
    text: Annotated[str, typer.Argument(metavar="[TEXT]", show_default=False)] = "",
    restart_ms: Annotated[
        int | None, millis("Count down to a restart.", "--restart-in", min=0, bare="min")
    ] = None,
    server: ServerOption = None,
) -> None:
    """Tell everybody of a restart, or anything else. With neither, take that back."""
    _ask(server, admin_token, wire.Announce(text, restart_ms))
    is_empty = not text and restart_ms is None
    show("The announcement is taken back." if is_empty else "Everybody has been told.")


@command.command("reset-token")
def reset_token(name: PlayerName, admin_token: AdminToken, server: ServerOption = None) -> None:
    """Give a name a new token, in place of one that was lost."""

    async def reset(connection: Connection) -> None:
        new = await connection.request(wire.ResetToken(name), wire.NewToken)
        link = links.identity_link(links.public_page(connection), new.name, new.token)
        show(
            f"Token: {new.token}",
            f"Link:  {link}",
            f"{new.name} can open the link, or give it to `ketting identity import`.",
        )

    _operate(server, admin_token, reset)


def _spoken(lines: list[wire.ChatLine]) -> list[str]:
    return [f"{line.name}: {line.text}" for line in lines if line.text] or ["Nobody said anything."]


def _show_shut(
    server: str | None, token: str, request: wire.Request, as_json: bool = False
) -> None:
    reply = _operate(server, token, lambda it: it.request(request, moderation.ShutAddresses))
    rows = [(it.name, moment(it.until), it.others) for it in reply.addresses]
    table = columns([("Address of", "Shut until", "Other names there"), *rows])
    show_list(reply.addresses, as_json, table, "No address is shut.")


def _ask(server: str | None, token: str, request: wire.Request) -> None:
    _operate(server, token, lambda connection: connection.request(request))


def _operate(server: str | None, token: str, job: Callable[[Connection], Awaitable[T]]) -> T:
    async def run() -> T:
        async with visit(server) as connection:
            await connection.request(wire.Operate(token))
            return await job(connection)

    return asyncio.run(run())
