"""The messages about groups: classes and clubs that outlast their events."""

from typing import Any

from msgspec import Struct

from ketting.protocol.replies import Reply
from ketting.protocol.requests import Request

#: Each kind of code has a length of its own, so that a client can tell them apart.
CODE_LENGTH = 16
INVITATION_LENGTH = 10


class Line(Struct, omit_defaults=True, gc=False):
    """A line of a roster, with a student number if the school has one."""

    name: str
    id: str | int | None = None


class Correction(Struct, gc=False):
    member: int
    name: str
    id: str | int | None = None


class CreateGroup(Request):
    """Open a group as its organiser. The same player and `key` get the same one again."""

    reply = "group"

    title: str
    roster: list[str | Line] = []
    co_organisers: list[str] = []
    key: str | None = None


class ListGroups(Request):
    """List those that you organise or are in, newest first."""

    reply = "groups"

    notify: bool = False


class JoinGroup(Request):
    """Become the member whom an invitation is for. It binds one player, who may send it again."""

    reply = "group"

    invitation: str


class GroupRequest(Request):
    group: str


class GetGroup(GroupRequest):
    """Get a group. With `notify`, one `list_changed` follows its next change."""

    reply = "group"

    notify: bool = False


class ChangeGroup(GroupRequest):
    """An organiser changes a group. What is left out stays as it is.

    `remove`, `readmit` and `reinvite` are each a member's number. `reinvite` unbinds the member's
    player and makes a new invitation.
    """

    reply = "group"

    title: str | None = None
    add: list[str | Line] = []
    co_organisers: list[str] | None = None
    remove: int | None = None
    readmit: int | None = None
    reinvite: int | None = None
    relist: list[Correction] = []
    key: str | None = None  # so that `add` can be sent again


class DeleteGroup(GroupRequest):
    """Delete a group with its members, its events and all that was answered and handed in there.

    That is for whoever opened it, and the operator. The reply waits until it is gone.
    """

    reply = "ok"


class GroupResults(GroupRequest):
    """Get the members' points in each of a group's events. A member gets only their own."""

    reply = "marks"

    after: str | None = None


class KeepPuzzles(GroupRequest):
    """Store a set in place of the one with this title. An empty one deletes that."""

    reply = "group"

    title: str
    game: str
    puzzles: list[Any] = []
    words: list[str] = []


class GetPuzzles(GroupRequest):
    """Get the set that a group keeps under this title."""

    reply = "puzzles"

    title: str


class Member(Struct, omit_defaults=True, gc=False):
    member: int  # a number from 1
    listed_as: str
    name: str | None  # the player's, if the member has one
    status: str  # `invited`, `in` or `removed`
    stand_in: str | None = None  # their name in the group's events while they have no player
    student_id: str | None = None  # only for the organisers
    invitation: str | None = None  # only for the organisers, and while it is open


class GroupEvent(Struct, gc=False):
    number: int
    kind: str  # `room`, `tournament` or `league`, which is also the field that takes its code
    code: str
    title: str
    game: str
    status: str
    opened_at: int  # milliseconds since 1970


class PuzzleSet(Struct, gc=False):
    title: str
    game: str


class Group(Reply):
    """A group, as far as the asker may see it."""

    group: str
    title: str
    organiser: str
    co_organisers: list[str]
    members: list[Member]
    events: list[GroupEvent]  # those that are not over
    puzzle_sets: list[PuzzleSet] = []  # for the organisers


class GroupSummary(Struct, gc=False):
    group: str
    title: str
    organiser: str
    listed_as: str | None  # the asker's line; nil for an organiser
    events: list[GroupEvent]  # the newest that are not over


class Groups(Reply):
    """The groups that you organise or are in."""

    groups: list[GroupSummary]


class MarkRow(Struct, gc=False):
    member: Member
    points: list[float | None]  # for each event; nil until it is over, and for who had no part


class Marks(Reply):
    """A page has 50 of the events, oldest first, and every row that the asker may see."""

    group: str
    events: list[GroupEvent]
    rows: list[MarkRow]
    next: str | None
