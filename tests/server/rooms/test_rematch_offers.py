"""How long a rematch waits for somebody who asked for it and went away."""

from ketting import protocol as wire
from ketting_server.rooms.room import OFFER_MS
from tests.server.rooms.driving import Driver

LONG_MS = 10 * OFFER_MS
LINEUP = ("bob", "cas", "House easy", "ann")


def rematch(*seated, **settings):
    driver = Driver("chain", {"seats": 4, **settings}, lineup=LINEUP)
    return driver.opened_with("House easy", *seated)


def connect(driver, *names):
    driver.room.online, driver.room.attended = list(names), bool(names)
    return driver.room.stage(LONG_MS)


def test_a_seat_outlasts_a_reload_but_not_an_absence():
    driver = rematch("ann", "bob")
    assert connect(driver, "bob")[1] == OFFER_MS
    assert connect(driver, "ann", "bob") is None
    connect(driver, "bob")
    driver.time_up()
    assert (driver.last("left")["name"], driver.room.host) == ("ann", "bob")
    assert driver.ask("cas", wire.Join)["status"] == "waiting"
    connect(driver)
    driver.time_up()
    assert driver.room.result.reason == "abandoned"


def test_the_rematch_of_a_game_of_days_waits_for_those_who_are_away():
    driver = rematch("ann", "bob", move_ms=3 * 86_400_000)
    assert connect(driver) == ("abandon", LONG_MS)
    assert driver.ask("cas", wire.Join)["status"] == "playing"
