"""A tournament's room, until its game starts."""

from ketting import protocol as wire
from tests.server.rooms.driving import Driver


def table(*lineup, absentees=()):
    settings = {"seats": len(lineup)}
    options = {"tournament": "cup", "show_up_ms": 15_000, "absentees": absentees}
    return Driver("chain", settings, lineup=lineup, **options).opened_with(*lineup)


def arrive(room, *names):
    room.room.online += names
    room.happen()


def waits_ms(room):
    return room.room.stage(abandon_ms=1)[1]


def test_it_starts_when_the_last_player_arrives():
    room = table("bob", "ann")
    arrive(room, "ann")
    assert room.ask("ann", wire.Start) == "not_allowed"
    arrive(room, "bob")
    assert room.snapshot("ann")["status"] == "playing"


def test_the_organiser_cannot_remove_a_rival():
    assert table("ann", "bob").ask("ann", wire.Kick, "bob") == "not_allowed"


def test_those_who_came_play_without_the_others():
    room = table("cas", "ann", "bob")
    arrive(room, "bob", "cas")
    room.time_up()
    assert [player["name"] for player in room.last("started")["players"]] == ["cas", "bob"]
    assert room.ask("ann", wire.Join) == "room_started"


def test_too_few_for_a_game_is_a_forfeit():
    for present, places in [(["bob"], [1]), ([], [])]:
        room = table("ann", "bob")
        arrive(room, *present)
        room.time_up()
        assert room.snapshot()["result"] == {"reason": "forfeit", "places": places}


def test_it_waits_only_a_second_for_someone_who_missed_the_last_game_too():
    room = table("ann", "bob", absentees=("bob",))
    assert waits_ms(room) == 15_000
    arrive(room, "ann")
    assert waits_ms(room) == 1_000
