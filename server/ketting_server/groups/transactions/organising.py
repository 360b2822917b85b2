"""What organisers do to a group."""

from collections.abc import Sequence

from ketting.protocol import Code, Refused
from ketting.protocol import groups as wire
from ketting.reasons import Reason
from ketting_server.groups import queries, rules
from ketting_server.groups.rules import Listed
from ketting_server.groups.transactions import binding
from ketting_server.hooks import Competition
from ketting_server.limits import Limits, within
from ketting_server.rate_limit import too_many
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import events, members, organisers
from ketting_server.rosters.rules import Member, require
from ketting_server.store import name_places, projectors, rooms
from ketting_server.store.database import Database
from ketting_server.store.ids import created_by, creation_key

#: Stands for a group's projectors among the names that are no longer in it.
PROJECTORS = "\tprojectors"

_ROOMS_AT_ONCE = 5  # moves share the commit


def create(
    db: Database, key: str, opener: str, wish: wire.CreateGroup, lines: list[Listed], limits: Limits
) -> str:
    if code := created_by(db, "groups", key, opener):
        return code
    if not within(len(queries.opened_by(db, opener)), most := limits.groups_per_player):
        raise too_many(Reason.TOO_MANY_GROUPS(n=most))
    while (code := created_by(db, "groups", key, opener)) is None:
        queries.insert(db, key, opener, rules.check_own_title(wish.title))
    _set_organisers(db, code, opener, wish.co_organisers)
    _add(db, code, lines)
    return code


def change(
    db: Database, kinds: Sequence[Competition], wish: wire.ChangeGroup, added: list[Listed]
) -> tuple[list[str], NameChange | None]:
    """Change a group. Returns who is no longer in it, and what its events still have to learn."""
    db.take_turns()
    code, ousted, pending = wish.group, list[str](), None
    _, opener = queries.title_and_organiser(db, code)
    if wish.key and not queries.note_key(db, code, creation_key(wish.key)):
        return [], None
    if wish.title is not None:
        queries.set_title(db, code, rules.check_own_title(wish.title))
    if wish.co_organisers is not None:
        before = organisers.of(db, code)
        if dropped := set(before) - _set_organisers(db, code, opener, wish.co_organisers):
            projectors.revoke_all(db, code)  # they may have taken a link
            ousted += [*dropped, PROJECTORS]
    _relist(db, code, wish.relist)
    _add(db, code, added)
    for number, removed in (wish.remove, True), (wish.readmit, False):
        if number is not None:
            member = _set_removed(db, kinds, _member(db, code, number), removed)
            ousted += [member.name] if removed and member.name else []
    if wish.reinvite is not None and (
        pending := binding.undo(db, _member(db, code, wish.reinvite))
    ):
        ousted.append(pending.old)
    return ousted, pending


def keep_puzzles(db: Database, wish: wire.KeepPuzzles) -> None:
    db.take_turns()
    queries.title_and_organiser(db, wish.group)
    queries.drop_puzzles(db, wish.group, title := rules.check_own_title(wish.title))
    if wish.puzzles or wish.words:
        if len(queries.puzzle_sets(db, wish.group)) >= rules.MAX_PUZZLE_SETS:
            raise Refused(Code.NOT_ALLOWED, Reason.TOO_MANY_SETS(n=rules.MAX_PUZZLE_SETS))
        content = {"puzzles": wish.puzzles, "words": wish.words}
        queries.add_puzzles(db, wish.group, wire.PuzzleSet(title, wish.game), content)


def begin_deleting(db: Database, kinds: Sequence[Competition], code: str) -> None:
    """Shut everybody out and stop the events, which `delete_some` then deletes."""
    db.take_turns()
    queries.mark_deleted(db, code)
    events.delete_people(db, code)
    for kind in kinds:
        for each in kind.codes_of(db, code, kind.in_group.is_unfinished):
            kind.in_group.stop(db, each)


def outlive(db: Database, change: NameChange) -> None:
    """Hand an erased player's groups to a colleague. One that nobody could run is deleted."""
    for code in queries.opened_by(db, change.old) if change.erased else ():
        if colleagues := organisers.beside(db, code, change.old):
            queries.set_opener(db, code, colleagues[0])
        else:
            begin_deleting(db, (), code)


def delete_some(db: Database, kinds: Sequence[Competition], code: str) -> bool:
    """Delete a little more of a group. Returns false if it is gone, or has to wait for a room."""
    db.take_turns()
    if rooms.delete_of_group(db, code, _ROOMS_AT_ONCE):
        return True
    if queries.has_rooms(db, code):
        return False
    for kind in kinds:
        for each in kind.codes_of(db, code)[:1]:
            kind.in_group.delete_some(db, each)
            return True
    if queries.delete(db, code):
        # A change of nothing, which only leaves the wiping of the files to do. One is enough.
        db.run("DELETE FROM name_changes WHERE old = new AND group_code = old")
        name_places.add_pending(db, NameChange(code, code, True, group=code), playable=True)
    return False


def _member(db: Database, code: str, number: int) -> Member:
    for member in members.where(db, "roster = ? AND number = ?", code, min(max(number, 0), 2**30)):
        return member
    raise Refused(Code.NO_PLAYER, f"the group has no member {number}")


def _add(db: Database, code: str, lines: list[Listed]) -> None:
    known = members.of(db, code)
    new = [
        Member(code, number, name, student_id=id_, invitation=binding.new_invitation())
        for number, (name, id_) in enumerate(lines, len(known) + 1)
    ]
    rules.check_members([*known, *new])
    members.add(db, new)


def _relist(db: Database, code: str, corrections: Sequence[wire.Correction]) -> None:
    lines = rules.check_lines(corrections)
    require(len(lines) == len(corrections), Reason.NAME_BLANK())
    for each, (name, id_) in zip(corrections, lines, strict=True):
        members.save(db, _member(db, code, each.member)._replace(listed_as=name, student_id=id_))


def _set_removed(
    db: Database, kinds: Sequence[Competition], member: Member, removed: bool
) -> Member:
    """Remove or readmit a member. An event that is over keeps the places that it ended with."""
    if member.invitation is None:
        raise Refused(Code.NO_PLAYER, Reason.NAME_ERASED())
    binding.check_settled(db, member.name)
    members.save(db, member._replace(removed=removed))
    for kind in kinds:
        for code in kind.codes_of(db, member.roster, kind.in_group.is_unfinished):
            kind.in_group.expel(db, code, member.name or "", removed)
    return member


def _set_organisers(db: Database, code: str, opener: str, helpers: Sequence[str]) -> set[str]:
    names = organisers.claimed(db, helpers) | {opener}
    for member in members.of(db, code):
        if member.name in names:
            raise Refused(Code.NOT_ALLOWED, Reason.MEMBER_NO_ORGANISER(name=member.name))
    organisers.put(db, code, names)
    return names
