"""Banks, faults and causes, as a room's records give them."""

import pytest

from ketting import protocol as wire
from ketting_server.rooms.conduct import Conduct
from ketting_server.rooms.records import Moved, Resigned, TimedOut
from ketting_server.rooms.room import Room
from tests.server.rooms.driving import ID, Driver


def running(**settings):
    return Driver("chain", {"move_ms": 1_000, **settings}).seat("ann", "bob")


def clock_after(driver, record):
    driver.happen([record])
    state = driver.events[-1]["state"]
    return state["banks"], state["time_ms"]


def test_a_bank_pays_for_a_long_turn_and_a_timeout_empties_it():
    driver = running(bank_ms=5_000, increment_ms=200)
    assert driver.last("started")["state"]["time_ms"] == 6_000
    assert clock_after(driver, Moved(1, 1, 400)) == ([5_200, 5_000], 6_000)
    assert clock_after(driver, Moved(9, 9, 3_000)) == ([5_200, 3_200], 6_200)
    assert clock_after(driver, *driver.room.time_up()) == ([0, 3_200], 4_200)
    assert driver.last("moved")["took_ms"] == 6_200
    assert clock_after(driver, Moved(0, 0, 10, "crash")) == ([0, 3_400], 1_000)
    assert Room.replay(ID, driver.log).match.clock == driver.room.match.clock


def test_an_increment_alone_makes_banks():
    driver = running(increment_ms=200)
    assert driver.snapshot()["settings"].items() >= {"bank_ms": 0, "increment_ms": 200}.items()
    assert clock_after(driver, Moved(1, 1, 400)) == ([200, 0], 1_000)


def test_what_is_not_there_stays_off_the_wire_and_out_of_the_stored_settings():
    driver = running(bank_ms=0, increment_ms=0)
    driver.happen([Moved(1, 1), Moved(9, 9), Resigned(1)])
    said = str([driver.stored, driver.events, driver.snapshot()])
    assert not [word for word in ("bank", "increment", "took", "fault", "cause") if word in said]
    assert driver.snapshot()["state"]["time_ms"] == 0


@pytest.mark.parametrize("misses", [("crash",) * 3, ("timeout",) * 3, ("crash", None, "timeout")])
def test_three_faults_or_timeouts_in_a_row_resign_a_seat(misses):
    driver = running()
    driver.happen([Moved(1, 1)])
    for count, fault in enumerate(misses, 1):
        driver.happen([Moved(9, 9 - count)])
        assert not driver.room.result
        if fault:
            driver.ask("ann", wire.Move, 1 + 2 * count, 0, 0, fault)
        else:
            driver.time_up()
        moved = driver.last("moved")
        assert (moved.get("fault"), moved["outcome"]) == (fault, "pass" if fault else "timeout")
        assert moved["state"]["timeouts"] == [count, 0]
    assert driver.last("resigned").items() >= {"seat": 1, "cause": "timeouts"}.items()
    assert driver.room.result.places == (2, 1)


def test_a_pass_on_purpose_ends_the_run_and_a_fault_needs_a_pass():
    driver = running()
    driver.happen([Moved(1, 1), Moved(9, 9), TimedOut(), Moved(9, 8), Moved(0, 0)])
    assert "timeouts" not in driver.last("moved")["state"]
    assert driver.ask("bob", wire.Move, 6, 5, 5, "crash") == "bad_message"


def test_each_seats_conduct_adds_up():
    driver = running(max_timeouts=0)
    ann = [Moved(1, 1, 10), Moved(0, 0, 30, "crash"), Moved(9, 9, 20), TimedOut(1_000)]
    bob = [Moved(9, 9), Moved(9, 8, 5), Moved(0, 0, 900, "timeout"), Moved(8, 8, 7)]
    driver.happen([record for both in zip(ann, bob, strict=True) for record in both])
    assert driver.room.conduct == [
        Conduct(
            crashes=1, timeouts=1, illegal=1, turns=4, total_ms=1060, longest_ms=1000, in_a_row=1
        ),
        Conduct(timeouts=1, turns=3, total_ms=912, longest_ms=900),
    ]


def test_in_a_race_whoever_gives_up_earlier_has_the_worse_place():
    driver = Driver("sums", {"seats": 3}).seat("ann", "bob", "cas")
    for name in ("bob", "cas", "ann"):
        driver.ask(name, wire.Resign)
    assert driver.room.result.places == (1, 3, 2)
