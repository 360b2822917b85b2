"""The house's answers to its server's questions about positions."""

import asyncio
import logging

import msgspec

from ketting.chain import Game
from ketting.chain.review import ANSWER, THINK_MS, Question
from ketting_client.bots.pacing import SearchQueue
from ketting_client.waiting import in_thread

log = logging.getLogger(__name__)

_HINT_MS = 200


async def answer_questions(questions: asyncio.Queue[Question], searches: SearchQueue) -> None:
    """Print a line for each, in order. The house bots' moves go first."""
    question = await questions.get()
    from ketting_client.ai.analysis.reviewer import Reviewer

    reviewer = Reviewer(THINK_MS)

    def answer() -> object:
        game = Game.from_state(question.state, question.seats)
        if question.played is None:
            return reviewer.hint(game, _HINT_MS)
        return reviewer.review(game, question.played)

    while True:
        await searches.lull()
        try:
            line = msgspec.json.encode(await in_thread(answer)).decode()
        except Exception:  # one position must not end everybody's games
            log.exception("a position could not be analysed")
            line = ""
        print(f"{ANSWER}{line}", flush=True)
        question = await questions.get()
