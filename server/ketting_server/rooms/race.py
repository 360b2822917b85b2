"""A race on puzzles: everyone gets the same one, round after round."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ketting import protocol as wire
from ketting.errors import InvalidInput
from ketting.games import Miss
from ketting.protocol import Code, Refused
from ketting.protocol.codec import to_json
from ketting.protocol.names import house_level
from ketting.puzzles import Puzzle, SortedPuzzle
from ketting_server.rooms.match import Decision
from ketting_server.rooms.records import Answered, Deal, Ended, NextRound, Record, Resigned, Scored

# A longer answer is stored in its shortest form, so that attempts can't fill the disk.
_KEPT_AS_SENT_BYTES = 1024
_LAST_PLACE = (math.inf, 0)


@dataclass(slots=True)
class _Attempts:
    """One seat's answers in one round."""

    digests: set[str] = field(default_factory=set)
    miss: Miss = None
    best: Any = None
    best_seq: int = 0


class Race:
    def __init__(self, players: Sequence[wire.Player], deal: Deal, round_ms: int) -> None:
        self._deal = deal
        self._round_ms = round_ms
        self._round = 1
        self._scored = False
        self._scores = [0] * len(players)
        self._resigned: list[int] = []
        self._attempts = [_Attempts() for _ in players]
        self._house = {seat for seat, player in enumerate(players, 1) if house_level(player.name)}

    @property
    def stage(self) -> tuple[int, int]:
        return self._round, self._round_ms

    def decide(self, seat: int, request: wire.Move | wire.Answer | wire.Resign) -> Decision:
        if isinstance(request, wire.Move):
            raise Refused(Code.BAD_MESSAGE, "a puzzle takes an `answer`, not a `move`")
        if seat in self._resigned:
            raise Refused(Code.NOT_PLAYING, "you have resigned")
        if isinstance(request, wire.Resign):
            return Resigned(seat), wire.Ok(request.room)
        return self._judge(seat, request)

    def time_up(self) -> Record:
        return Scored()

    def follow_up(self) -> Record | None:
        seats = range(1, len(self._scores) + 1)
        if not self._scored:
            return Scored() if all(map(self._is_done, seats)) else None
        if self._round < len(self._deal) and len(self._resigned) < len(seats):
            return NextRound()
        ranks = [(seat in self._resigned, -self._scores[seat - 1]) for seat in seats]
        return Ended("finished", tuple(1 + sum(other < own for other in ranks) for own in ranks))

    def apply(self, record: Record, room: str, seq: int) -> wire.Event:
        match record:
            case Answered():
                attempts = self._attempts[record.seat - 1]
                attempts.digests.add(record.digest)
                if attempts.miss is None or record.miss < attempts.miss:
                    attempts.miss, attempts.best = record.miss, record.answer
                    attempts.best_seq = seq
                return wire.Progress(room, seq, self._round, record.seat, self._shown(record.miss))
            case Resigned():
                self._resigned.append(record.seat)
                return wire.Resigned(room, seq, record.seat, (record.seat,), cause=record.cause)
            case Scored():
                return self._score(room, seq)
            case _:
                self._round += 1
                self._scored = False
                self._attempts = [_Attempts() for _ in self._scores]
                return wire.Round(room, seq, self._round)

    def state(self, time_ms: int) -> wire.RaceState:
        return wire.RaceState(
            round=self._round,
            puzzle=self._puzzle,
            misses=[self._shown(attempts.miss) for attempts in self._attempts],
            scores=list(self._scores),
            time_ms=0 if self._scored else time_ms,
            resigned=sorted(self._resigned),
        )

    state_for_msgpack = state

    def final_state(self) -> wire.RaceState:
        return self.state(0)

    def secrets(self, seat: int) -> tuple[int | None, Any]:
        return self._attempts_left(seat), self._attempts[seat - 1].best

    @property
    def _puzzle(self) -> Puzzle:
        return self._deal[self._round - 1][0]

    def _judge(self, seat: int, request: wire.Answer) -> Decision:
        if request.round != self._round:
            raise Refused(Code.STALE_ROUND, f"it is round {self._round}, not {request.round}")
        try:
            canonical = self._puzzle.canonical(request.answer)
        except InvalidInput as error:
            raise Refused(Code.BAD_ANSWER, str(error)) from None
        digest = hashlib.blake2b(to_json(canonical), digest_size=8).hexdigest()
        miss, left = self._puzzle.miss(canonical), self._attempts_left(seat)
        if digest in self._attempts[seat - 1].digests:
            return None, wire.Judged(request.room, miss, left)
        if left == 0:
            raise Refused(Code.NO_ATTEMPTS, "you have no attempts left in this round")
        kept = request.answer if len(to_json(request.answer)) <= _KEPT_AS_SENT_BYTES else canonical
        reply = wire.Judged(request.room, miss, None if left is None else left - 1)
        return Answered(seat, kept, miss, digest), reply

    def _score(self, room: str, seq: int) -> wire.Scored:
        ranks = [self._rank(attempts) for attempts in self._attempts]
        misses = [attempts.miss for attempts in self._attempts]
        points = [
            sum(own < other for other in ranks) + (miss == 0)
            for own, miss in zip(ranks, misses, strict=True)
        ]
        self._scores = [score + won for score, won in zip(self._scores, points, strict=True)]
        self._scored = True
        return wire.Scored(room, seq, self._round, misses, points, self._deal[self._round - 1][1])

    def _rank(self, attempts: _Attempts) -> tuple[float, int]:
        # With only true and false to choose from, a wrong answer is worth no more than none.
        if attempts.miss is None or (attempts.miss and isinstance(self._puzzle, SortedPuzzle)):
            return _LAST_PLACE
        return attempts.miss, attempts.best_seq

    def _attempts_left(self, seat: int) -> int | None:
        # A house bot answers once. If it misses, people should not have to wait for the clock.
        allowed = 1 if seat in self._house else self._puzzle.attempts
        return None if allowed is None else allowed - len(self._attempts[seat - 1].digests)

    def _is_done(self, seat: int) -> bool:
        solved = self._attempts[seat - 1].miss == 0
        return solved or seat in self._resigned or self._attempts_left(seat) == 0

    def _shown(self, miss: Miss) -> Miss:
        """Where attempts are limited, a rival's miss would help to guess."""
        return miss if self._scored or self._puzzle.attempts is None else None
