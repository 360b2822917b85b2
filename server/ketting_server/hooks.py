"""What a feature does when something happens outside of it. `server.py` has the list.

Each hook runs within the transaction of whatever set it off.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ketting.protocol import RoomSummary
from ketting.protocol.groups import GroupEvent
from ketting_server.access import Thing
from ketting_server.rooms.conduct import Conduct
from ketting_server.rooms.records import NameChange
from ketting_server.store.damage import Damaged
from ketting_server.store.database import Database


class SavedRoom(NamedTuple):
    """A room as it is saved. `after_game` gets it once it has ended, with the names of today."""

    number: int
    summary: RoomSummary
    tournament: str | None
    conduct: Sequence[Conduct] = ()
    was_set_aside: bool = False  # so its log can't tell its tournament
    movers: Sequence[str] | None = None  # if known, all who have taken or left a seat since


class GroupHooks(NamedTuple):
    """What a group needs of one kind of its events."""

    table: str  # with the columns `code`, `group_code` and `event`
    #: Those of a group that meet a condition on that table, which takes these values.
    find: Callable[..., list[GroupEvent]]
    is_unfinished: str  # such a condition
    points: Callable[[Database, str], Mapping[str, float]]  # by name, of one that is over
    expel: Callable[[Database, str, str, bool], None]  # a name from one, or take that back
    stop: Callable[[Database, str], None]
    delete_some: Callable[[Database, str], None]  # of one, whose row goes last


class Competition(NamedTuple):
    """The hooks of a kind of thing that has a code, organisers and a roster."""

    field: str  # that names one in a request
    topic: str  # that is signalled with the code of one that has changed
    look_up: Callable[[Database, str, str], Thing]  # by its code, for an asker
    codes_with: Callable[[Database, str], list[str]]  # this name
    change_name: Callable[[Database, str, NameChange], bool]  # false if it takes another commit
    after_ban: Callable[[Database, str, bool], list[str]]  # returns the codes that it changed
    in_group: GroupHooks

    def codes_to_change(self, db: Database, change: NameChange) -> list[str]:
        codes = self.codes_with(db, change.old)
        if change.group:
            return [code for code in self.codes_of(db, change.group) if code in codes]
        return codes

    def codes_of(self, db: Database, group: str, condition: str = "TRUE") -> list[str]:
        query = f"SELECT code FROM {self.in_group.table} WHERE group_code = ? AND {condition}"
        return [code for (code,) in db.rows(query, group)]


class Hooks(NamedTuple):
    after_game: Callable[[Database, SavedRoom], None] = lambda *_: None
    change_name: Callable[[Database, NameChange], object] = lambda *_: None
    find_damage: Callable[[Database], Iterable[Damaged]] = lambda _: ()
    #: Deletes at most so many things that ended before a time, and returns how many.
    prune: Callable[[Database, int, int], int] = lambda *_: 0
    competition: Competition | None = None


def competitions(hooks: Iterable[Hooks]) -> list[Competition]:
    return [each.competition for each in hooks if each.competition]
