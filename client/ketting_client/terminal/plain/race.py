"""A race on puzzles, line by line."""

import math
from collections.abc import Sequence
from typing import Any

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.games import is_hall
from ketting.protocol import RaceState
from ketting.puzzles import Puzzle, SortedPuzzle, SortPuzzle, SumsPuzzle, ValuesPuzzle
from ketting_client.terminal.console import columns, show
from ketting_client.terminal.plain.game_view import GameView
from ketting_client.terminal.plain.puzzle_input import input_for
from ketting_client.terminal.session.event_text import LEADERS, REMOVED_YOURSELF
from ketting_client.terminal.session.room_session import RoomSession, Update
from ketting_client.terminal.wording import clock, counted
from ketting_client.turns import own_turn

_SOLVED_AT_A_TIME = 25  # that a crowd's host is told of


class OwnRound:
    """This person's part in one round."""

    def __init__(self, room: wire.Snapshot, state: RaceState) -> None:
        self.round = state.round
        self.puzzle = state.puzzle
        self.input = input_for(state.puzzle, room.best)
        self.best_miss: float = math.inf if room.best is None else self.puzzle.miss(room.best)
        self.attempts_left = room.attempts_left

    @property
    def is_done(self) -> bool:
        return self.best_miss == 0 or self.attempts_left == 0


