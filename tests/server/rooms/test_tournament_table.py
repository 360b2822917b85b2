"""A tournament's room, until its game starts."""

from ketting import protocol as wire
from ketting_server.rooms.decisions import unseating
from tests.server.rooms.driving import Driver


def table(*lineup):
    settings = {"seats": len(lineup)}
    options = {"tournament": "cup", "show_up_ms": 15_000}
    return Driver("chain", settings, lineup=lineup, **options).opened_with(*lineup)


def arrive(room, *names):
    room.room.online += names
    room.happen()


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


def test_whoever_is_out_of_the_tournament_loses_their_seat_or_their_game():
    room = table("ann", "bob", "cas", "dee")
    room.happen([unseating(room.room, "dee", by_choice=False)])
    assert room.last("left")["kicked"]
    arrive(room, "ann", "bob", "cas")
    room.happen([unseating(room.room, "bob", by_choice=False)])
    assert room.last("resigned")["cause"] == "removed"
    assert [unseating(room.room, name, by_choice=False) for name in ("bob", "dee")] == [None] * 2
    room.happen([unseating(room.room, "cas", by_choice=True)])
    assert "cause" not in room.last("resigned")
