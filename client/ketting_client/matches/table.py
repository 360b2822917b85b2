"""A game of chain reaction under way: its seats, their clocks, and what a lost turn costs.

A crash, a timeout, an illegal move and a pass all cost the turn. A seat *forfeits* if it so loses
round one or three turns in a row, or fails to start.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ketting.chain import PASS, Board, Game
from ketting.chain.turns import STALLED_ROUNDS
from ketting.replay import Entry, Resignation, take_step
from ketting_client.matches.conduct import Moment, PlayerConduct
from ketting_client.matches.schedule import Pairing
from ketting_client.players.budget import TimeControl
from ketting_client.players.player import BotPlayer, Fault, Overtime
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch


class TimedStep(NamedTuple):
    """A step, with what a replay also knows of it."""

    step: Entry
    took_ms: int | None = None
    fault: str | None = None


class Table:
    def __init__(
        self, pairing: Pairing, specs: Sequence[Spec], times: Sequence[TimeControl]
    ) -> None:
        self.game = Game(Board.from_rows(pairing.rows), len(pairing.seating))
        self.turns: list[TimedStep] = []
        self.seats = [
            RefereedSeat(number, specs[index], times[index], pairing.number)
            for number, index in enumerate(pairing.seating, 1)
        ]

    @property
    def mover(self) -> "RefereedSeat":
        return self.seats[self.game.next - 1]

    @property
    def seats_in(self) -> list["RefereedSeat"]:
        return [self.seats[number - 1] for number in self.game.alive] if self.game.next else []

    async def ask(self) -> TimedStep:
        """Get the mover's step. One that has forfeited resigns, but hands no win to an idler."""
        mover = self.mover
        if not mover.has_forfeited:
            return await mover.turn(self.game, self._banks())
        rival, *others = (seat for seat in self.seats_in if seat is not mover)
        if others or rival.has_just_placed:
            return TimedStep(Resignation(mover.number, mover.resigns_for))
        return TimedStep(PASS)

    def take(self, turn: TimedStep) -> None:
        self.turns.append(turn)
        _, self.game = take_step(self.game, turn.step)

    def _banks(self) -> tuple[int, ...] | None:
        clocks = [seat.clock.banks for seat in self.seats]
        return tuple(own[0] if own else 0 for own in clocks) if any(clocks) else None


class RefereedSeat:
    player: BotPlayer

    def __init__(self, number: int, spec: Spec, time: TimeControl, game_number: int) -> None:
        self.number, self.spec = number, spec
        # A clock to itself, as players may have different times.
        self.clock = time.clock(seats=1)
        self.conduct = PlayerConduct()
        self.has_forfeited = False
        self.resigns_for: str | None = None
        #: Whether it placed a point in its latest turn, as a built-in level is sure to.
        self.has_just_placed = spec.kind == "level"
        self._time, self._when = time, Moment(game_number, 1)
        self._lost_in_a_row = 0

    def sit(self, player: BotPlayer, game: Game) -> None:
        self.player, self.clock = player, self._time.clock(seats=1)
        self._when = Moment(self._when.game, game.turn)

    async def turn(self, game: Game, banks: tuple[int, ...] | None) -> TimedStep:
        self._when = Moment(self._when.game, game.turn)
        turn = await self._answer(game, banks)
        outcome = game.outcome(*turn.step) if isinstance(turn.step, tuple) else "timeout"
        if outcome == "illegal" and isinstance(turn.step, tuple):
            self.conduct.illegal += 1
            self._note(f"played {turn.step}, {_why_illegal(game, *turn.step)}")
        self.has_just_placed = outcome == "placed"
        self._lost_in_a_row = 0 if self.has_just_placed else self._lost_in_a_row + 1
        if self._lost_in_a_row >= (1 if game.opening else STALLED_ROUNDS) and game.legal_moves():
            self.has_forfeited = True
            if turn.fault or outcome == "timeout":
                self.resigns_for = "timeouts"  # as in a room
            elif outcome == "pass":
                when = "in round one" if game.opening else "after two turns without a point"
                self._note(f"passed, which loses the game {when}")
        return turn

    def fail_to_start(self, fault: Fault) -> None:
        self._fail(fault)
        self.has_forfeited, self.has_just_placed, self.resigns_for = True, False, "removed"

    def collect_output(self) -> None:
        self.conduct.add_output(self._when, self.player.take_output())

    async def _answer(self, game: Game, banks: tuple[int, ...] | None) -> TimedStep:
        budget, watch = self._time.budget(game.next, banks), Stopwatch()
        try:
            move = await self.player.choose_timed(game, budget, watch)
        except Overtime as fault:
            self._fail(fault)
            self.clock = self.clock.after_timeout(1)
            return TimedStep("timeout", int(budget.limit_ms))
        except Fault as fault:
            self._fail(fault)
            return TimedStep(PASS, self._charge(watch), "crash")
        finally:
            self.conduct.add_turn(watch)
        return TimedStep(move, self._charge(watch))

    def _charge(self, watch: Stopwatch) -> int:
        took_ms = round(watch.own_ms)
        self.clock = self.clock.after_turn(1, took_ms)
        return took_ms

    def _fail(self, fault: Fault) -> None:
        self.conduct.add_failure(self._when, fault, self.player.take_output())

    def _note(self, cause: str) -> None:
        self.conduct.add_fault(self._when, cause, self.player.take_output())


def _why_illegal(game: Game, x: int, y: int) -> str:
    if (x, y) in game.board.walls:
        return "which is a wall"
    if owner := game.owner_at(x, y):
        return f"which belongs to seat {owner}"
    return f"which is off the board: x is 1 to {game.board.width} and y 1 to {game.board.height}"
