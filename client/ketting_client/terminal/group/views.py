"""A group, its members and its open events, in lines."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple

from ketting.protocol.groups import Group, GroupEvent, GroupSummary, Member
from ketting_client.connection import Connection
from ketting_client.games import title_of
from ketting_client.terminal import links
from ketting_client.terminal.console import columns, paragraphs
from ketting_client.terminal.wording import counted, listing


class Slip(Struct):
    """An open invitation, as it is handed to its member."""

    member: int
    listed_as: str
    invitation: str
    link: str
    student_id: str | None  # which tells namesakes apart


def is_organiser(connection: Connection, group: Group) -> bool:
    return connection.welcome.name in (group.organiser, *group.co_organisers)


def event_title(event: GroupEvent) -> str:
    return event.title or f"{event.kind.capitalize()} of {title_of(event.game)}"


def way_in(connection: Connection, event: GroupEvent, organising: bool) -> str:
    """Write the command with which a member takes part in an event, or an organiser follows it."""
    for_member, for_organiser = {
        "tournament": (("play", "--tournament"), ("tournament", "standings")),
        "league": (("submit", "ENTRY", "--league"), ("league", "standings")),
    }.get(event.kind, (("play",), ("play", "--no-play")))
    return links.command(connection, *(for_organiser if organising else for_member), event.code)


def heading(group: Group) -> str:
    present = counted(sum(each.status != "removed" for each in group.members), "member")
    return f"{group.title}: {present}, run by {listing([group.organiser, *group.co_organisers])}."


def whole(connection: Connection, group: Group) -> list[str]:
    organising = is_organiser(connection, group)
    kept = [f"  {each.title} ({title_of(each.game)})" for each in group.puzzle_sets]
    return [
        heading(group),
        *paragraphs(
            members(group.members) if group.members else [],
            ["Open now:", *_events(connection, group.events, organising)] * bool(group.events),
            ["Kept puzzles:", *kept] * bool(kept),
        ),
    ]


def members(listed: Sequence[Member]) -> list[str]:
    width = 4 if any(each.student_id for each in listed) else 3
    rows = [(it.member, it.listed_as, it.status, it.student_id or "") for it in listed]
    table = [("#", "Name", "Status", "Student number"), *rows]
    return columns((row[:width] for row in table), right={0})


def changes(connection: Connection, before: Group, after: Group) -> list[str]:
    """Show the members who have changed, and the invitations that are new."""
    changed = [each for each in after.members if each not in before.members]
    known = {each.invitation for each in before.members}
    invited = slips(connection, [each for each in changed if each.invitation not in known])
    return [
        heading(after),
        *paragraphs(members(changed) if changed else [], slip_table(invited) if invited else []),
    ]


def slips(connection: Connection, listed: Sequence[Member]) -> list[Slip]:
    return [
        Slip(
            it.member,
            it.listed_as,
            it.invitation,
            links.member_link(connection, it.invitation),
            it.student_id,
        )
        for it in listed
        if it.invitation
    ]


def slip_table(listed: Sequence[Slip]) -> list[str]:
    width = 5 if any(each.student_id for each in listed) else 4
    rows = [(*astuple(each)[:4], each.student_id or "") for each in listed]
    table = [("#", "Name", "Invitation", "Link", "Student number"), *rows]
    return columns((row[:width] for row in table), right={0})


def summaries(connection: Connection, groups: Sequence[GroupSummary]) -> list[str]:
    lines = []
    for group in groups:
        part = "you organise it" if group.listed_as is None else f"you are {group.listed_as}"
        lines.append(f"{group.group}  {group.title}: {part}")
        lines += _events(connection, group.events, organising=group.listed_as is None)
    return lines


def welcome(connection: Connection, group: Group) -> list[str]:
    own = next(each for each in group.members if each.name == connection.welcome.name)
    return [
        f"You are in {group.title}, as {own.listed_as}. Your player is called {own.name}.",
        f"To see what is open: {links.command(connection, 'group', 'list')}",
        *_events(connection, group.events, organising=False),
    ]


def _events(connection: Connection, events: Sequence[GroupEvent], organising: bool) -> list[str]:
    rows = (("", event_title(it), it.status, way_in(connection, it, organising)) for it in events)
    return columns(rows)
