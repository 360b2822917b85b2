import asyncio
from types import SimpleNamespace

import pytest

from ketting.chain import Game
from ketting.protocol import Refused
from ketting_server import tasks
from ketting_server.coaching.live.engine import Engine
from ketting_server.coaching.live.reviews import Reviews
from ketting_server.limits import Limits

ANN, BOB = ("10.0.0.1", "Ann"), ("10.0.0.1", "Bob")


class House:
    """Fails on a game of nine seats."""

    def __init__(self):
        self.asked = []

    async def wait_for(self, level):
        pass

    async def ask(self, question):
        self.asked.append(question.seats)
        await asyncio.sleep(0.001)
        return b"" if question.seats == 9 else b"[[1, 1], 0.5]"


async def test_one_question_passes_a_backlog_and_a_failure_stops_no_other():
    analysis = Engine(house := House())
    asked = [(ANN, 9), *[(ANN, 2)] * 10, (BOB, 3)]
    failing, *others = (tasks.start(analysis.hint(Game(seats=n)), share) for share, n in asked)
    running = asyncio.create_task(analysis.run())
    assert await asyncio.gather(*others) == [((1, 1), 0.5)] * 11
    with pytest.raises(Refused, match="no answer"):
        await failing
    assert house.asked.index(3) == 1
    running.cancel()


async def test_nobody_can_have_all_the_reviews():
    store = SimpleNamespace(archive=SimpleNamespace(read=lambda *_: asyncio.Event().wait()))
    reviews = Reviews(Limits(reviews_per_player=1, reviews_per_address=2), store, None)
    reviews.begin("a", 2, [], ANN)
    reviews.begin("a", 2, [], ANN)  # asking again costs nothing
    with pytest.raises(Refused, match="too many"):
        reviews.begin("b", 2, [], ANN)
    reviews.begin("b", 2, [], BOB)
    with pytest.raises(Refused, match="too many"):
        reviews.check(("10.0.0.1", "Cat"))
    reviews.check(("10.0.0.2", "Cat"))
