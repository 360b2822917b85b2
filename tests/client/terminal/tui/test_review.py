import asyncio
import json

from ketting import replay
from ketting_client.terminal.session import coaching
from ketting_client.terminal.tui.review import ReviewScreen
from tests.client.cli.test_analyse import SLIPS
from tests.client.terminal.tui.driving import driving

LOST = SLIPS | {
    "board": ["....", "....", "...."],
    "settings": {
        "position": {
            "owners": ["0000", "0120", "0002"],
            "points": ["0000", "0330", "0001"],
            "next": 1,
        }
    },
    "steps": [[0, 0], [3, 2]],
    "result": {"reason": "last_standing", "places": [2, 1]},
}


async def test_a_review_marks_a_missed_win_and_judges_a_better_move():
    turns = []

    async def play_on(turn, move):
        turns.append((turn, move))

    async with driving(ReviewScreen(replay.read(json.dumps(SLIPS)), play_on=play_on)) as screen:
        await screen.press("end", "r")
        await screen.sees("Accuracy:", "100%│")
        await screen.press("home", "right", "right", "right")
        await screen.sees("Blunder: 100%")
        await screen.press("t")
        await screen.sees("Find a better move")
        await screen.press("right", "enter")
        await screen.sees("There is better")
        await screen.press("left", "enter")
        await screen.sees("1 1 is the best move")
        await screen.press("o")  # which that move has won
        await screen.press("home", "right", "right", "o")
        await screen.pilot.pause()
    assert turns == [(3, None)]


async def test_a_losers_review_opens_at_the_deciding_mistake_and_plays_on_from_the_answer():
    turns = []

    async def play_on(turn, move):
        turns.append((turn, move))

    async with driving(
        ReviewScreen(replay.read(json.dumps(LOST)), play_on=play_on, seat=1)
    ) as screen:
        await screen.press("r")
        await screen.sees("This is where you lost", "Blunder")
        await screen.press("t", "a", "o")
        await screen.pilot.pause()
    [(turn, move)] = turns
    assert turn == 1 and move not in (None, (0, 0))


async def test_a_review_says_that_it_waits_for_the_engine(monkeypatch):
    compiled = asyncio.Event()
    monkeypatch.setattr(coaching, "prepare", lambda *_: compiled.wait())
    async with driving(ReviewScreen(replay.read(json.dumps(SLIPS)))) as screen:
        await screen.press("end", "r")
        await screen.sees("Wait: getting the AI", "minute.")
        compiled.set()
        await screen.sees("Accuracy:")
        assert "Wait:" not in screen.text
