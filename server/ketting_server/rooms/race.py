"""A race on puzzles: everyone gets the same one, round after round."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.games import Miss
from ketting.protocol import Code, Refused
from ketting.protocol.codec import to_json
from ketting.protocol.errors import refused_as
from ketting.protocol.names import house_level
from ketting.puzzles import Puzzle, SortedPuzzle, SumsPuzzle
from ketting.reasons import Reason
from ketting.scoring import race_places, round_points, solving_points
from ketting_server.rooms.match import Decision
from ketting_server.rooms.records import (
    Answered,
    Deal,
    Ended,
    NameChange,
    NextRound,
    Record,
    Resigned,
    Scored,
)

# A longer answer is stored in its shortest form, so that attempts can't fill the disk.
_KEPT_AS_SENT_BYTES = 1024
# After this many in a round, an answer that is no better is judged but leaves no record.
_RECORDED_TRIES = 30
_ROUNDING = 1e-9  # in a sum puzzle's error


class RaceRules(NamedTuple):
    round_ms: int
    break_ms: int
    late_join: bool
    speed_counts: bool
    host_paced: bool = False


@dataclass(slots=True)
class _Attempts:
    """One seat's answers in one round."""

    digests: set[str] = field(default_factory=set)
    miss: Miss = None
    best: Any = None
    best_seq: int = 0
    took_ms: int | None = None


