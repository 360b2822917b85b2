"""What organisers and members read of a group."""

from collections.abc import Sequence

from ketting.protocol import Code, Puzzles, Refused
from ketting.protocol import groups as wire
from ketting.text import quoted
from ketting_server.groups import queries, rules
from ketting_server.hooks import Competition
from ketting_server.rosters import members, organisers
from ketting_server.rosters.events import look_up_group
from ketting_server.store import name_places
from ketting_server.store.database import Database

_IN_A_SUMMARY = 10
_COLUMNS_IN_A_PAGE = 50


def group(db: Database, kinds: Sequence[Competition], code: str, asker: str) -> wire.Group:
    title, opener = queries.title_and_organiser(db, code)
    thing = look_up_group(db, code, asker)
    return wire.Group(
        *(code, title, opener, organisers.beside(db, code, opener)),
        members=[rules.shown(each, asker, thing) for each in members.of(db, code)],
        events=_unfinished(db, kinds, code),
        puzzle_sets=queries.puzzle_sets(db, code) if asker in thing.organisers else [],
    )


def own_groups(db: Database, kinds: Sequence[Competition], asker: str) -> wire.Groups:
    lines = {each.roster: each.listed_as for each in members.where(db, "name = ?", asker)}
    found = []
    for code, title, opener in queries.of_player(db, asker):
        newest = _unfinished(db, kinds, code)[-_IN_A_SUMMARY:]
        found.append(wire.GroupSummary(code, title, opener, lines.get(code), newest))
    return wire.Groups(found)


def page_of_events(
    db: Database, kinds: Sequence[Competition], code: str, after: int
) -> tuple[list[wire.GroupEvent], str | None]:
    last = (after := min(after, 2**30)) + _COLUMNS_IN_A_PAGE
    finders = (queries.rooms_of, *(kind.in_group.find for kind in kinds))
    found = [
        it for find in finders for it in find(db, code, "event > ? AND event <= ?", after, last)
    ]
    return _oldest_first(found), str(last) if last < queries.count_events(db, code) else None


def points(
    db: Database, kinds: Sequence[Competition], event: wire.GroupEvent, code: str
) -> dict[int, float]:
    """The points in an event by member, also while one's name is being changed there."""
    if event.status != "over":
        return {}
    readers = {"room": queries.points_in_room} | {it.field: it.in_group.points for it in kinds}
    changes = [it for it in name_places.pending_changes(db) if it.group in (None, code)]
    newest = {change.old: change.new for change in changes}
    by_name = {
        newest.get(name, name): won for name, won in readers[event.kind](db, event.code).items()
    }
    names = ((each.number, newest.get(each.name or "", each.name)) for each in members.of(db, code))
    return {number: by_name[name] for number, name in names if name in by_name}


def puzzles(db: Database, wish: wire.GetPuzzles) -> Puzzles:
    if found := queries.puzzles(db, wish.group, rules.check_own_title(wish.title)):
        return found
    raise Refused(Code.BAD_SETTINGS, f"the group keeps no puzzles as {quoted(wish.title)}")


def _unfinished(db: Database, kinds: Sequence[Competition], code: str) -> list[wire.GroupEvent]:
    found = queries.rooms_of(db, code, "ended_at IS NULL AND set_aside = 0")
    for kind in kinds:
        found += kind.in_group.find(db, code, kind.in_group.is_unfinished)
    return _oldest_first(found)


def _oldest_first(events: list[wire.GroupEvent]) -> list[wire.GroupEvent]:
    return sorted(events, key=lambda each: each.number)
