import pytest

from ketting_server.live.clock import BankClock, RoomClock


class Timer:
    def __init__(self, loop, when, ring):
        self.loop, self.when, self.ring = loop, when, ring

    def cancel(self):
        self.loop.timers.discard(self)


class Loop:
    """As much of an event loop as a clock needs, with time in the test's hands."""

    def __init__(self):
        self.now, self.timers, self.armed, self.expiries = 0.0, set(), 0, []

    def time(self):
        return self.now

    def clock(self, kind):
        clock = kind(self)
        clock.on_expiry = lambda: self.expiries.append(self.now)
        return clock

    def call_at(self, when, ring):
        self.armed += 1
        self.timers.add(timer := Timer(self, when, ring))
        return timer

    def run_until(self, end):
        while due := [timer for timer in self.timers if timer.when <= end]:
            (timer,) = due
            self.now = max(self.now, timer.when)
            timer.cancel()
            timer.ring()
        self.now = end


@pytest.fixture
def loop():
    return Loop()


@pytest.fixture
def clock(loop):
    clock = loop.clock(RoomClock)
    yield clock
    clock.stop()


def start(clock, *stage):
    clock.set(stage)
    clock.run(stage)


def test_time_counts_only_once_the_turn_has_been_shown(loop, clock):
    clock.set((1, 10_000))
    loop.run_until(60)
    assert (clock.left_ms, clock.expired) == (10_000, False)
    clock.run((1, 10_000))
    loop.run_until(64)
    assert (clock.left_ms, clock.expired) == (6_000, False)
    loop.run_until(100)
    assert (clock.left_ms, clock.expired, loop.expiries) == (0, True, [70])


@pytest.mark.parametrize("kind", [RoomClock, BankClock])
@pytest.mark.parametrize(("spent", "left"), [(1000, 2600), (3590, 60)])
def test_a_long_stage_gets_no_more_than_a_moment_back(loop, kind, spent, left):
    clock = loop.clock(kind)
    clock.is_long = True
    start(clock, 1, 3_600_000)
    loop.run_until(spent)
    clock.resume_at(spent + 3.5)
    assert clock.left_ms == 1000 * left
    loop.run_until(10_000)
    assert loop.expiries == [spent + left]
    assert loop.armed == 2


def test_other_events_in_a_turn_give_no_time_back(loop, clock):
    start(clock, 1, 10_000)
    loop.run_until(4)
    start(clock, 1, 10_000)
    assert clock.left_ms == 6_000


def test_showing_an_earlier_turn_does_not_start_a_later_one(loop, clock):
    clock.set((1, 10_000))
    clock.set((2, 10_000))
    clock.run((1, 10_000))
    loop.run_until(60)
    assert (clock.left_ms, loop.expiries) == (10_000, [])


def test_each_turn_gets_its_own_time_without_a_timer_of_its_own(loop, clock):
    for turn in range(8):
        loop.run_until(turn)
        start(clock, turn, 10_000)
    loop.run_until(60)
    assert (loop.expiries, loop.armed) == ([17], 2)


def test_a_shorter_stage_does_not_wait_for_the_longer_ones_timer(loop, clock):
    start(clock, "show up", 15_000)
    start(clock, 1, 2_000)
    loop.run_until(60)
    assert loop.expiries == [2]


def test_a_move_that_is_still_being_stored_is_in_time(loop, clock):
    start(clock, 1, 10_000)
    clock.set((2, 10_000))
    loop.run_until(12)
    clock.run((2, 10_000))
    loop.run_until(60)
    assert loop.expiries == [22]


def test_a_move_between_the_bell_and_the_timeout_calls_it_off(loop, clock):
    start(clock, 1, 10_000)
    loop.run_until(10)
    assert clock.expired
    clock.set((2, 10_000))
    assert not clock.expired


@pytest.mark.parametrize("outage_ends", [4, 30])
def test_an_outage_gives_the_full_time_again(loop, clock, outage_ends):
    start(clock, 1, 10_000)
    loop.run_until(outage_ends)
    clock.restart()
    assert (clock.left_ms, clock.expired) == (10_000, False)
    loop.run_until(60)
    assert loop.expiries[-1] == outage_ends + 10


def test_an_outage_does_not_start_a_turn_that_was_never_shown(loop, clock):
    clock.set((1, 10_000))
    clock.restart()
    assert not loop.timers


@pytest.mark.parametrize(("wakes_at", "expires_at"), [(10.5, 10.5), (25, 35)])
def test_a_server_that_stood_still_charges_nobody(loop, clock, wakes_at, expires_at):
    start(clock, 1, 10_000)
    loop.now = wakes_at
    loop.run_until(60)
    assert loop.expiries == [expires_at]


def test_a_stopped_clock_leaves_no_timer(loop, clock):
    start(clock, 1, 10_000)
    clock.stop()
    assert (clock.left_ms, clock.expired, loop.timers) == (0, False, set())


@pytest.fixture
def banked(loop):
    clock = loop.clock(BankClock)
    start(clock, 1, 10_000)
    yield clock
    clock.stop()


def test_a_bank_runs_like_any_clock(loop, banked):
    loop.run_until(4.2)
    assert (banked.spent_ms, banked.left_ms) == (4_200, 5_800)
    loop.run_until(60)
    assert loop.expiries == [10]


def test_after_an_outage_no_turn_costs_bank_before_the_players_can_be_back(loop, banked):
    loop.run_until(6)
    banked.resume_at(9)
    loop.run_until(7)
    assert (banked.spent_ms, banked.left_ms) == (0, 10_000)
    start(banked, 2, 5_000)
    loop.run_until(10)
    assert banked.spent_ms == 1_000
    loop.run_until(60)
    assert loop.expiries == [14]


@pytest.mark.parametrize("move_comes_first", [True, False])
def test_a_standstill_in_the_middle_of_a_turn_costs_no_bank(loop, banked, move_comes_first):
    loop.run_until(2.25)
    loop.now = 7
    if not move_comes_first:
        loop.run_until(7)
    assert banked.spent_ms == 2_000
    loop.run_until(60)
    assert loop.expiries == [15]
