import asyncio
from types import SimpleNamespace

import pytest

from ketting.chain import Game
from ketting.protocol import Player, RaceState
from ketting.puzzles import SortedPuzzle, SumsPuzzle, ValuesPuzzle
from ketting_client.ai.simple import Random
from ketting_client.bots.pacing import HousePlayer, SearchQueue, pause_ms
from ketting_client.players.budget import Budget, TimeControl

PERSON, BOT = Player("Ann", False), Player("House easy", True)


def room(state, rival=PERSON, **settings):
    return SimpleNamespace(room="abc", seat=2, players=(rival, BOT), state=state, settings=settings)


def race(puzzle, miss=None):
    return room(RaceState(1, puzzle, [miss, None], [0, 0], 100_000), round_ms=100_000)


def test_a_move_takes_a_moment_only_where_a_person_plays():
    state = Game().to_state()
    assert 500 <= pause_ms(room(state, move_ms=60_000), "max", {}) <= 1000
    assert pause_ms(room(state, move_ms=1000), "max", {}) == 100
    assert pause_ms(room(state, BOT, move_ms=60_000), "max", {}) == 0


def test_lower_levels_leave_people_more_of_a_round():
    sums = race(SumsPuzzle([[1, 2], [1, 2]]))
    pauses = [pause_ms(sums, level, {}) for level in ("random", "easy", "medium", "hard", "max")]
    assert pauses == sorted(set(pauses), reverse=True)
    assert 40_000 <= pauses[1] <= 70_000
    assert pauses[-1] == 0


def test_people_who_are_done_are_not_kept_waiting():
    sums, question = SumsPuzzle([[1, 2], [1, 2]]), SortedPuzzle("AB", [1, 2], ["A", "B"])
    assert pause_ms(race(sums, miss=1.4), "easy", {(1, 1): [5000]}) > 0
    assert pause_ms(race(sums, miss=0), "easy", {(1, 1): [5000]}) == 0
    assert pause_ms(race(question), "easy", {}) > 0
    assert pause_ms(race(question), "easy", {(1, 1): [5000]}) == 0


def test_an_answer_that_may_be_wrong_leaves_time_to_correct_it():
    values = race(ValuesPuzzle("AB", [1, 2], ["A", "B"]))
    assert pause_ms(values, "easy", {(1, 1): [5000]}) == 20_000
    assert pause_ms(values, "easy", {(1, 1): [5000, 18_000]}) == 33_000
    assert pause_ms(values, "easy", {(1, 1): [5000, 18_000, 19_000]}) == 0
    assert pause_ms(values, "easy", {(1, 1): [90_000]}) == pause_ms(values, "easy", {})


async def test_searches_take_turns_and_shrink_with_the_backlog():
    searches, running, shares = SearchQueue(), [], []

    async def search():
        async with searches.turn(Budget(10**6), usual_ms=600) as share:
            running.append(share)
            await asyncio.sleep(0)
            assert running == [share]
            shares.append(running.pop().think_ms)

    await asyncio.gather(*(search() for _ in range(4)))
    assert shares == pytest.approx([600, 200, 300, 600])


async def test_a_short_clock_does_not_wait_for_a_long_search():
    searches = SearchQueue()
    async with searches.turn(Budget(10**6), 500), searches.turn(Budget(20), 500) as hurried:
        assert hurried.think_ms == 1


async def test_a_house_bot_spares_its_bank(monkeypatch):
    told = []
    monkeypatch.setattr(Random, "choose", lambda _, game, ms: told.append(ms) or (1, 1))
    async with HousePlayer("random", "chain", SearchQueue()) as player:
        await player.choose(Game(), TimeControl(100, bank_ms=10_000).budget(1, (10_000, 10_000)))
    assert told[0] <= (100 + 10_000 / 20) / 4
