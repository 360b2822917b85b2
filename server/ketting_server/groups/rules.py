"""What an organiser may give a group, and what each asker sees of it."""

import re
from collections.abc import Mapping, Sequence

from ketting.protocol import Code, Refused
from ketting.protocol import groups as wire
from ketting.reasons import Reason
from ketting.roster import MAX_ROSTER
from ketting_server.access import Thing, may_see_work
from ketting_server.rooms.opening import check_title
from ketting_server.rosters.rules import Member, check_roster, check_student_id, require

MAX_PUZZLE_SETS = 100

Listed = tuple[str, str | None]  # a name and a student number


def check_own_title(title: str) -> str:
    require(bool(title := check_title(title)), Reason.NO_TITLE())
    return title


def check_lines(lines: Sequence[str | wire.Line | wire.Correction]) -> list[Listed]:
    """Clean up names and student numbers, and leave out blank lines."""
    require(len(lines) <= MAX_ROSTER, Reason.ROSTER_TOO_LONG(n=MAX_ROSTER))
    checked: list[Listed] = []
    for line in (wire.Line(each) if isinstance(each, str) else each for each in lines):
        id_ = check_student_id(line.id)
        checked += [(name, id_) for name in check_roster([line.name])]
    return checked


def check_members(members: Sequence[Member]) -> None:
    """Refuse a roster that is too long, or in which two rows of marks would have one number."""
    require(len(members) <= MAX_ROSTER, Reason.ROSTER_TOO_LONG(n=MAX_ROSTER))
    seen: set[str] = set()
    for id_ in (each.student_id for each in members if each.student_id):
        require(id_ not in seen, Reason.STUDENT_ID_TWICE(id=id_))
        seen.add(id_)


def plain_invitation(typed: str) -> str:
    """An invitation as it is stored, however it was copied from its slip.

    >>> plain_invitation(" K7M2Q-x4b9c")
    'k7m2qx4b9c'
    """
    return re.sub("[^0-9a-z]", "", typed[:100].lower())


def check_open(member: Member | None, name: str | None) -> Member:
    """Refuse an invitation that is nobody's, or that another player has used."""
    if member is None or member.removed:
        raise Refused(Code.BAD_INVITATION, Reason.UNKNOWN_INVITATION())
    if member.bound and member.name != name:
        raise Refused(Code.BAD_INVITATION, Reason.INVITATION_USED())
    return member


def shown(member: Member, asker: str, group: Thing) -> wire.Member:
    status = "removed" if member.removed else "in" if member.bound else "invited"
    name, stand_in = (member.name, None) if member.bound else (None, member.name)
    view = wire.Member(member.number, member.listed_as, name, status, stand_in)
    if asker in group.organisers:
        view.student_id = member.student_id
        view.invitation = member.invitation if status == "invited" else None
    return view


def mark_rows(
    members: Sequence[Member], columns: Sequence[Mapping[int, float]], asker: str, group: Thing
) -> list[wire.MarkRow]:
    return [
        wire.MarkRow(shown(each, asker, group), [it.get(each.number) for it in columns])
        for each in members
        if may_see_work(asker, each.name or "", group)
    ]
