"""`ketting submit`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ketting.protocol import leagues as wire
from ketting_client.cli.logins import LoginOptions, login_for, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, switch, valued
from ketting_client.connection import Connection
from ketting_client.league import packing, transfer
from ketting_client.league.standings import NO_WORKER
from ketting_client.terminal import links
from ketting_client.terminal.console import remark, show, show_json

_PAUSE_SECONDS = 0.5


@with_option_sets
def command(
    *,
    entry: Annotated[Path, typer.Argument(metavar="ENTRY", help="A source file, folder or zip.")],
    league: Annotated[str, valued("CODE", "The league's code or link.")],
    wait: Annotated[bool, switch("--wait", "Wait to see whether it builds and starts.")] = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Hand in your next version to a league."""
    person, code = login_for(league, login, "league")
    if not entry.exists():
        raise typer.BadParameter(f"there is no file or folder {entry}", param_hint="ENTRY")
    packing.check(entry)
    tell = _ignore if as_json else show

    async def hand_in(connection: Connection) -> wire.Version | None:
        name, content = packing.packed(entry, connection.welcome.limits["entry_bytes"])
        number = await transfer.submit(connection, code, name, content)
        tell(f"Version {number} of {connection.welcome.name} is handed in.")
        tell(f"Its games and its rating: {links.link(connection, 'league', code)}")
        if as_json:
            show_json({"version": number})
        return await _outcome(connection, code, number) if wait else None

    if version := run_signed_in(person, hand_in):
        if version.problem:
            log = (version.log or "").rstrip().expandtabs().splitlines()
            state = "waits for another worker" if version.status == "waiting" else "can't play"
            remark(*log, f"Version {version.version} {state}: {version.problem}")
            raise typer.Exit(1)
        skipped = version.status == "skipped"
        tell("A later version has taken its place." if skipped else "It is built, and starts.")


async def _outcome(connection: Connection, code: str, number: int) -> wire.Version:
    if not (await connection.request(wire.GetLeague(code), wire.League)).working:
        remark(NO_WORKER)
    while True:
        request = wire.GetVersions(code, connection.welcome.name, number)
        [version] = (await connection.request(request, wire.Versions)).versions
        if version.status != "waiting" or version.problem:
            return version
        await asyncio.sleep(_PAUSE_SECONDS)


def _ignore(*lines: str) -> None:
    pass
