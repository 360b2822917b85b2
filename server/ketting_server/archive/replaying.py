"""Making rooms from their logs, a piece at a time: a long log then holds up nobody."""

from collections.abc import Callable, Sequence

from ketting import protocol as wire
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.store import events, ids, rooms
from ketting_server.store.damage import Damaged, reading
from ketting_server.store.database import Database

_PIECE = 256  # records

#: Is shown each event with the room after it, and returns whether that is enough.
Observer = Callable[[Room, wire.Event], bool | None]


class Replay:
    """A room that is on its way through its log."""

    room: Room

    def __init__(self, stored: rooms.Stored) -> None:
        self.stored = stored
        self.next_seq = 0
        self.damage: Damaged | None = None

    @property
    def is_done(self) -> bool:
        return self.next_seq > self.stored.last_seq

    def read_on(self, db: Database, observe: Observer | None = None) -> bool:
        """Go through one more piece. Returns whether the observer has had enough."""
        [piece] = events.pieces(db, [self.stored.number], self.next_seq, _PIECE).values()
        return self.apply(piece, observe)

    def apply(self, piece: str, observe: Observer | None = None) -> bool:
        id_, count = self.stored.id, min(_PIECE, self.stored.last_seq + 1 - self.next_seq)
        with reading(f"room {ids.label_of(id_)}"):
            for record in events.decode(piece, self.next_seq, count):
                self.next_seq += 1
                if self.next_seq == 1:
                    if not isinstance(record, Opened):
                        raise ValueError("its first record opens no room")
                    self.room = Room(id_, record)
                    continue
                event = self.room.apply(record)
                if observe and observe(self.room, event):
                    return True
            if self.is_done and self.stored.is_over != bool(self.room.result):
                raise ValueError("its row and its records disagree on whether it has ended")
        return False


def replay_all(db: Database, wanted: Sequence[str], check_settings: bool = False) -> list[Replay]:
    """Replay rooms to their end or their `damage`. Bad settings would only show at a start."""
    replays = [Replay(stored) for stored in rooms.load(db, wanted)]
    while going := [each for each in replays if not (each.is_done or each.damage)]:
        numbers = [each.stored.number for each in going]
        pieces = events.pieces(db, numbers, going[0].next_seq, _PIECE)
        for each in going:
            try:
                each.apply(pieces[each.stored.number])
                if check_settings and each.is_done and each.room.status == "waiting":
                    with reading(f"room {ids.label_of(each.stored.id)}"):
                        each.room.settings.checked()
            except Damaged as damage:
                each.damage = damage
    return replays
