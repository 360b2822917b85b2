import pytest

from ketting import protocol as wire
from ketting import replay
from ketting.protocol.codec import convert_message
from ketting_server import access
from ketting_server.rooms import views
from ketting_server.rooms.digest import Digest
from ketting_server.rooms.results import results_page
from ketting_server.rooms.room import Room
from ketting_server.rooms.thing import room_as_thing
from tests.server.rooms.driving import ID, Driver
from tests.support.puzzles import LETTERS, SORT, VALUES

CLASS = {"late_join": True, "break_ms": 9000, "scoring": "solved"}


def lesson(settings=CLASS, **opened):
    puzzles = [each.puzzle for each in (VALUES, SORT, LETTERS)]
    given = {"seats": 3, "puzzles": puzzles, **settings}
    room = Driver("words", given, "teacher", auto_start=False, **opened).seat("ann", "bob")
    room.ask("teacher", wire.Start)
    return room


def types(room, last):
    return [event["type"] for event in room.events[-last:]]


def page_of(log, name, skipped):
    room, digest = Room(ID, log[0]), Digest()
    for record in log[1:]:
        digest.take(room, room.apply(record))
    thing = room_as_thing(room.opened, room)
    access.check(access.Asker(name), thing, wire.GetResults(ID))
    return results_page(ID, digest.results_for(name, thing, room), skipped)


def rows(room, name):
    page = page_of(room.log, name, 0)
    return [
        (row.name, row.round, row.answer, row.miss, row.attempts, row.points) for row in page.rows
    ]


def test_a_latecomer_takes_the_next_seat_and_is_waited_for():
    room = lesson()
    room.ask("ann", wire.Answer, 1, VALUES.right)
    late = room.ask("cas", wire.Join)
    assert (late["seat"], late["attempts_left"], late["state"]["scores"]) == (3, 3, [0, 0, 0])
    assert room.last("joined")["state"]["misses"] == [None] * 3
    assert room.ask("dan", wire.Join) == "room_full"
    room.ask("bob", wire.Answer, 1, VALUES.right)
    assert types(room, 1) == ["progress"]
    room.ask("cas", wire.Answer, 1, VALUES.right)
    assert room.last("scored")["points"] == [1, 1, 1]


def test_without_late_join_or_after_the_end_nobody_comes_in():
    assert lesson({}).ask("cas", wire.Join) == "room_started"
    room = lesson()
    room.ask("teacher", wire.Stop)
    assert room.ask("cas", wire.Join) == "room_started"


def test_the_host_can_remove_a_latecomer():
    room = lesson().seat("troll")
    assert room.ask("teacher", wire.Kick, "Troll") == room.ask("teacher", wire.Kick, "troll")
    assert types(room, 2) == ["joined", "resigned"]
    assert room.ask("troll", wire.Answer, 1, VALUES.right) == "not_playing"


def test_progress_tells_who_is_done_but_not_how():
    room = lesson()
    room.ask("ann", wire.Answer, 1, VALUES.wrong[0])
    assert "done" not in room.last("progress")
    room.ask("ann", wire.Answer, 1, VALUES.right)
    assert (room.last("progress")["done"], room.last("progress")["miss"]) == (True, None)


def test_a_break_has_a_clock_of_its_own_and_takes_no_answers():
    room = lesson()
    running = room.room.stage(0)
    room.time_up()
    assert room.last("scored")["state"]["break_ms"] == room.room.stage(0)[1] == 9000
    assert room.room.stage(0)[0] != running[0]
    assert room.ask("ann", wire.Answer, 1, VALUES.right) == "stale_round"
    assert room.ask("ann", wire.Answer, 2, SORT.right) == "stale_round"
    assert Room.replay(ID, room.log).stage(0) == room.room.stage(0)
    room.time_up()
    assert "break_ms" not in room.last("round")["state"]
    for _ in range(3):
        room.time_up()
    assert types(room, 2) == ["scored", "ended"]


