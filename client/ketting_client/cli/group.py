"""`ketting group`."""

import asyncio
import sys
from dataclasses import dataclass
from typing import Annotated

import typer
from msgspec.structs import asdict

from ketting.errors import KettingError
from ketting.protocol import groups as wire
from ketting.text import quoted
from ketting_client.cli.class_list import ClassListOptions
from ketting_client.cli.logins import LoginOptions, login_at, login_for, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import (
    AsJson,
    FormatOptions,
    bad_input_as_usage_error,
    switch,
    valued,
    with_subcommands,
)
from ketting_client.cli.organising import CoOrganisers
from ketting_client.cli.own_puzzles import PuzzleFiles
from ketting_client.cli.room_options import bad_settings_as_usage_error
from ketting_client.connection import Connection
from ketting_client.terminal import links
from ketting_client.terminal.console import Keyboard, show, show_json, show_list
from ketting_client.terminal.group import marks, members, views
from ketting_client.terminal.session.login import sign_in

command = with_subcommands("Keep a class or a club together, or join one.")

GroupCode = Annotated[str, typer.Argument(metavar="CODE", help="The group's code or link.")]
DryRun = Annotated[bool, switch("--dry-run", "Only show who the roster's file holds.")]


@command.command()
@with_option_sets
def create(
    *,
    title: Annotated[str, valued("TEXT", "What the group is called.")],
    class_list: ClassListOptions,
    co_organisers: CoOrganisers = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Make a group and print its code."""
    request = wire.CreateGroup(title, [*class_list.lines()], co_organisers or [])

    async def run(connection: Connection) -> None:
        code = (await connection.request(request, wire.Group)).group
        link = links.link(connection, "group", code)
        if as_json:
            show_json({"group": code, "link": link})
            return
        lesson = ("play", "--no-play", "--game", "sums", "--group", code)
        show(
            f"Group {code} is open.",
            f"Its page:     {link}",
            f"Invitations:  {links.command(connection, 'group', 'invitations', code)}",
            f"A lesson:     {links.command(connection, *lesson)}",
            *links.caveat(connection),
        )

    if not dry_run:
        with bad_settings_as_usage_error():
            run_signed_in(login, run)


@command.command("list")
@with_option_sets
def list_own(*, as_json: AsJson = False, login: LoginOptions) -> None:
    """List the groups that you organise or are in, with their open events."""

    async def run(connection: Connection) -> None:
        found = (await connection.request(wire.ListGroups(), wire.Groups)).groups
        show_list(found, as_json, views.summaries(connection, found), "You have no groups here.")

    run_signed_in(login, run)


@command.command("show")
@with_option_sets
def show_group(*, code: GroupCode, as_json: AsJson = False, login: LoginOptions) -> None:
    """Show its members and its open events."""
    person, code = login_for(code, login, "group")

    async def run(connection: Connection) -> None:
        group = await _current(connection, code)
        _show(group, as_json, views.whole(connection, group))

    run_signed_in(person, run)


@dataclass(frozen=True)
class MemberOptions:
    add: Annotated[list[str] | None, valued("NAME", "Add a member; repeat for more.")] = None
    correct: Annotated[
        str | None, valued("MEMBER", "Give them another --listed-as or --student-id.")
    ] = None
    listed_as: Annotated[str | None, valued("NAME", "With --correct.")] = None
    student_id: Annotated[str | None, valued("TEXT", "With --correct, or one --add.")] = None
    remove: Annotated[str | None, valued("MEMBER", "Shut them out; their marks stay.")] = None
    readmit: Annotated[str | None, valued("MEMBER", "Undo that.")] = None
    reinvite: Annotated[
        str | None, valued("MEMBER", "Shut their player out, and make a new invitation.")
    ] = None

    def __post_init__(self) -> None:
        if self.listed_as is not None and not self.correct:
            raise typer.BadParameter("say whom to --correct", param_hint="--listed-as")
        if self.student_id is not None and len(self.add or ()) + bool(self.correct) != 1:
            raise typer.BadParameter("it is for one --add or --correct", param_hint="--student-id")
        if self.correct and self.listed_as is self.student_id is None:
            raise typer.BadParameter("give --listed-as or --student-id", param_hint="--correct")

    def as_request(self, group: wire.Group) -> wire.ChangeGroup:
        added = [wire.Line(name, self.student_id) for name in self.add or ()]
        request = wire.ChangeGroup(group.group, add=[*added], relist=self._corrections(group))
        request.remove, request.readmit, request.reinvite = (
            None if typed is None else members.find(group.members, typed).member
            for typed in (self.remove, self.readmit, self.reinvite)
        )
        return request

    def _corrections(self, group: wire.Group) -> list[wire.Correction]:
        if not self.correct:
            return []
        was = members.find(group.members, self.correct)
        student_id = was.student_id if self.student_id is None else self.student_id
        return [wire.Correction(was.member, self.listed_as or was.listed_as, student_id)]


@command.command()
@with_option_sets
def change(
    *,
    code: GroupCode,
    title: Annotated[str | None, valued("TEXT", "What the group is called.")] = None,
    class_list: ClassListOptions,
    wishes: MemberOptions,
    co_organisers: CoOrganisers = None,
    alone: Annotated[bool, switch("--no-co-organiser", "Run it alone.")] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Change its title, its members or who runs it.

    A MEMBER is a number, or a name that fits one line. Of a --roster, only who is new is added.
    """
    person, code = login_for(code, login, "group")
    lines, co_organisers = class_list.lines(), co_organisers or ([] if alone else None)
    if (title, lines, wishes, co_organisers) == (None, [], MemberOptions(), None):
        raise typer.BadParameter("say what to change")

    async def run(connection: Connection) -> None:
        before = await _as_organiser(connection, code)
        with bad_input_as_usage_error():
            request = wishes.as_request(before)
        new, numbered = members.news_in(lines, before.members)
        request.title, request.co_organisers = title, co_organisers
        request.add, request.relist = [*new, *request.add], [*numbered, *request.relist]
        group = await connection.request(request, wire.Group)
        _show(group, as_json, views.changes(connection, before, group))

    if not dry_run:
        with bad_settings_as_usage_error():
            run_signed_in(person, run)


@command.command()
@with_option_sets
def invitations(*, code: GroupCode, as_json: AsJson = False, login: LoginOptions) -> None:
    """Print the invitations that have not been used. Each is for its member's eyes only."""
    person, code = login_for(code, login, "group")

    async def run(connection: Connection) -> None:
        found = views.slips(connection, (await _as_organiser(connection, code)).members)
        table = [*views.slip_table(found), *links.caveat(connection)]
        show_list(found, as_json, table, "There are no open invitations.")

    run_signed_in(person, run)


@command.command()
@with_option_sets
def join(
    *,
    invitation: Annotated[
        str, typer.Argument(metavar="INVITATION", help="Your own code, or its link.")
    ],
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Take your place in a group. That needs no name and no password."""
    with bad_input_as_usage_error():
        server, code = links.split_member_link(invitation)

    async def run() -> None:
        async with sign_in(login_at(server, login), Keyboard(), code) as connection:
            group = await connection.request(wire.JoinGroup(code), wire.Group)
            _show(group, as_json, views.welcome(connection, group))

    asyncio.run(run())


@command.command()
@with_option_sets
def results(*, code: GroupCode, output: FormatOptions, login: LoginOptions) -> None:
    """Show the points in each event: everyone's to an organiser, or else your own."""
    person, code = login_for(code, login, "group")
    book = run_signed_in(person, lambda connection: marks.fetch(connection, code))
    if output.as_csv:
        sys.stdout.buffer.write(book.as_csv())
    elif output.as_json:
        show_json(book.as_json())
    else:
        show(*book.lines())


@command.command()
@with_option_sets
def keep(
    *,
    code: GroupCode,
    title: Annotated[str, typer.Argument(metavar="TITLE", help="The name of the set.")],
    files: PuzzleFiles,
    forget: Annotated[bool, switch("--forget", "Delete the set instead.")] = False,
    login: LoginOptions,
) -> None:
    """Keep your own puzzles with the group, for `--set TITLE`. It replaces a set of that title."""
    person, code = login_for(code, login, "group")
    if sum(map(bool, (files.table, files.tables, files.words, forget))) != 1:
        raise typer.BadParameter("give one of --table, --tables, --words and --forget")
    game = "words" if files.words else "sums"
    request = wire.KeepPuzzles(code, title, game, files.read_tables(), files.read_words())

    async def run(connection: Connection) -> None:
        if forget:  # which refuses a title that was mistyped
            await connection.request(wire.GetPuzzles(code, title))
        await connection.request(request)
        lesson = links.command(connection, "play", "--no-play", "--group", code, "--set", title)
        show("The set is deleted." if forget else f"Kept. To use it: {lesson}")

    with bad_settings_as_usage_error():
        run_signed_in(person, run)


@command.command()
@with_option_sets
def delete(
    *,
    code: GroupCode,
    yes: Annotated[bool, switch("--yes", "Don't ask first.")] = False,
    login: LoginOptions,
) -> None:
    """Delete it for good, with its roster, its events, and all answers, entries and marks."""
    person, code = login_for(code, login, "group")

    async def run() -> None:
        async with sign_in(person, keyboard := Keyboard()) as connection:
            title = quoted((await _as_organiser(connection, code)).title)
            question = f"Delete {title} for good, with all its events and marks?"
            if not (yes or await keyboard.confirm(question)):
                raise KettingError("nothing was deleted: answer yes, or give --yes")
            await connection.request(wire.DeleteGroup(code))
            show(f"{title} is deleted.")

    asyncio.run(run())


async def _current(connection: Connection, code: str) -> wire.Group:
    return await connection.request(wire.GetGroup(code), wire.Group)


async def _as_organiser(connection: Connection, code: str) -> wire.Group:
    if not views.is_organiser(connection, group := await _current(connection, code)):
        raise KettingError(f"only the group's organiser can do that: that is {group.organiser}")
    return group


def _show(group: wire.Group, as_json: bool, lines: list[str]) -> None:
    if as_json:
        show_json({key: value for key, value in asdict(group).items() if key != "id"})
    else:
        show(*lines)
