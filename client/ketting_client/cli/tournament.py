"""`ketting tournament`."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from ketting import protocol as wire
from ketting.durations import DAY_MS
from ketting.protocol.requests import TournamentRequest
from ketting.system import join_command
from ketting_client import pages
from ketting_client.cli.duration_option import millis
from ketting_client.cli.for_group import ForGroup
from ketting_client.cli.logins import LoginOptions, login_for, run_looking, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import (
    AsJson,
    FormatOptions,
    number,
    switch,
    with_subcommands,
)
from ketting_client.cli.organising import EntryOptions, Rounds, Swiss, Title
from ketting_client.cli.room_options import GameOptions, bad_settings_as_usage_error
from ketting_client.connection import Connection
from ketting_client.terminal import links, listings, standings
from ketting_client.terminal.console import columns, show, show_json, show_list
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.session.login import Login, visit
from ketting_client.terminal.settings import WireSettings
from ketting_client.terminal.wording import moment

command = with_subcommands("Run a tournament, or follow one.")

TournamentCode = Annotated[
    str, typer.Argument(metavar="CODE", help="The tournament's code or link.")
]


@dataclass(frozen=True, kw_only=True)
class TournamentOptions(GameOptions):
    def settings(self) -> WireSettings:
        """Leave out the word list: the puzzles are made of it, and nobody plays them again."""
        return {key: value for key, value in super().settings().items() if key != "words"}


@command.command()
@with_option_sets
def create(
    *,
    title: Title = "",
    tournament_rounds: Rounds = None,
    show_up_ms: Annotated[
        int, millis("How long a game waits for its players.", min=0, max=14 * DAY_MS)
    ] = 15_000,
    swiss: Swiss = False,
    unrated: Annotated[bool, switch("--unrated", "Leave everyone's rating alone.")] = False,
    entry: EntryOptions,
    for_group: ForGroup,
    described: TournamentOptions,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Open a tournament and print its code. Several boards take turns."""
    login, group = for_group.located(login)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):  # it says what it has read
        game, settings = for_group.game_and_settings(described, login, group)
    boards = described.boards.settings()
    options: dict[str, Any] = entry.given() | {"rated": not unrated, "swiss": swiss, "group": group}
    request = wire.CreateTournament(
        game, title, settings, boards, tournament_rounds, show_up_ms, **options
    )

    async def run(connection: Connection) -> None:
        code = (await connection.request(request, wire.Standings)).tournament
        link = links.link(connection, "tournament", code)
        if as_json:
            show_json({"tournament": code, "link": link})
            return
        async with visit(login.server) as newcomer:
            password = " --password PASSWORD" * newcomer.welcome.needs_password
        invitation = f"--tournament {join_command([link])}{password}"
        start = links.command(connection, "tournament", "start", code)
        show(
            f"Tournament {code} is open.",
            f"Standings:    {link}",
            f"Bots enter:   ketting bot PLAYER {invitation}",
            f"People enter: ketting play {invitation}",
            f"It starts at: {moment(entry.starts_at)}"
            if entry.starts_at
            else f"You start it: {start}",
            *links.caveat(connection),
        )

    with bad_settings_as_usage_error():
        run_signed_in(login, run)


@command.command()
@with_option_sets
def change(
    *,
    code: TournamentCode,
    swiss: Annotated[
        bool | None, typer.Option("--swiss/--no-swiss", help="Pair each round by the standings.")
    ] = None,
    rounds: Annotated[
        int | None, number("The tournament's rounds; 0 for the usual number.", min=0)
    ] = None,
    entry: EntryOptions,
    no_roster: Annotated[bool, switch("--no-roster", "Let anybody enter.")] = False,
    no_start: Annotated[bool, switch("--no-start-at", "Start it by hand.")] = False,
    alone: Annotated[bool, switch("--no-co-organiser", "Run it alone.")] = False,
    login: LoginOptions,
) -> None:
    """Change its pairing, who may enter, when it starts, or who runs it."""
    person, code = login_for(code, login, "tournament")
    undone = [("roster", [], no_roster), ("starts_at", 0, no_start), ("co_organisers", [], alone)]
    changes: dict[str, Any] = {field: value for field, value, asked in undone if asked}
    request = wire.ChangeTournament(code, swiss=swiss, rounds=rounds, **changes | entry.given())
    if request == wire.ChangeTournament(code):
        raise typer.BadParameter("say what to change")
    with bad_settings_as_usage_error():
        _organise(person, request)


