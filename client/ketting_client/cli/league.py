"""`ketting league`."""

import asyncio
import logging
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ketting.errors import KettingError
from ketting.protocol import leagues as wire
from ketting.roster import ClassList
from ketting.system import join_command
from ketting_client import credentials
from ketting_client.bots.bot_process import log_to_console, run_until_stopped
from ketting_client.cli.arena_options import ArenaClock, Jobs, OpeningOptions
from ketting_client.cli.contest_options import MemoryMb, PuzzleOptions, RulesOptions
from ketting_client.cli.for_group import GroupOption, located
from ketting_client.cli.logins import LoginOptions, login_for, run_looking, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import (
    AsJson,
    FormatOptions,
    number,
    switch,
    valued,
    with_subcommands,
)
from ketting_client.cli.organising import OrganiserOptions, Rounds, Swiss, Title, time_option
from ketting_client.cli.player_options import StartMs, Trust
from ketting_client.cli.room_options import BoardOptions, bad_settings_as_usage_error
from ketting_client.connection import Connection
from ketting_client.coursework.results_folder import RESULTS
from ketting_client.league import export as exporting
from ketting_client.league import standings, transfer, worker
from ketting_client.league.final import FinalWatch
from ketting_client.matches.contest import grading
from ketting_client.matches.workers import usable_cores
from ketting_client.sandbox.box import SandboxError
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import MEMORY_MB
from ketting_client.sandbox.self_check import sandbox_unless
from ketting_client.terminal import links
from ketting_client.terminal.console import Keyboard, columns, show, show_json, show_list
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.session.login import sign_in
from ketting_client.terminal.wording import counted, moment

command = with_subcommands("Run a league, to which programs are handed in.")

LeagueCode = Annotated[str, typer.Argument(metavar="CODE", help="The league's code or link.")]
Deadline = Annotated[int | None, time_option("--deadline", "When the hand-in closes.")]


@dataclass(frozen=True)
class HandInOptions(OrganiserOptions):
    deadline: Deadline = None
    late_entry: Annotated[
        bool | None,
        typer.Option(
            "--late-entry/--no-late-entry",
            help="After the deadline, take entries from those who have none that works.",
        ),
    ] = None

    def roster_fields(self, listed: ClassList) -> dict[str, Any]:
        return super().roster_fields(listed) | {"student_ids": listed.ids}