def test_ending_a_round_or_a_break_twice_changes_nothing():
    room = lesson()
    assert room.ask("ann", wire.EndRound, 1) == "not_host"
    assert room.ask("teacher", wire.EndRound, 2) == "stale_round"
    assert room.ask("teacher", wire.NextRound, 1) == "not_allowed"
    for number in (1, 2, 3):
        for request in (
            wire.EndRound,
            wire.EndRound,
            wire.NextRound,
            wire.NextRound,
            wire.EndRound,
        ):
            assert room.ask("teacher", request, number)["type"] == "ok"
    assert types(room, 7) == ["started", *["scored", "round"] * 2, "scored", "ended"]


@pytest.mark.parametrize("in_a_break", [False, True])
def test_a_stopped_race_is_scored_as_it_stands(in_a_break):
    room = lesson()
    room.ask("bob", wire.Answer, 1, VALUES.right)
    if in_a_break:
        room.time_up()
    assert room.ask("bob", wire.Stop) == "not_host"
    room.ask("teacher", wire.Stop)
    assert types(room, 3) == ["progress", "scored", "ended"]
    assert room.snapshot()["result"] == {"reason": "stopped", "places": [2, 1]}
    assert "break_ms" not in room.snapshot()["state"]


def test_a_host_stops_any_game_but_one_that_counts():
    chain = Driver("chain", {}).seat("ann", "bob")
    assert chain.ask("ann", wire.EndRound, 1) == "bad_message"
    chain.ask("ann", wire.Stop)
    assert chain.snapshot()["result"] == {"reason": "stopped", "places": []}
    rated = lesson({}, rated=True)
    assert (
        rated.ask("teacher", wire.Stop) == rated.ask("teacher", wire.EndRound, 1) == "not_allowed"
    )


def test_results_are_of_scored_rounds_and_a_pupil_gets_only_their_own():
    room = lesson()
    for given in (VALUES.wrong[1], VALUES.wrong[0]):
        room.ask("ann", wire.Answer, 1, given)
    assert rows(room, "teacher") == []
    room.time_up()
    room.seat("cas").time_up()
    room.ask("cas", wire.Answer, 2, SORT.right)
    room.time_up()
    assert rows(room, "teacher") == [
        ("ann", 1, VALUES.wrong[1], 1, 2, 0),
        ("bob", 1, None, None, 0, 0),
        ("ann", 2, None, None, 0, 0),
        ("bob", 2, None, None, 0, 0),
        ("cas", 2, SORT.right, 0, 1, 1),
    ]
    assert rows(room, "cas") == rows(room, "teacher")[-1:]
    with pytest.raises(wire.Refused, match="for the host and the players"):
        rows(room, "dan")


def test_results_come_in_pages(monkeypatch):
    monkeypatch.setattr("ketting_server.rooms.results._PAGE_BYTES", 1)
    room = lesson()
    room.time_up()
    first = page_of(room.log, "teacher", 0)
    second = page_of(room.log, "teacher", int(first.next))
    assert ([row.name for row in first.rows + second.rows], second.next) == (["ann", "bob"], None)


@pytest.mark.parametrize("scoring", ["race", "solved"])
def test_a_lesson_has_a_replay(scoring):
    room = lesson(CLASS | {"scoring": scoring})
    room.ask("ann", wire.Answer, 1, VALUES.right)
    room.time_up()
    room.seat("cas").time_up()
    room.ask("cas", wire.Answer, 2, SORT.right)
    room.ask("teacher", wire.Stop)
    folded, page = Room(ID, room.log[0]), views.HistoryPage(0, states=True, is_sealed=True)
    for record in room.log[1:]:
        page.take(folded, folded.apply(record))
    saved = replay.write(replay.from_room(convert_message(room.snapshot()), page.events))
    assert replay.read(saved).scores == room.snapshot()["state"]["scores"]


def test_settings_at_their_defaults_are_not_stored():
    usual = lesson({"late_join": False, "break_ms": 0, "scoring": "race"})
    assert not CLASS.keys() & usual.log[0].settings.keys()