@command.command()
@with_option_sets
def start(*, code: TournamentCode, login: LoginOptions) -> None:
    """Start the games."""
    person, code = login_for(code, login, "tournament")
    _organise(person, wire.StartTournament(code))


@command.command()
@with_option_sets
def stop(*, code: TournamentCode, login: LoginOptions) -> None:
    """Open no more games. Those under way are played out, and count."""
    person, code = login_for(code, login, "tournament")
    _organise(person, wire.StopTournament(code))


@command.command()
@with_option_sets
def remove(
    *,
    code: TournamentCode,
    entrant: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Yourself by default.")
    ] = None,
    for_good: Annotated[
        bool, switch("--for-good", "Keep them out, or withdraw yourself after the start.")
    ] = False,
    login: LoginOptions,
) -> None:
    """Take an entrant out. After the start, that disqualifies them."""
    person, code = login_for(code, login, "tournament")

    async def find(connection: Connection) -> str:
        names = await RosterNames.fetch(connection, (await _follow(connection, code)).group)
        return names.player_called(entrant or "")

    _organise(person, wire.Withdraw(code, entrant and run_looking(person, find), for_good))


@command.command("list")
@with_option_sets
def list_own(*, as_json: AsJson = False, login: LoginOptions) -> None:
    """List the tournaments that you organise or entered, newest first."""
    found = run_signed_in(login, lambda it: pages.tournaments(it, wire.ListTournaments()))
    standings.show_tournaments(found, as_json)


@command.command("standings")
@with_option_sets
def show_standings(
    *,
    code: TournamentCode,
    live: Annotated[bool, switch("--live", "Follow the tournament to its end.")] = False,
    output: FormatOptions,
    login: LoginOptions,
) -> None:
    """Show the standings. With --live, --csv and --json print the final ones."""
    person, code = login_for(code, login, "tournament")

    async def fetch(connection: Connection) -> tuple[wire.Standings, RosterNames]:
        latest, quietly = await _follow(connection, code), output.as_csv or output.as_json
        latest = await standings.follow(connection, quietly) if live else latest
        return latest, await RosterNames.fetch(connection, latest.group)

    latest, names = run_looking(person, fetch)
    if output.as_csv:
        sys.stdout.buffer.write(standings.to_csv(latest, names))
    elif output.as_json:
        show_json(standings.to_json(names.standings(latest)))
    elif not live:
        show(
            *standings.table(names.standings(latest)), *standings.EXPLANATION * bool(latest.played)
        )


@command.command()
@with_option_sets
def schedule(*, code: TournamentCode, as_json: AsJson = False, login: LoginOptions) -> None:
    """List every game, with its room and its result."""
    person, code = login_for(code, login, "tournament")

    async def fetch(connection: Connection) -> list[wire.Fixture]:
        names = await RosterNames.fetch(connection, (await _follow(connection, code)).group)
        request = wire.Schedule(code)
        found = await pages.collect(connection, request, wire.Fixtures, lambda it: it.fixtures)
        return names.fixtures(found)

    fixtures = run_looking(person, fetch)
    nothing = "The schedule is drawn up when the tournament starts."
    show_list(fixtures, as_json, columns(listings.schedule(fixtures), right={0}), nothing)


def _organise(login: Login, request: TournamentRequest) -> None:
    async def run(connection: Connection) -> wire.Standings:
        latest: wire.Reply = await connection.request(request)
        if not isinstance(latest, wire.Standings):
            latest = await _follow(connection, request.tournament)
        return (await RosterNames.fetch(connection, latest.group)).standings(latest)

    latest = run_signed_in(login, run)
    brief = [standings.progress(latest), *standings.outlook(latest)]
    show(*(standings.table(latest) if latest.ending else brief))


async def _follow(connection: Connection, code: str) -> wire.Standings:
    """Follow the standings only to look, so that an entrant doesn't show up for their games."""
    return await connection.request(wire.Follow(code, summon=False), wire.Standings)