class Race:
    def __init__(self, players: Sequence[wire.Player], deal: Deal, rules: RaceRules) -> None:
        self.rules = rules
        self.answered: Counter[int] = Counter()  # by seat, in all rounds
        self.removed: list[int] = []  # by the host, who wants no more of them
        self.absent: dict[int, Resigned] = {}  # those of them who count for nobody's points
        self.round_opened_at: int | None = None
        self._deal = deal
        self._round = 1
        self._scored = False
        self._stopped = False
        self._names: list[str] = []
        self._scores: list[int] = []
        self._resigned: list[int] = []
        self._attempts: list[_Attempts] = []
        self._busy: set[int] = set()  # the seats that are not done with this round
        self._house: set[int] = set()
        self._drafts: dict[int, Answered] = {}  # not stored, as clients send them again
        for player in players:
            self.add_player(player)

    @property
    def stage(self) -> tuple[int, int]:
        """The round's number and its milliseconds. The break after it has a minus."""
        if self._in_break:
            return -self._round, 0 if self.rules.host_paced else self.rules.break_ms
        return self._round, self.rules.round_ms

    def add_player(self, player: wire.Player) -> None:
        self._names.append(player.name)
        self._scores.append(0)
        self._attempts.append(_Attempts())
        if house_level(player.name):
            self._house.add(len(self._names))
        self._busy.add(len(self._names))

    def change_name(self, change: NameChange) -> None:
        self._names = list(change.of_all(self._names))

    def decide(self, seat: int, request: wire.Move | wire.Answer | wire.Resign) -> Decision:
        if isinstance(request, wire.Move):
            raise Refused(Code.BAD_MESSAGE, "a puzzle takes an `answer`, not a `move`")
        if seat in self._resigned:
            reason = Reason.KICKED() if seat in self.absent else Reason.RESIGNED()
            raise Refused(Code.NOT_PLAYING, reason)
        if isinstance(request, wire.Resign):
            return Resigned(seat), wire.Ok(request.room)
        return self._judge(seat, request)

    def end_round(self, number: int) -> Record | None:
        self._check_begun(number)
        return Scored() if number == self._round and not self._scored else None

    def next_round(self, after: int) -> Record | None:
        self._check_begun(after)
        if after == self._round and not self._scored:
            raise Refused(Code.NOT_ALLOWED, f"round {after} is still running")
        return NextRound() if after == self._round and self._in_break else None

    def remove(self, seat: int, by_group: bool = False) -> Record | None:
        return None if seat in self.removed else Resigned(seat, "removed", True, by_group)

    def is_out(self, seat: int) -> bool:
        return seat in self._resigned

    def readmit(self, seat: int) -> None:
        self._resigned.remove(seat)
        self.removed = [each for each in self.removed if each != seat]
        self.absent.pop(seat, None)
        if not self._is_done(seat):
            self._busy.add(seat)

    def keep_draft(self, seat: int, draft: wire.Draft, took_ms: int) -> None:
        """Note an answer in the making in place of the last, unless it would be refused."""
        if draft.round != self._round:
            return
        self._drafts.pop(seat, None)
        with suppress(Refused):
            record, _ = self.decide(seat, wire.Answer(draft.room, draft.round, draft.answer))
            if isinstance(record, Answered):
                self._drafts[seat] = replace(record, took_ms=took_ms)

    def due_drafts(self) -> list[Answered]:
        """The drafts that count if the round ends now, oldest first."""
        return [draft for seat, draft in self._drafts.items() if not self._is_done(seat)]

    def ahead_untouched(self, attempt: Answered) -> list[str]:
        """Who has yet to answer, if this attempt alone is worse than the table as it was given.

        Their pages hand in that table when they hear of it.
        """
        is_first = self._attempts[attempt.seat - 1].miss is None
        if not (is_first and self.rules.speed_counts and isinstance(self._puzzle, SumsPuzzle)):
            return []
        untouched = self._puzzle.miss([]) + _ROUNDING
        if attempt.miss <= untouched or any((it.miss or 0) > untouched for it in self._attempts):
            return []
        idle = (seat for seat in self._busy if self._attempts[seat - 1].miss is None)
        return [self._names[seat - 1] for seat in idle if seat != attempt.seat]

    def stop(self) -> Record:
        return Ended("stopped", self._places()) if self._scored else Scored(stopped=True)

    def time_up(self) -> Record:
        return NextRound() if self._scored else Scored()

    def follow_up(self) -> Record | None:
        if not self._scored:
            return None if self._busy else Scored()
        if self._has_more_rounds:
            return None if self._in_break else NextRound()
        return Ended("stopped" if self._stopped else "finished", self._places())

    def apply(self, record: Record, room: str, seq: int) -> wire.Event:
        match record:
            case Answered():
                attempts = self._attempts[record.seat - 1]
                attempts.digests.add(record.digest)
                self._drafts.pop(record.seat, None)
                self.answered[record.seat] += 1
                if attempts.miss is None or record.miss < attempts.miss:
                    attempts.miss, attempts.best = record.miss, record.answer
                    attempts.best_seq, attempts.took_ms = seq, record.took_ms
                miss, done = record.miss if self._shows_misses else None, self._is_done(record.seat)
                if done:
                    self._busy.discard(record.seat)
                return wire.Progress(room, seq, self._round, record.seat, miss, done)
            case Resigned():
                self._busy.discard(record.seat)
                if record.seat not in self._resigned:
                    self._resigned.append(record.seat)
                if record.cause == "removed":
                    self.removed.append(record.seat)
                if record.absent:
                    self.absent[record.seat] = record
                return wire.Resigned(room, seq, record.seat, (record.seat,), cause=record.cause)
            case Scored():
                self._stopped, self._drafts = record.stopped, {}
                return self._score(room, seq)
            case _:
                assert isinstance(record, NextRound)
                self.round_opened_at = record.at
                self._round += 1
                self._scored = False
                self._attempts = [_Attempts() for _ in self._scores]
                self._busy = set(range(1, len(self._scores) + 1)).difference(self._resigned)
                return wire.Round(room, seq, self._round)

    def state(self, time_ms: int) -> wire.RaceState:
        misses = [attempts.miss for attempts in self._attempts]
        return wire.RaceState(
            round=self._round,
            puzzle=self._puzzle,
            misses=misses if self._shows_misses else [None] * len(misses),
            scores=list(self._scores),
            time_ms=0 if self._scored else time_ms,
            resigned=sorted(self._resigned),
            break_ms=time_ms if self._in_break else None,
            absent=sorted(self.absent),
        )

    state_for_msgpack = state

    def final_state(self) -> wire.RaceState:
        return replace(self.state(0), break_ms=None)

    def secrets(self, seat: int) -> tuple[int | None, Any]:
        return self._attempts_left(seat), self._attempts[seat - 1].best

    @property
    def scores(self) -> Sequence[int]:
        return self._scores

    @property
    def never_played(self) -> tuple[int, ...]:
        """The seats that left, or let every round run out, without an answer."""
        return tuple(seat for seat in range(1, len(self._scores) + 1) if not self.answered[seat])

    @property
    def rounds_opened(self) -> int:
        return self._round

    def results(self) -> list[wire.RoundResult]:
        """Each player's result in the round that has just been scored."""
        by_seat = zip(self._names, self._attempts, self._points(), strict=True)
        return [
            wire.RoundResult(
                name, self._round, own.best, own.miss, len(own.digests), own.took_ms, points
            )
            for seat, (name, own, points) in enumerate(by_seat, 1)
            if seat not in self.absent
        ]

    @property
    def _has_more_rounds(self) -> bool:
        anyone_left = len(self._resigned) < len(self._scores)
        return self._round < len(self._deal) and anyone_left and not self._stopped

    @property
    def _in_break(self) -> bool:
        has_breaks = self.rules.break_ms > 0 or self.rules.host_paced
        return self._scored and has_breaks and self._has_more_rounds

    @property
    def _puzzle(self) -> Puzzle:
        return self._deal[self._round - 1][0]

    def _check_begun(self, number: int) -> None:
        if not 1 <= number <= self._round:
            raise Refused(Code.STALE_ROUND, f"it is round {self._round}, not {number}")

    def _judge(self, seat: int, request: wire.Answer) -> Decision:
        if request.round != self._round:
            raise Refused(Code.STALE_ROUND, f"it is round {self._round}, not {request.round}")
        if self._scored:
            raise Refused(Code.STALE_ROUND, f"round {self._round} is over")
        with refused_as(Code.BAD_ANSWER):
            canonical = self._puzzle.canonical(request.answer)
        digest = hashlib.blake2b(to_json(canonical), digest_size=8).hexdigest()
        miss, left = self._puzzle.miss(canonical), self._attempts_left(seat)
        tried = self._attempts[seat - 1]
        is_futile = len(tried.digests) >= _RECORDED_TRIES and miss >= (tried.miss or 0)
        if digest in tried.digests or is_futile:
            return None, wire.Judged(request.room, miss, left)
        if left == 0:
            raise Refused(Code.NO_ATTEMPTS, "you have no attempts left in this round")
        kept = request.answer if len(to_json(request.answer)) <= _KEPT_AS_SENT_BYTES else canonical
        reply = wire.Judged(request.room, miss, None if left is None else left - 1)
        return Answered(seat, kept, miss, digest), reply

    def _score(self, room: str, seq: int) -> wire.Scored:
        misses, points = [attempts.miss for attempts in self._attempts], self._points()
        self._scores = [score + won for score, won in zip(self._scores, points, strict=True)]
        self._scored = True
        return wire.Scored(room, seq, self._round, misses, points, self._deal[self._round - 1][1])

    def _points(self) -> list[int]:
        present = {seat: it for seat, it in enumerate(self._attempts, 1) if seat not in self.absent}
        answers = [(attempts.miss, attempts.best_seq) for attempts in present.values()]
        if self.rules.speed_counts:
            won = round_points(answers, true_or_false=isinstance(self._puzzle, SortedPuzzle))
        else:
            won = solving_points([miss for miss, _ in answers])
        by_seat = dict(zip(present, won, strict=True))
        return [by_seat.get(seat, 0) for seat in range(1, len(self._attempts) + 1)]

    def _places(self) -> tuple[int, ...]:
        return race_places(self._scores, self._resigned)

    def _attempts_left(self, seat: int) -> int | None:
        # A house bot answers once. If it misses, people should not have to wait for the clock.
        allowed = 1 if seat in self._house else self._puzzle.attempts
        return None if allowed is None else allowed - len(self._attempts[seat - 1].digests)

    def _is_done(self, seat: int) -> bool:
        solved = self._attempts[seat - 1].miss == 0
        return solved or seat in self._resigned or self._attempts_left(seat) == 0

    @property
    def _shows_misses(self) -> bool:
        """They are hidden while attempts are limited, since they would help a rival to guess."""
        return self._scored or self._puzzle.attempts is None
