"""What a whole class asks of a race's log: its results, and a hall's brief history."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter

from ketting import protocol as wire
from ketting_server.access import Thing, may_see_all_work
from ketting_server.rooms.room import Room
from ketting_server.rooms.views import add_state

_seq = attrgetter("seq")


class Digest:
    """Is shown a log as it grows, so that each record is read once however many ask."""

    def __init__(self) -> None:
        self._rows: list[wire.RoundResult] = []
        self._rows_by_name: dict[str, list[wire.RoundResult]] = defaultdict(list)
        self._milestones: list[wire.Event] = []
        self._done: list[wire.Event] = []  # in the last round

    def take(self, room: Room, event: wire.Event) -> None:
        """Call it after each event: a race keeps only one round's answers."""
        if isinstance(event, wire.Scored) and room.race:
            for row in room.race.results():
                self._rows.append(row)
                self._rows_by_name[row.name].append(row)
        if room.is_hall:
            self._note(room, event)

    def results_for(self, name: str, thing: Thing, room: Room) -> list[wire.RoundResult]:
        """The rows that this player may see, by round and then by seat."""
        rows = self._rows if may_see_all_work(name, thing) else self._rows_by_name.get(name, ())
        removed = set(room.struck_off)
        return [row for row in rows if row.name not in removed]

    def brief_history(self, after: int) -> Iterator[wire.Event]:
        both = self._milestones, self._done
        return merge(*(each[bisect_right(each, after, key=_seq) :] for each in both), key=_seq)

    def _note(self, room: Room, event: wire.Event) -> None:
        if isinstance(event, wire.Progress):
            if event.done:
                self._done.append(event)
        elif not isinstance(event, wire.Joined | wire.Left):
            add_state(event, room, room.match.stage[1] if room.match else 0)
            self._milestones.append(event)
            if isinstance(event, wire.Round):
                self._done = []
