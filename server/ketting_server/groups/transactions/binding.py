"""Which player is behind a member.

Events know players by name. So when a member changes players, the name changes in all of the
group's events, as in a rename, and their seats, entries and marks go along. While a member has no
player, a name that nobody can claim stands in.
"""

import secrets
from collections.abc import Sequence

from ketting.protocol import Code, Refused
from ketting.protocol.groups import INVITATION_LENGTH
from ketting.reasons import Reason
from ketting_server.groups import queries, rules
from ketting_server.hooks import Competition
from ketting_server.limits import Limits, within
from ketting_server.rate_limit import too_many
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import members, organisers
from ketting_server.rosters.rules import Member
from ketting_server.store import ids, name_places, players
from ketting_server.store.database import Database, Unavailable


def new_invitation() -> str:
    return ids.new_id(INVITATION_LENGTH)


def use_invitation(
    kinds: Sequence[Competition], limits: Limits, db: Database, invitation: str, name: str | None
) -> str:
    """Bind a player to the invited member, or without a name only check. Returns the group."""
    if name:
        db.take_turns()
    found = members.where(db, "invitation = ?", rules.plain_invitation(invitation))
    member = rules.check_open(next(iter(found), None), name)
    if name and not member.bound:
        _check_newcomer(db, kinds, member.roster, name)
        if not within(queries.count_joined_by(db, name), most := limits.groups_per_player):
            raise too_many(Reason.TOO_MANY_GROUPS(n=most))
        _hand_over(db, member._replace(bound=True), name)
    return member.roster


def undo(db: Database, member: Member) -> NameChange | None:
    """Unbind a member's player, if there is one, and replace the invitation."""
    if member.invitation is None:
        raise Refused(Code.NO_PLAYER, Reason.NAME_ERASED())
    invited = member._replace(bound=False, invitation=new_invitation())
    if member.bound:
        return _hand_over(db, invited, _stand_in(db))
    members.save(db, invited)
    return None


def check_settled(db: Database, *names: str | None) -> None:
    if any(name and name_places.is_changing(db, name) for name in names):
        raise Unavailable("the name is being changed")


def _hand_over(db: Database, member: Member, name: str) -> NameChange | None:
    check_settled(db, member.name, name)
    members.save(db, member._replace(name=name))
    if member.name is None:
        return None
    queries.rename_mutes(db, member.roster, member.name, name)
    change = NameChange(member.name, name, erased=False, group=member.roster)
    name_places.add_pending(db, change, playable=True)
    return change


def _check_newcomer(db: Database, kinds: Sequence[Competition], group: str, name: str) -> None:
    """Refuse a name that the group knows, or the member would get somebody else's results."""
    for own_line in members.where(db, "roster = ? AND name = ?", group, name):
        raise Refused(Code.NOT_ALLOWED, Reason.MEMBER_ALREADY(name=own_line.listed_as))
    check_settled(db, name)
    own = NameChange(name, name, erased=False, group=group)
    has_entered = any(kind.codes_to_change(db, own) for kind in kinds)
    if name in organisers.of(db, group) or has_entered or queries.is_in_rooms(db, group, name):
        raise Refused(Code.NOT_ALLOWED, Reason.ORGANISER_NO_MEMBER(name=name))


def _stand_in(db: Database) -> str:
    while True:
        name = "Member " + "".join(secrets.choice("23456789") for _ in range(6))
        is_taken = players.find(db, name) or members.where(db, "name = ?", name)
        if not (is_taken or name_places.is_changing(db, name)):
            return name
