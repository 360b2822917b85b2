"""Any requests in any order, from anyone, with crashes in between."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ketting import protocol as wire
from ketting_server.rooms import views
from ketting_server.rooms.room import Room
from tests.server.rooms.driving import ID, Driver, plain
from tests.server.rooms.model import ChainModel, RaceModel, RoomModel
from tests.support.puzzles import EXERCISES, SUMS
from tests.support.wire import holds

NAMES = ["ann", "bob", "cas", "dan"]
BOARD = ["...", ".X.", "..."]
WORDS = [each for each in EXERCISES.values() if each.game == "words"]

AT_THE_TABLE = [
    *[(wire.Join,), (wire.Leave,)] * 3,
    *((wire.Kick, name) for name in (*NAMES, "House easy")),
    *[(wire.Start,), (wire.AddBot, "easy")],
    *[(wire.Say, "hi"), (wire.SetChat, True), (wire.SetChat, False)],
]

# A step is a burst of requests: one at a time, hardly any game would get to its end.
dice = st.integers(0, 2**32).map(Random)


def while_(status):
    return precondition(lambda self: self.model.status == status)


class Rooms(RuleBasedStateMachine):
    @initialize(rng=dice)
    def open(self, rng):
        seats, auto_start = rng.randint(self.kind.fewest, 4), rng.random() < 0.7
        game, given, for_model = self.choose_settings(rng)
        self.driver = Driver(game, {"seats": seats, **given}, auto_start=auto_start)
        self.model = RoomModel("ann", seats, auto_start, self.kind, *for_model)

    def check(self, expected, name, *request):
        stored = len(self.driver.stored)
        reply = self.driver.ask(name, *request)
        assert (reply if isinstance(reply, str) else None) == expected
        assert not expected or len(self.driver.stored) == stored

    def time_runs_out(self):
        self.model.match.time_up()
        self.driver.time_up()

    @while_("over")
    @rule(rng=dice)
    def open_another(self, rng):
        self.open(rng)

    @rule(rng=dice)
    def come_and_go(self, rng):
        for kind, *fields in rng.choices(AT_THE_TABLE, k=10):
            name = rng.choice([*NAMES, self.model.host or "ann"])
            expected = getattr(self.model, kind.__struct_config__.tag)(name, *fields)
            self.check(expected, name, kind, *fields)

    @while_("waiting")
    @rule()
    def everyone_joins(self):
        for name in NAMES:
            self.check(self.model.join(name), name, wire.Join)
        host = self.model.host or "ann"
        self.check(self.model.start(host), host, wire.Start)

    @rule(rng=dice)
    def play(self, rng):
        for _ in range(rng.randint(1, 30)):
            name, chance = rng.choice([*NAMES, *self.model.players * 3]), rng.random()
            if chance < 0.02:
                self.check(self.model.play(name, "resign"), name, wire.Resign)
            elif chance < self.timeouts and self.model.status == "playing":
                self.time_runs_out()
            else:
                self.take_a_turn(name, rng)

    @rule(rng=dice)
    def crash_or_end_early(self, rng):
        model, driver, chance = self.model, self.driver, rng.random()
        if chance < 0.1:
            self.check("not_playing" if model.result else None, "", wire.EndRoom)
            model.ended = model.ended if model.result else "stopped"
        elif chance < 0.2 and model.status == "waiting":
            model.ended = "abandoned"
            driver.time_up()
        before, driver.room = driver.room, Room.replay(ID, driver.log)
        driver.room.deal = before.deal
        assert (driver.room.follow_up(), driver.room.stage(1)) == (None, before.stage(1))

    @invariant()
    def snapshots_show_what_the_model_has(self):
        model, match = self.model, self.model.match
        for name in NAMES:
            seen, seat = self.driver.snapshot(name), model.seat(name)
            assert [player["name"] for player in seen["players"]] == model.players
            assert holds(seen, {"seat": seat, "status": model.status, "chat": model.chat})
            assert (seen["result"], seen["host"]) == (model.result, model.host or seen["host"])
            assert holds(seen["state"], match and match.state())
            secrets = match.secrets(seat) if match and seat else (None, None)
            assert (seen["attempts_left"], seen["best"]) == secrets

    @invariant()
    def the_stored_records_give_the_same_room_and_the_same_events(self):
        driver, log = self.driver, self.driver.log
        folded = Room.replay(ID, log)
        for name in NAMES:
            assert plain(views.snapshot(folded, name, 0)) == driver.snapshot(name)
        assert [event["seq"] for event in driver.events] == list(range(1, len(log)))
        after = len(log) // 3
        room, page = Room(ID, log[0]), views.HistoryPage(after, states=True, is_sealed=True)
        for record in log[1:]:
            page.take(room, room.apply(record))
        assert plain(page.events) == driver.events[after:]


class ChainRooms(Rooms):
    kind, timeouts = ChainModel, 0.25

    def choose_settings(self, rng):
        most = rng.choice([0, 1, 2, 2, 3])
        return "chain", {"board": BOARD, "max_timeouts": most}, (BOARD, most)

    def take_a_turn(self, name, rng):
        turn, cell = 1, (rng.randint(0, 4), rng.randint(0, 4))
        if self.model.status == "playing":
            game = self.model.match.game
            turn = game.turn - (rng.random() < 0.1)
            if rng.random() < 0.8:
                name, cell = self.model.players[game.next - 1], rng.choice(game.legal_moves())
        self.check(self.model.play(name, "move", turn, *cell), name, wire.Move, turn, *cell)


class RaceRooms(Rooms):
    kind, timeouts = RaceModel, 0.07

    def choose_settings(self, rng):
        rounds = rng.choices(rng.choice([[SUMS], WORDS, WORDS, WORDS]), k=rng.randint(1, 4))
        return rounds[0].game, {"puzzles": [each.puzzle for each in rounds]}, (rounds,)

    def take_a_turn(self, name, rng):
        match = self.model.match
        round_, exercise = (match.round, match.exercise) if match else (1, SUMS)
        answers = [*exercise.wrong * 2, exercise.right, "nonsense"]
        fields = round_ - (rng.random() < 0.1), rng.choice(answers)
        self.check(self.model.play(name, "answer", *fields), name, wire.Answer, *fields)


TestChainRooms, TestRaceRooms = ChainRooms.TestCase, RaceRooms.TestCase
TestChainRooms.settings = TestRaceRooms.settings = settings(max_examples=40, stateful_step_count=30)
