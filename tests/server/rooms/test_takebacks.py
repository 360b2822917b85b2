"""Taking turns back: what returns, what never does, and the line that is left."""

from random import Random

import pytest

from ketting import protocol as wire
from ketting import replay
from ketting.protocol import Refused
from ketting.protocol.codec import convert_message
from ketting_server.coaching import rules
from ketting_server.rooms import records
from ketting_server.rooms.decisions import decide
from ketting_server.rooms.line import Line
from ketting_server.rooms.room import Room
from tests.server.rooms.driving import ID, Driver

ANN = wire.Player("ann", False)
HOUSE = ["House easy", "House easy 2", "House easy 3"]


class Practice(Driver):
    """Ann in seat 1, against the house."""

    def __init__(self, seats=2, **settings):
        super().__init__("chain", {"seats": seats, "width": 3, "height": 3, **settings})
        self.opened_with("ann", *HOUSE[: seats - 1])

    @property
    def game(self):
        return self.room.match.game

    @property
    def line(self):
        opened, *rest = self.log
        room, line = Room(ID, opened), Line()
        for record in rest:
            line.take(room, room.apply(record))
        return line

    def play(self, *moves):
        for move in moves:
            self.happen([records.Moved(*move)])

    def plan(self, turn=None):
        return rules.takeback(self.room, self.line.moments, "ann", turn)

    def carry_out(self, step):
        record, _ = decide(self.room, ANN, step)
        self.happen([record] if record else [])

    def take_back(self, turn=None):
        try:
            self.carry_out(self.plan(turn))
        except Refused as refusal:
            return refusal.code
        return self.position

    @property
    def position(self):
        return self.snapshot()["state"] | {"turn": None}


def test_no_turn_number_comes_round_again():
    room = Practice()
    room.play((1, 1), (3, 3), (2, 2))
    room.take_back()
    assert room.last("taken_back")["turn"] == 3
    assert room.ask("ann", wire.Move, 3, 2, 2) == "stale_turn"
    assert room.ask("ann", wire.Move, 5, 1, 2)["type"] == "ok"
    assert room.ask("House easy", wire.Move, 4, 3, 2) == "stale_turn"


def test_a_takeback_that_is_sent_again_or_late_takes_no_second_turn():
    room = Practice()
    room.play((1, 1), (3, 3), (2, 2), (3, 2), (1, 2), (3, 1))
    assert room.take_back(turn=4) == room.take_back(turn=8) == "stale_turn"
    from_another_tab = room.plan()
    once = room.take_back(turn=7)
    room.carry_out(from_another_tab)
    assert room.take_back(turn=7) == once
    room.happen([records.Resigned(1)])
    assert room.take_back(turn=7)["owners"] == once["owners"]
    assert room.take_back() == "not_playing"


def test_the_end_that_comes_while_the_log_is_read_stands():
    room = Practice()
    room.play((1, 1))
    step = room.plan()
    room.happen([records.Resigned(2)])
    with pytest.raises(Refused, match="over"):
        room.carry_out(step)


def test_banks_and_timeouts_are_as_they_were():
    room = Practice(move_ms=1000, bank_ms=5000, max_timeouts=3)
    room.play((1, 1, 3000), (3, 3, 2000))
    banked = room.position
    room.time_up()
    room.play((3, 2, 4000))
    warned = room.position
    room.time_up()
    assert (banked["banks"], warned["timeouts"]) == ([3000, 4000], [1, 0])
    assert room.take_back() == warned
    room.time_up()
    assert room.position["timeouts"] == [2, 0]
    room.take_back()
    assert room.take_back() == banked


def test_a_log_has_room_for_only_so_many(monkeypatch):
    monkeypatch.setattr(rules, "MAX_EVENTS", 6)
    room = Practice()
    room.play((1, 1))
    assert room.take_back()["opening"]
    room.play((1, 1))
    assert room.take_back() == "not_allowed"


@pytest.mark.parametrize("seed", range(12))
def test_a_game_with_takebacks_ends_as_its_line_alone_would(seed):
    rng, seats = Random(seed), 2 + seed % 3
    room, before_own = Practice(seats, move_ms=1000, bank_ms=9000), []
    while not room.room.result:
        game, luck = room.game, rng.random()
        if luck < 0.15:
            assert room.take_back() == (before_own.pop() if before_own else "not_allowed")
        elif luck < 0.2 and len(game.alive) > 2:
            room.happen([records.Resigned(rng.choice(game.alive))])
        else:
            before_own += [room.position] * (game.next == 1)
            move = (*rng.choice(game.legal_moves() or [(0, 0)]), rng.randrange(1500))
            room.time_up() if luck > 0.93 and not game.opening else room.play(move)
    events = [convert_message(event, lambda _: "chain") for event in room.events]
    saved = replay.read(replay.write(replay.from_room(convert_message(room.snapshot()), events)))
    assert list(saved.turns()) == room.line.played
    assert Room.replay(ID, room.log).match.state(0) == room.room.match.state(0)


def test_a_room_that_an_earlier_takeback_opened_still_opens():
    position = {"owners": ["120", "000"], "points": ["110", "000"], "next": 1}
    room = Driver("chain", {"position": position}, origin=("earlier", 3))
    room.opened_with("ann", HOUSE[0])
    assert Room.replay(ID, room.log).match.game.owners == position["owners"]
