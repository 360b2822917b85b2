"""`ketting tournament`."""

import asyncio
import sys
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting.protocol.requests import TournamentRequest
from ketting_client.cli import options
from ketting_client.cli import room_options as flags
from ketting_client.cli.room_options import invited, switch, valued
from ketting_client.terminal import links, listings, pages, standings
from ketting_client.terminal.console import Keyboard, columns, show, show_json
from ketting_client.terminal.login import Login, sign_in, visit
from ketting_client.terminal.settings import RoomFlags

command = options.group("Run a tournament, or follow one.")

Code = Annotated[str, typer.Argument(metavar="CODE", help="The tournament's code or link.")]


@command.command()
def create(
    title: Annotated[str, valued("--title", "TEXT", "The heading of the standings.")] = "",
    rounds: Annotated[
        int | None, valued("--rounds", "N", "By default, everyone meets everyone.", min=1)
    ] = None,
    show_up_ms: Annotated[
        int, valued("--show-up-ms", "MS", "How long a game waits for its players.", min=0)
    ] = 15_000,
    game: flags.Game = None,
    seats: flags.Seats = None,
    size: flags.Size = None,
    map_: flags.Map = None,
    board: flags.Board = None,
    move_ms: flags.MoveMs = None,
    puzzles: Annotated[
        int | None, valued("--puzzles", "N", "Puzzles in a game; 3 by default.", min=1, max=50)
    ] = None,
    round_ms: flags.RoundMs = None,
    level: flags.Level = None,
    kind: flags.Kind = None,
    language: flags.Language = None,
    as_json: flags.AsJson = False,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
    password: options.Password = None,
) -> None:
    """Open a tournament and print its code. Several boards take turns."""
    described = RoomFlags(
        game, seats, size, map_, board, move_ms, None, round_ms, level, kind, language
    )
    chosen = described.chosen_game()
    if puzzles and chosen == "chain":
        raise typer.BadParameter("it is for --game sums or words", param_hint="--puzzles")
    settings = described.settings() | ({"rounds": puzzles} if puzzles else {})
    request = wire.CreateTournament(chosen, title, settings, described.boards(), rounds, show_up_ms)

    async def run() -> None:
        async with sign_in(Login(server, name, token, password), Keyboard()) as connection:
            code = (await connection.request(request, wire.Standings)).tournament
        link = links.link(connection, "tournament", code)
        if as_json:
            show_json({"tournament": code, "link": link})
            return
        show(
            f"Tournament {code} is open.",
            f"Standings:    {link}",
            f"Bots enter:   ketting bot PLAYER --tournament '{link}'",
            f"People enter: ketting play --tournament '{link}'",
            f"You start it: {links.command(connection, 'tournament', 'start', code)}",
            *links.caveat(connection),
        )

    with flags.judged_by_the_server():
        asyncio.run(run())


@command.command()
def start(
    code: Code,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
) -> None:
    """Close the entries and start the games."""
    server, code = invited(code, server, "tournament")
    asyncio.run(_organise(Login(server, name, token), wire.StartTournament(code)))


@command.command()
def stop(
    code: Code,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
) -> None:
    """Open no more games. Those under way are played out, and count."""
    server, code = invited(code, server, "tournament")
    asyncio.run(_organise(Login(server, name, token), wire.StopTournament(code)))


@command.command()
def remove(
    code: Code,
    entrant: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Yourself by default.")
    ] = None,
    server: options.Server = None,
    name: options.Name = None,
    token: options.Token = None,
) -> None:
    """Take an entrant out before the start."""
    server, code = invited(code, server, "tournament")
    asyncio.run(_organise(Login(server, name, token), wire.Withdraw(code, entrant)))


@command.command("standings")
def show_standings(
    code: Code,
    live: Annotated[bool, switch("--live", "Follow the tournament to its end.")] = False,
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False,
    as_json: flags.AsJson = False,
    server: options.Server = None,
    name: flags.UnusedName = None,
    token: flags.UnusedToken = None,
) -> None:
    """Show the standings. With --live, --csv and --json print the final ones."""
    if as_csv and as_json:
        raise typer.BadParameter("choose one of --csv and --json")
    server, code = invited(code, server, "tournament")

    async def run() -> wire.Standings:
        async with visit(server) as connection:
            latest = await connection.request(wire.Follow(code), wire.Standings)
            return await standings.follow(connection, quietly=as_csv or as_json) if live else latest

    latest = asyncio.run(run())
    if as_csv:
        sys.stdout.buffer.write(standings.to_csv(latest))
    elif as_json:
        show_json(standings.to_json(latest))
    elif not live:
        show(*standings.table(latest), *standings.EXPLANATION * bool(latest.played))


@command.command()
def schedule(
    code: Code,
    as_json: flags.AsJson = False,
    server: options.Server = None,
    name: flags.UnusedName = None,
    token: flags.UnusedToken = None,
) -> None:
    """List every game, with its room and its result."""
    server, code = invited(code, server, "tournament")

    async def run() -> list[wire.Fixture]:
        async with visit(server) as connection:
            request = wire.Schedule(code)
            return await pages.collect(connection, request, wire.Fixtures, lambda it: it.fixtures)

    fixtures = asyncio.run(run())
    if as_json:
        show_json(fixtures)
    elif fixtures:
        show(*columns(listings.schedule(fixtures), right={0}))
    else:
        show("The schedule is drawn up when the tournament starts.")


async def _organise(login: Login, request: TournamentRequest) -> None:
    async with sign_in(login, Keyboard()) as connection:
        await connection.request(request)
        latest = await connection.request(wire.Follow(request.tournament), wire.Standings)
    show(standings.progress(latest))
