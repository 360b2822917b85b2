"""Nim, added by the recipe in docs/architecture.md: take 1 to 3 stones, and the last one wins.

Run as a program, this is a server that hosts it. It ignores the name of the command after it.
"""

import sys
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import asdict

from ketting import protocol as wire
from ketting.games import GAMES, GameType
from ketting.protocol import Code, Refused
from ketting_server import cli
from ketting_server.rooms import records
from ketting_server.rooms.games import SETTINGS


class NimState(Struct):
    turn: int
    next: int
    stones: int
    time_ms: int


class NimSettings(Struct, frozen=True, forbid_unknown_fields=True):
    needs_deal: ClassVar[bool] = False
    can_be_rated: ClassVar[bool] = True

    seats: int = 2
    stones: int = 5
    move_ms: int = 60_000

    @classmethod
    def for_matchmaking(cls, only_bots):
        return {"stones": 3}

    def checked(self):
        return self

    def shown(self):
        return asdict(self)

    def start(self, players, deal):
        return Nim(self)


class Nim:
    def __init__(self, settings):
        self.settings, self.stones, self.turn, self.loser = settings, settings.stones, 1, 0

    @property
    def stage(self):
        return self.turn, self.settings.move_ms

    @property
    def mover(self):
        return 0 if self.loser else 2 - self.turn % 2

    def decide(self, seat, request):
        if isinstance(request, wire.Resign):
            return records.Resigned(seat), wire.Ok(request.room)
        if seat != self.mover:
            raise Refused(Code.NOT_YOUR_TURN, f"it is seat {self.mover}'s turn")
        if not 1 <= request.x <= min(self.stones, 3):
            raise Refused(Code.BAD_MESSAGE, "take 1 to 3 stones")
        return records.Moved(request.x, 0), wire.Ok(request.room)

    def time_up(self):
        return records.Resigned(self.mover)

    def follow_up(self):
        return records.Ended("last_stone", (3 - self.loser, self.loser)) if self.loser else None

    def apply(self, record, room, seq):
        if isinstance(record, records.Resigned):
            self.loser = record.seat
            return wire.Resigned(room, seq, record.seat, (record.seat,))
        event = wire.Moved(room, seq, self.turn, self.mover, record.x, 0, "took", ())
        self.stones, self.turn = self.stones - record.x, self.turn + 1
        self.loser = 0 if self.stones else self.mover
        return event

    def state(self, time_ms):
        return NimState(self.turn, self.mover, self.stones, time_ms)

    state_for_msgpack = state

    def final_state(self):
        return NimState(self.turn, 0, self.stones, 0)

    def secrets(self, seat):
        return None, None


NIM = GameType("nim", "Nim", NimState, fewest_seats=2, most_seats=2)

if __name__ == "__main__":
    GAMES[NIM.name], SETTINGS[NIM.name] = NIM, NimSettings
    del sys.argv[1]
    cli.main()
