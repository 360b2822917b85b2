import pytest

from ketting import protocol as wire
from ketting.puzzles import LEVELS, NUMBER_NAME_LANGUAGES, WORD_KINDS, number_names
from tests.server.rooms.driving import Driver
from tests.support.puzzles import LETTERS, SORT, SORTED, SUMS, VALUES

NAMES = ("ann", "bob", "cas", "dan")


def race(seats, *exercises):
    settings = {"seats": seats, "puzzles": [each.puzzle for each in exercises]}
    return Driver(exercises[0].game, settings).seat(*NAMES[:seats])


def answer(room, name, given, round_=1):
    reply = room.ask(name, wire.Answer, round_, given)
    return reply if isinstance(reply, str) else (reply["miss"], reply["attempts_left"])


def test_a_lower_miss_ranks_higher_and_then_the_earlier_answer():
    room = race(4, LETTERS)
    worst, close, as_close = LETTERS.wrong
    for name, given in [("ann", worst), ("bob", close), ("ann", as_close), ("cas", LETTERS.right)]:
        answer(room, name, given)
    room.time_up()
    scored = room.last("scored")
    assert (scored["misses"], scored["points"]) == ([1, 1, 0, None], [1, 2, 4, 0])
    assert room.snapshot()["result"] == {"reason": "finished", "places": [3, 2, 1, 4]}


def test_a_later_answer_that_is_no_better_changes_nothing():
    room = race(2, LETTERS)
    worst, close, as_close = LETTERS.wrong
    for name, given in [("ann", close), ("bob", close), ("ann", as_close), ("ann", worst)]:
        answer(room, name, given)
    assert room.snapshot("ann")["best"] == close
    assert room.last("progress")["miss"] == 3
    room.time_up()
    assert room.last("scored")["points"] == [1, 0]


def test_a_wrong_guess_at_sorted_shares_last_place_with_no_answer():
    room = race(3, SORTED)
    assert answer(room, "ann", SORTED.wrong[0]) == (1, 0)
    assert answer(room, "ann", SORTED.right) == "no_attempts"
    answer(room, "bob", SORTED.right)
    room.time_up()
    assert room.last("scored")["points"] == [0, 3, 0]
    assert room.snapshot()["result"]["places"] == [2, 1, 2]


@pytest.mark.parametrize("exercise", [VALUES, SORT])
def test_three_attempts_of_which_repeats_and_malformed_ones_take_none(exercise):
    room = race(2, exercise)
    for left, given in zip((2, 1, 0), exercise.wrong, strict=True):
        assert answer(room, "ann", "nonsense") == "bad_answer"
        assert answer(room, "ann", given) == answer(room, "ann", given)
        assert room.snapshot("ann")["attempts_left"] == left
    assert answer(room, "ann", exercise.right) == "no_attempts"
    assert [event["type"] for event in room.events].count("progress") == 3
    assert room.snapshot("bob")["attempts_left"] == 3


def test_moves_that_amount_to_the_same_are_one_answer():
    room = race(1, SUMS)
    assert answer(room, "ann", [[1, 1]]) == answer(room, "ann", [[1, 2], [1, -1], [0, 3]])
    assert room.last("progress")["seq"] == 3


def test_a_long_answer_is_kept_in_its_shortest_form():
    room = race(1, SUMS)
    answer(room, "ann", [[1, 1]] * 1000)
    assert room.snapshot("ann")["best"] == [[1, 1]]


def test_a_round_ends_once_every_seat_has_solved_resigned_or_run_out():
    room = race(3, SORTED, VALUES)
    answer(room, "ann", SORTED.wrong[0])
    room.ask("bob", wire.Resign)
    assert room.snapshot()["state"]["round"] == 1
    answer(room, "cas", SORTED.right)
    assert [event["type"] for event in room.events[-3:]] == ["progress", "scored", "round"]
    assert answer(room, "ann", SORTED.right) == "stale_round"
    assert answer(room, "bob", VALUES.right, 2) == "not_playing"
    assert (room.snapshot("ann")["attempts_left"], room.snapshot("ann")["best"]) == (3, None)


def test_resigned_seats_come_last_whatever_their_score():
    room = race(2, VALUES, SORT)
    answer(room, "ann", VALUES.right)
    room.time_up()
    room.ask("ann", wire.Resign)
    room.time_up()
    assert room.snapshot()["state"]["scores"] == [2, 0]
    assert room.snapshot()["result"]["places"] == [2, 1]


def test_when_everyone_has_resigned_no_later_puzzle_is_shown():
    room = race(1, VALUES, SORT)
    room.ask("ann", wire.Resign)
    assert [event["type"] for event in room.events[-3:]] == ["resigned", "scored", "ended"]
    assert room.snapshot()["state"]["puzzle"] == VALUES.puzzle


def test_a_puzzle_takes_no_move():
    assert race(1, SUMS).ask("ann", wire.Move, 1, 1, 1) == "bad_message"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("kind", ["sums", *WORD_KINDS])
def test_every_level_of_every_kind_is_solved_by_what_is_revealed(kind, level):
    game, settings = ("sums", {}) if kind == "sums" else ("words", {"kind": kind, "language": "nl"})
    watched, played = (Driver(game, {"level": level, **settings}).seat("ann") for _ in range(2))
    for round_ in (1, 2, 3):
        assert played.snapshot()["state"]["puzzle"]["kind"] == kind
        watched.time_up()
        assert answer(played, "ann", watched.last("scored")["solution"], round_)[0] == 0
    assert played.snapshot()["state"]["scores"] == [3]


def test_a_mixed_room_has_each_kind_before_any_again():
    deal = Driver("words", {"rounds": 4}).room.deal
    assert len({type(puzzle) for puzzle, _ in deal}) == 4


def test_the_number_names_start_with_the_chosen_language():
    deal = Driver("words", {"kind": "numbers", "language": "it", "rounds": 6}).room.deal
    assert deal[0] == number_names("it")
    assert all(number_names(language) in deal for language in NUMBER_NAME_LANGUAGES)