@command.command()
@with_option_sets
def create(
    *,
    title: Title = "",
    group: GroupOption = None,
    hand_in: HandInOptions,
    seats: Annotated[int, number("At each table.", min=2, max=9)] = 2,
    boards: BoardOptions,
    openings: OpeningOptions,
    clock: ArenaClock,
    start_ms: StartMs = None,
    memory_mb: MemoryMb = MEMORY_MB,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Open a league and print its code. Several boards take turns."""
    rules = RulesOptions(
        seats=seats,
        boards=boards,
        openings=openings,
        clock=clock,
        race=PuzzleOptions(),
        start_ms=start_ms,
        memory_mb=memory_mb,
    ).rules()
    rows = [list(board) for board in rules.boards]
    login, group = located(group, login)
    settings = transfer.settings_of(rules)
    request = wire.CreateLeague(title, settings, rows, group=group, **hand_in.given())

    async def run(connection: Connection) -> None:
        code = (await connection.request(request, wire.League)).league
        link = links.link(connection, "league", code)
        if as_json:
            show_json({"league": code, "link": link})
            return
        until = f" until {moment(request.deadline)}" * bool(request.deadline)
        show(
            f"League {code} is open{until}.",
            f"Its page:         {link}",
            f"To hand in:       ketting submit ENTRY --league {join_command([link])}",
            f"To play it, run:  {links.command(connection, 'league', 'work', code)}",
            *links.caveat(connection),
        )

    with bad_settings_as_usage_error():
        run_signed_in(login, run)


@command.command()
@with_option_sets
def change(
    *,
    code: LeagueCode,
    title: Annotated[str | None, valued("TEXT", "Another heading.", "--title")] = None,
    hand_in: HandInOptions,
    no_deadline: Annotated[bool, switch("--no-deadline", "Keep it open until the final.")] = False,
    no_roster: Annotated[bool, switch("--no-roster", "Let anybody hand in.")] = False,
    alone: Annotated[bool, switch("--no-co-organiser", "Run it alone.")] = False,
    remove: Annotated[str | None, valued("NAME", "Disqualify an entrant.")] = None,
    readmit: Annotated[str | None, valued("NAME", "Undo that.")] = None,
    login: LoginOptions,
) -> None:
    """Change the title, the deadline, who takes part, or who runs it."""
    asked: list[tuple[str, Any, object]] = [
        *[("deadline", 0, no_deadline), ("roster", [], no_roster), ("co_organisers", [], alone)],
        *[("remove", remove, remove), ("readmit", readmit, readmit)],
        ("title", title, title is not None),
    ]
    if not (changes := {field: value for field, value, given in asked if given} | hand_in.given()):
        raise typer.BadParameter("say what to change")

    async def run() -> None:
        async with _as_organiser(code, login) as (connection, league):
            names = await RosterNames.fetch(connection, league.group)
            for field in {"remove", "readmit"} & changes.keys():
                changes[field] = names.player_called(changes[field])
            request = wire.ChangeLeague(league.league, **changes)
            _show(names.league(await connection.request(request, wire.League)))

    with bad_settings_as_usage_error():
        asyncio.run(run())


@command.command()
@with_option_sets
def work(
    *,
    code: LeagueCode,
    games: Annotated[int | None, number("Stop after this many.")] = None,
    stay: Annotated[bool, switch("--stay", "Go on after the final, in case it reopens.")] = False,
    jobs: Jobs = None,
    trust: Trust = False,
    login: LoginOptions,
) -> None:
    """Build the entries and play their games, in a sandbox. Run it on any number of machines."""

    async def run() -> None:
        async with _as_organiser(code, login) as (connection, league):
            sandbox = await _sandbox(league, trust)
            shift = worker.Shift(games, until=() if stay else ("over",))
            await worker.work(connection, league, sandbox, jobs or usable_cores(), shift)
            show(standings.progress(await _current(connection, league.league)))

    log_to_console()
    run_until_stopped(run())


@command.command()
@with_option_sets
def final(
    *,
    code: LeagueCode,
    rounds: Rounds = None,
    swiss: Swiss = False,
    jobs: Annotated[
        int | None, number("Games at once here; 0 leaves them to workers.", min=0, max=256)
    ] = None,
    start_at: Annotated[int | None, time_option("--start-at", "Wait until then.")] = None,
    yes: Annotated[bool, switch("--yes", "Leave out versions that no worker can build.")] = False,
    trust: Trust = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Close the hand-in, and play the last good versions in a tournament. Run it again to go on."""

    async def confirm(question: str) -> bool:
        return yes or (not as_json and await Keyboard().confirm(question))

    async def run() -> wire.League:
        async with _as_organiser(code, login) as (connection, league):
            here = usable_cores() if jobs is None else jobs
            try:
                sandbox = await _sandbox(league, trust) if here else None
            except SandboxError:
                if not league.working:
                    raise
                here, sandbox = 0, None
            await _wait_until(start_at or 0)
            request = wire.StartFinal(league.league, rounds, swiss)
            league = await connection.request(request, wire.League)
            watch = FinalWatch(connection, league.league, confirm)
            if here:
                shift = worker.Shift(until=("over", "open"), at_rest=watch.look)
                await worker.work(connection, league, sandbox, here, shift)
            league = await watch.until_over()
            return (await RosterNames.fetch(connection, league.group)).league(league)

    log_to_console()
    if as_json:
        logging.getLogger("ketting_client").setLevel(logging.WARNING)
    with bad_settings_as_usage_error():
        _show(asyncio.run(run()), as_json)


@command.command()
@with_option_sets
def reopen(
    *,
    code: LeagueCode,
    deadline: Deadline = None,
    yes: Annotated[bool, switch("--yes", "Discard the final's standings unasked.")] = False,
    login: LoginOptions,
) -> None:
    """Go back to before the final. All entries stay, and its games stay as replays."""

    async def run() -> None:
        async with _as_organiser(code, login) as (connection, league):
            played = league.games if league.total else 0
            question = f"Discard the final's standings, after {counted(played, 'game')}?"
            if played and not (yes or await Keyboard().confirm(question)):
                raise KettingError("the final stands: answer yes, or give --yes")
            discard = yes or played > 0
            request = wire.ChangeLeague(league.league, deadline, reopen=True, discard_final=discard)
            show(standings.progress(await connection.request(request, wire.League)))

    with bad_settings_as_usage_error():
        asyncio.run(run())


@command.command("standings")
@with_option_sets
def show_standings(*, code: LeagueCode, output: FormatOptions, login: LoginOptions) -> None:
    """Show the standings. An entry's author and the organiser also see why it can't play."""
    person, code = login_for(code, login, "league")
    name = person.name or credentials.remembered_name()
    is_known = name and (person.token or credentials.has_token(person.address, name))

    async def fetch(connection: Connection) -> tuple[wire.League, RosterNames]:
        league = await _current(connection, code)
        return league, await RosterNames.fetch(connection, league.group)

    league, names = (run_signed_in if is_known else run_looking)(person, fetch)
    if output.as_csv:
        sys.stdout.buffer.write(standings.as_csv(league, names))
    else:
        _show(names.league(league), output.as_json)


@command.command()
@with_option_sets
def export(
    *,
    code: LeagueCode,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    login: LoginOptions,
) -> None:
    """Write the folder to grade from: results, report, replays, logs and sources."""

    async def run() -> int:
        async with _as_organiser(code, login) as (connection, league):
            return await exporting.export(connection, league, folder)

    games = counted(asyncio.run(run()), "game")
    show(f"The report is {folder / grading.REPORT}; {RESULTS} and {games} lie beside it.")


@command.command("list")
@with_option_sets
def list_own(*, as_json: AsJson = False, login: LoginOptions) -> None:
    """List the leagues that you organise or handed in to, newest first."""
    found = run_signed_in(login, lambda it: it.request(wire.ListLeagues(), wire.Leagues)).leagues
    rows = [(it.league, it.title, it.status, it.organiser, moment(it.deadline)) for it in found]
    table = columns([("league", "title", "status", "organiser", "deadline"), *rows])
    show_list(found, as_json, table, "You have no leagues here.")


@asynccontextmanager
async def _as_organiser(
    code: str, login: LoginOptions
) -> AsyncIterator[tuple[Connection, wire.League]]:
    person, code = login_for(code, login, "league")
    async with sign_in(person, Keyboard()) as connection:
        league, name = await _current(connection, code), connection.welcome.name
        if name not in (league.organiser, *league.co_organisers):
            raise KettingError(
                f"only the league's organiser can do that: that is {league.organiser}, and you "
                f"are {name}"
            )
        yield connection, league


async def _current(connection: Connection, code: str) -> wire.League:
    return await connection.request(wire.GetLeague(code), wire.League)


async def _sandbox(league: wire.League, trust: bool) -> Sandbox | None:
    return await sandbox_unless(trust, league.settings["memory_mb"], [credentials.home()])


async def _wait_until(time_ms: int) -> None:
    if _now() < time_ms:
        typer.echo(f"The final starts at {moment(time_ms)}. Leave this running.", err=True)
    while _now() < time_ms:  # by the clock on the wall, as a laptop may sleep meanwhile
        await asyncio.sleep(1)


def _show(league: wire.League, as_json: bool = False) -> None:
    if as_json:
        show_json(standings.as_json(league))
    else:
        show(*standings.lines(league))


def _now() -> int:
    return time.time_ns() // 1_000_000
