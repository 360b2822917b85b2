"""The reviews that are being made. Each goes on for as long as somebody keeps asking for it."""

import time
from dataclasses import dataclass

from ketting.chain import Cell, Game
from ketting.chain.review import ReviewedTurn, accuracy
from ketting.reasons import Reason
from ketting_server import tasks
from ketting_server.coaching import queries
from ketting_server.coaching.live.engine import Engine
from ketting_server.coaching.queries import PIECE_TURNS, ReviewPiece, Subject
from ketting_server.fairness.share import Share
from ketting_server.limits import Limits, within
from ketting_server.rate_limit import too_many
from ketting_server.store.store import Store

_PATIENCE_SECONDS = 10


@dataclass
class _Wish:
    asker: Share
    renewed_at: float


class Reviews:
    def __init__(self, limits: Limits, store: Store, analysis: Engine) -> None:
        self._limits = limits
        self._store = store
        self._analysis = analysis
        self._wishes: dict[Subject, _Wish] = {}

    def renew(self, subject: Subject) -> bool:
        """Keep a review going. Returns whether it is under way."""
        if wish := self._wishes.get(subject):
            wish.renewed_at = time.monotonic()
        return wish is not None

    def check(self, asker: Share) -> None:
        """Refuse a review that would be one too many."""
        askers, limits = [wish.asker for wish in self._wishes.values()], self._limits
        at_address = sum(address == asker[0] for address, _ in askers)
        if not (
            within(askers.count(asker), limits.reviews_per_player)
            and within(at_address, limits.reviews_per_address)
            and within(len(askers), limits.reviews)
        ):
            raise too_many(Reason.TOO_MANY_REVIEWS())

    def begin(
        self, subject: Subject, seats: int, played: list[tuple[Game, Cell]], asker: Share
    ) -> None:
        if not self.renew(subject):
            self.check(asker)
            self._wishes[subject] = _Wish(asker, time.monotonic())
            task = tasks.spawn(self._make(subject, seats, played), asker)
            task.add_done_callback(lambda _: self._wishes.pop(subject))

    async def _make(self, subject: Subject, seats: int, played: list[tuple[Game, Cell]]) -> None:
        turns: list[ReviewedTurn] = []
        while time.monotonic() - self._wishes[subject].renewed_at < _PATIENCE_SECONDS:
            # An earlier attempt, or another node, may have got further.
            stored = await self._store.slow_reader.read(queries.page, subject, len(turns))
            if stored.accuracy is not None:
                return
            turns += stored.turns
            if not stored.turns:
                start, coming = len(turns), played[len(turns) : len(turns) + PIECE_TURNS]
                turns += [await self._analysis.review(*each) for each in coming]
                summed_up = accuracy(turns, seats) if len(turns) == len(played) else None
                await self._store.journal.write(
                    queries.add, subject, start, ReviewPiece(turns[start:], summed_up)
                )
