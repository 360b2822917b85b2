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
    title: str
    roster: list[str | Line] = []
    co_organisers: list[str] = []
    key: str | None = None


class ListGroups(Request):
    """Those that you organise or are in, newest first."""

    notify: bool = False


class JoinGroup(Request):
    invitation: str


class GroupRequest(Request):
    group: str


class GetGroup(GroupRequest):
    notify: bool = False


class ChangeGroup(GroupRequest):
    """What is left out stays as it is."""

    title: str | None = None
    add: list[str | Line] = []
    co_organisers: list[str] | None = None
    remove: int | None = None
    readmit: int | None = None
    reinvite: int | None = None
    relist: list[Correction] = []
    key: str | None = None  # so that `add` can be sent again


class DeleteGroup(GroupRequest):
    """Deletes its members, its events and all that was answered and handed in there."""


class GroupResults(GroupRequest):
    after: str | None = None


class KeepPuzzles(GroupRequest):
    """Stores a set in place of the one with this title. An empty one deletes that."""

    title: str
    game: str
    puzzles: list[Any] = []
    words: list[str] = []


class GetPuzzles(GroupRequest):
    title: str


class Member(Struct, omit_defaults=True, gc=False):
    member: int
    listed_as: str
    name: str | None
    status: str
    stand_in: str | None = None  # their name in the group's events while they have no player
    # The rest is for the organisers.
    student_id: str | None = None
    invitation: str | None = None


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
    listed_as: str | None  # the asker's line; None for an organiser
    events: list[GroupEvent]  # the newest that are not over


class Groups(Reply):
    groups: list[GroupSummary]


class MarkRow(Struct, gc=False):
    member: Member
    points: list[float | None]  # for each event; None until it is over, and for who had no part


class Marks(Reply):
    """A page has some of the events, oldest first, and every row that the asker may see."""

    group: str
    events: list[GroupEvent]
    rows: list[MarkRow]
    next: str | None