class RaceView(GameView):
    def __init__(self, session: RoomSession) -> None:
        super().__init__(session)
        self._latest: OwnRound | None = None

    @property
    def expects_input(self) -> bool:
        is_due = own_turn(self.session.room) is not None
        return is_due and self._attempt is not None and not self._attempt.is_done

    def help(self) -> list[str]:
        return [
            "Everyone gets the same puzzle. The closer answer wins, and then the earlier one.",
            *(self._attempt.input.question() if self._attempt else []),
        ]

    def picture(self) -> list[str]:
        if (attempt := self._attempt) is None:
            return []
        scores = self._table(self._scores())
        if self.room.status == "over":
            return scores
        if self.session.name in self.room.removed:
            return [REMOVED_YOURSELF]
        if pause := self._pause():
            return [*scores, *pause]
        limits = [self._time_left]
        if self.room.seat and attempt.attempts_left is not None:
            limits.append(counted(attempt.attempts_left, "attempt"))
        title = f"Round {attempt.round} of {self.room.settings['rounds']} ({', '.join(limits)})"
        return ["", title, *attempt.input.question(), *attempt.input.working()]

    def after(self, update: Update) -> list[str]:
        match update.message:
            case wire.Started() | wire.Round():
                return self.picture()
            case wire.Readmitted(name=name) if name == self.session.name:
                return self.picture()
            case wire.Progress(seat=seat, miss=miss) if seat != self.room.seat:
                return self._rival(seat, miss, update.before)
            case wire.Scored() as scored:
                return self._results(scored)
        return []

    def claims(self, line: str) -> bool:
        return self._attempt is not None and self._attempt.input.claims(line)

    async def play(self, line: str) -> None:
        if (attempt := self._attempt) is None:
            raise KettingError("the game has not started yet")
        if not self.expects_input:
            playing = self.session.is_playing
            raise KettingError("wait for the next round" if playing else "you are not in the game")
        answer = attempt.input.enter(line)
        show(*attempt.input.working())
        # Where attempts are free, each improvement goes in at once: time can't run out on it.
        limited = attempt.puzzle.attempts is not None
        if answer is not None and (limited or attempt.puzzle.miss(answer) < attempt.best_miss):
            await self._hand_in(attempt, answer)

    async def _hand_in(self, attempt: OwnRound, answer: Any) -> None:
        request = wire.Answer(self.room.room, attempt.round, answer)
        judged = await self.session.connection.request(request, wire.Judged)
        attempt.best_miss = min(attempt.best_miss, judged.miss)
        attempt.attempts_left = left = judged.attempts_left
        if attempt.is_done:
            await self.session.catch_up()
        if attempt is not self._attempt or self.room.status == "over":
            return  # the round's results have told it all
        if judged.miss == 0:
            show("Solved!")
        elif left is None:
            show(f"Handed in as your best so far ({self._time_left}).")
        else:
            fault = miss_in_words(attempt.puzzle, judged.miss)
            show(f"No: {fault}. {counted(left, 'attempt')} left.")

    @property
    def _time_left(self) -> str:
        return f"{clock(self.session.seconds_left)} left" if self.session.is_timed else "no hurry"

    @property
    def _attempt(self) -> OwnRound | None:
        state = self.room.state
        if isinstance(state, RaceState) and not (
            self._latest and self._latest.round == state.round
        ):
            self._latest = OwnRound(self.room, state)
        return self._latest

    def _rival(self, seat: int, miss: float | None, before: wire.Snapshot | None) -> list[str]:
        if is_hall(len(self.room.players)):
            misses = self.room.state.misses if isinstance(self.room.state, RaceState) else []
            is_news = miss == 0 and misses.count(0) % _SOLVED_AT_A_TIME == 0
            return [f"{misses.count(0)} have solved it."] * is_news
        name = self.players[seat - 1].name
        if miss == 0:
            return [f"{name} has solved it."]
        assert before and isinstance(before.state, RaceState)
        # A class that reported every step would scroll the puzzle away.
        if self.expects_input or before.state.misses[seat - 1] is not None:
            return []
        return [f"{name} has handed in an answer."]

    def _results(self, scored: wire.Scored) -> list[str]:
        assert self._attempt
        puzzle, entered = self._attempt.puzzle, self._attempt.input
        rows = [
            (name, miss_in_words(puzzle, miss), f"+{points}", score)
            for (name, score), miss, points in zip(
                self._scores(), scored.misses, scored.points, strict=True
            )
        ]
        known = scored.solution is not None
        solution = [f"A solution: {entered.spelled(scored.solution)}"] if known else []
        return ["", f"Round {scored.round} is over.", *solution, *self._table(rows), *self._pause()]

    def _table(self, by_seat: Sequence[tuple[str, ...]]) -> list[str]:
        """Show the rows that have a name; of a crowd, only the leaders' and this person's."""
        state, own = self.room.state, self.room.seat
        assert isinstance(state, RaceState)
        seats = [seat for seat, row in enumerate(by_seat, 1) if row[0]]
        if not is_hall(len(seats)):
            return columns(by_seat[seat - 1] for seat in seats)
        seats.sort(key=lambda seat: -state.scores[seat - 1])
        shown = [seat for at, seat in enumerate(seats) if at < LEADERS or seat == own]
        solved = sum(state.misses[seat - 1] == 0 for seat in seats)
        return [*columns(by_seat[it - 1] for it in shown), f"{solved} of {len(seats)} solved it."]

    def _pause(self) -> list[str]:
        state = self.room.state
        if not isinstance(state, RaceState) or state.break_ms is None:
            return []
        timed = f"in {clock(self.session.seconds_left)}"
        is_timed = self.session.is_timed and not self.room.settings.get("host_paced")
        when = timed if is_timed else "when the host says so"
        advice = " Type next to go on now." * self.session.is_in_charge
        return [f"Round {state.round + 1} starts {when}.{advice}"]

    def _scores(self) -> list[tuple[str, str]]:
        """List each seat's name and score. The name of a removed player is blank."""
        assert isinstance(self.room.state, RaceState)
        scores = zip(self.players, self.room.state.scores, strict=True)
        return [(player.name, counted(score, "point")) for player, score in scores]


def miss_in_words(puzzle: Puzzle, miss: float | None) -> str:
    if not miss:
        return "no answer" if miss is None else "solved"
    match puzzle:
        case SumsPuzzle():
            return f"error {miss:.2f}"
        case SortedPuzzle():
            return "wrong"
        case SortPuzzle():
            return f"{counted(int(miss), 'word')} out of place"
        case ValuesPuzzle():
            return f"{counted(int(miss), 'value')} wrong"
    return f"{counted(int(miss), 'total')} wrong"
