"""Any requests in any order, from anyone, with crashes in between."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ketting import protocol as wire
from ketting_server.rooms import views
from ketting_server.rooms.room import Room
from tests.rooms.driving import ID, Driver, plain
from tests.rooms.model import ChainModel, RaceModel, RoomModel
from tests.support.puzzles import EXERCISES, SUMS
from tests.support.wire import holds

NAMES = ["ann", "bob", "cas", "dan"]
BOARD = ["...", ".X.", "..."]
WORDS = [each for each in EXERCISES.values() if each.game == "words"]

names = st.sampled_from(NAMES)
rarely = st.sampled_from([False] * 5 + [True])


def while_(status):
    return precondition(lambda self: self.model.status == status)


class Rooms(RuleBasedStateMachine):
    def open(self, game, given, seats, auto_start, *match):
        self.driver = Driver(game, {"seats": seats, **given}, auto_start=auto_start)
        self.model = RoomModel("ann", seats, auto_start, *match)

    def check(self, expected, name, *request):
        stored = len(self.driver.stored)
        reply = self.driver.ask(name, *request)
        assert (reply if isinstance(reply, str) else None) == expected
        assert not expected or len(self.driver.stored) == stored

    def fill(self):
        for name in NAMES[: self.model.seats]:
            self.join(name)

    @rule(name=names)
    def join(self, name):
        self.check(self.model.join(name), name, wire.Join)

    @rule(
        name=names,
        request=st.sampled_from([(wire.Leave,), (wire.Start,), (wire.AddBot, "easy")])
        | st.tuples(st.just(wire.Kick), st.sampled_from([*NAMES, "House easy"]))
        | st.sampled_from([(wire.Say, "hi"), (wire.SetChat, True), (wire.SetChat, False)]),
        as_host=st.booleans(),
    )
    def at_the_table(self, name, request, as_host):
        name = (as_host and self.model.host) or name
        kind, *fields = request
        self.check(getattr(self.model, kind.__struct_config__.tag)(name, *fields), name, *request)

    @rule(name=names, really=rarely)
    def resign(self, name, really):
        if really or self.model.status != "playing":
            self.check(self.model.play(name, "resign"), name, wire.Resign)

    @while_("playing")
    @rule()
    def time_runs_out(self):
        self.model.match.time_up()
        self.driver.time_up()

    @rule(dice=st.integers(0, 20))
    def it_ends_early(self, dice):
        if dice == 7:
            self.check("not_playing" if self.model.result else None, "", wire.EndRoom)
            self.model.ended = self.model.ended if self.model.result else "stopped"
        elif dice == 8 and self.model.status == "waiting":
            self.model.ended = "abandoned"
            self.driver.time_up()

    @rule()
    def crash(self):
        before, self.driver.room = self.driver.room, Room.replay(ID, self.driver.log)
        self.driver.room.deal = before.deal
        assert self.driver.room.follow_up() is None
        assert self.driver.room.stage(1) == before.stage(1)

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
        assert plain(views.history(ID, log, after, states=True).events) == driver.events[after:]


class ChainRooms(Rooms):
    @initialize(seats=st.integers(2, 4), auto=st.booleans(), most=st.integers(0, 2), empty=rarely)
    def create(self, seats, auto, most, empty):
        given = {"board": BOARD, "max_timeouts": most}
        self.open("chain", given, seats, auto, ChainModel, BOARD, most)
        if auto and not empty:
            self.fill()

    @while_("playing")
    @rule(picks=st.lists(st.integers(0, 7), min_size=2, max_size=6))
    def play_on(self, picks):
        for pick in picks:
            if self.model.status == "playing":
                game = self.model.match.game
                moves = game.legal_moves() or [(0, 0)]
                self.move(self.model.players[game.next - 1], 0, *moves[pick % len(moves)])

    @rule(name=names, late=rarely, x=st.integers(0, 4), y=st.integers(0, 4))
    def move(self, name, late, x, y):
        turn = (self.model.match.game.turn if self.model.match else 1) - late
        self.check(self.model.play(name, "move", turn, x, y), name, wire.Move, turn, x, y)


class RaceRooms(Rooms):
    @initialize(
        seats=st.integers(1, 4),
        auto=st.booleans(),
        rounds=st.lists(st.sampled_from(WORDS), min_size=2, max_size=4) | st.just([SUMS] * 3),
        empty=rarely,
    )
    def create(self, seats, auto, rounds, empty):
        given = {"puzzles": [each.puzzle for each in rounds]}
        self.open(rounds[0].game, given, seats, auto, RaceModel, rounds)
        if auto and not empty:
            self.fill()

    @rule(tries=st.lists(st.tuples(names, rarely, st.integers(0, 4)), min_size=3, max_size=8))
    def answer(self, tries):
        for name, late, pick in tries:
            match = self.model.match
            round_, exercise = (match.round - late, match.exercise) if match else (1, SUMS)
            answers = [*exercise.wrong, exercise.right, "nonsense"]
            fields = round_, answers[pick % len(answers)]
            self.check(self.model.play(name, "answer", *fields), name, wire.Answer, *fields)


TestChainRooms, TestRaceRooms = ChainRooms.TestCase, RaceRooms.TestCase
TestChainRooms.settings = TestRaceRooms.settings = settings(max_examples=50, stateful_step_count=25)
