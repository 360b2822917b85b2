"""Plays one game without a server, and notes how each player behaved."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

from ketting import protocol as wire
from ketting.chain import PASS, Board, Game, Result
from ketting.games import CHAIN
from ketting.replay import ChainReplay, Entry, Resignation, take_step
from ketting.text import printable
from ketting_client.matches.conduct import PlayerConduct
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.race_referee import play_race
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing
from ketting_client.players.budget import TimeControl
from ketting_client.players.player import BotPlayer, Fault, Overtime
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch

# As in a room, where three timeouts in a row resign a seat.
MAX_FAULTS_IN_A_ROW = 3


class _TimedStep(NamedTuple):
    """A step, with what a replay also knows of it."""

    step: Entry
    took_ms: int | None = None
    fault: str | None = None


class Referee:
    """Plays pairings by the rules. Everything else is by player, as a `seating` counts them.

    `odds` multiply the players' times in chain reaction. Players that are `admitted` have started
    once, so one slow start doesn't cost them the later games.
    """

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        specs: Sequence[Spec],
        odds: Sequence[float] = (),
        admitted: bool = False,
    ) -> None:
        self.rules, self._names, self._specs = rules, names, specs
        self._times = [rules.time.times(factor) for factor in odds or [1] * len(specs)]
        self._has_started = set(specs) if admitted else set()
        self._never_starts: dict[Spec, Fault] = {}

    async def play(self, pairing: Pairing) -> PlayedGame:
        players = tuple(wire.Player(printable(self._names[at]), bot=True) for at in pairing.seating)
        if self.rules.is_race:
            specs = [self._specs[index] for index in pairing.seating]
            return await play_race(self.rules, pairing, players, specs)
        turns, result, conduct = await self._play_chain(pairing)
        faults = [turn.fault for turn in turns]
        replay = ChainReplay(
            players=players,
            settings=_settings([self._times[index] for index in pairing.seating]),
            result=result,
            board=pairing.rows,
            steps=[turn.step for turn in turns],
            took_ms=[turn.took_ms for turn in turns],
            faults=faults if any(faults) else [],
        )
        return PlayedGame(pairing.number, replay, conduct, pairing.seating)

    async def _play_chain(
        self, pairing: Pairing
    ) -> tuple[list[_TimedStep], Result, list[PlayerConduct]]:
        game = Game(Board.from_rows(pairing.rows), len(pairing.seating))
        turns = [_TimedStep(move) for move in pairing.opening]
        for move in pairing.opening:
            game = game.play(*move)
        async with AsyncExitStack() as stack:
            seats = []
            for index in pairing.seating:
                spec = self._specs[index]
                player = spec.create(CHAIN.name, pairing.seed + index, self.rules.start_ms)
                await stack.enter_async_context(player)
                seats.append(
                    _RefereedSeat(spec, player, self._times[index], pairing.number, game.turn)
                )
            # Nobody's clock runs while a rival is still starting, and taking the core.
            for seat in seats:
                await self._await_start(seat)
            while (result := game.result) is None:
                seat = seats[game.next - 1]
                turns.append(await seat.turn(game, _banks(seats)))
                _, game = take_step(game, turns[-1].step)
                if game.result is None:
                    await self._await_start(seat)
        for seat in seats:
            seat.collect_output()
        return turns, result, [seat.conduct for seat in seats]

    async def _await_start(self, seat: "_RefereedSeat") -> None:
        """Wait for a player to start, or put it out. One that never has gets no more time."""
        if seat.leaves_for:
            return
        fault = self._never_starts.get(seat.spec)
        try:
            if fault is None:
                await seat.spec.make_ready(seat.player, CHAIN.name)
                self._has_started.add(seat.spec)
                seat.collect_output()
                return
        except Fault as error:
            fault = error
        if isinstance(fault, Overtime) and seat.spec not in self._has_started:
            self._never_starts[seat.spec] = fault
        seat.fail(fault)
        seat.leaves_for = "removed"


class _RefereedSeat:
    def __init__(
        self, spec: Spec, player: BotPlayer, time: TimeControl, game_number: int, turn: int
    ) -> None:
        self.spec, self.player = spec, player
        # A clock to itself, as players may have different times.
        self.clock = time.clock(seats=1)
        self.conduct = PlayerConduct()
        #: The cause for which it is resigned at its next turn.
        self.leaves_for: str | None = None
        self._time, self._game_number, self._turn = time, game_number, turn
        self._faults_in_a_row = 0

    async def turn(self, game: Game, banks: tuple[int, ...] | None) -> _TimedStep:
        if self.leaves_for:
            return _TimedStep(Resignation(game.next, self.leaves_for))
        self._turn = game.turn
        budget, watch = self._time.budget(game.next, banks), Stopwatch()
        try:
            move = await self.player.choose_timed(game, budget, watch)
        except Overtime as fault:
            self.fail(fault)
            self.clock = self.clock.after_timeout(1)
            return _TimedStep("timeout", int(budget.limit_ms))
        except Fault as fault:
            self.fail(fault)
            return _TimedStep(PASS, self._charge(watch), "crash")
        finally:
            self.conduct.add_turn(watch)
        self._faults_in_a_row = 0
        if game.outcome(*move) == "illegal":
            self.conduct.illegal += 1
            self._note(f"played {move}, {why_illegal(game, *move)}")
        return _TimedStep(move, self._charge(watch))

    def fail(self, fault: Fault) -> None:
        self.conduct.add_failure(self._when, fault, self.player.take_output())
        self._faults_in_a_row += 1
        if self._faults_in_a_row >= MAX_FAULTS_IN_A_ROW:
            self.leaves_for = "timeouts"

    def collect_output(self) -> None:
        self.conduct.add_output(self._when, self.player.take_output())

    @property
    def _when(self) -> str:
        return f"game {self._game_number}, turn {self._turn}"

    def _charge(self, watch: Stopwatch) -> int:
        took_ms = round(watch.own_ms)
        self.clock = self.clock.after_turn(1, took_ms)
        return took_ms

    def _note(self, cause: str) -> None:
        self.conduct.add_fault(self._when, cause, self.player.take_output())


def _banks(seats: list[_RefereedSeat]) -> tuple[int, ...] | None:
    banks = tuple(seat.clock.banks[0] if seat.clock.banks else 0 for seat in seats)
    return banks if any(seat.clock.banks for seat in seats) else None


def _settings(times: Sequence[TimeControl]) -> dict[str, object]:
    """Return a replay's settings, with each seat's clock if those differ."""
    clocks = [_clock_settings(time) for time in times]
    settings: dict[str, object] = {"seats": len(times), **clocks[0]}
    if any(clock != clocks[0] for clock in clocks):
        settings |= {name: max(clock[name] for clock in clocks) for name in clocks[0]}
        settings["clocks"] = clocks
    return settings


def _clock_settings(time: TimeControl) -> dict[str, int]:
    bank = {"bank_ms": time.bank_ms, "increment_ms": time.increment_ms}
    return {"move_ms": time.move_ms} | (bank if any(bank.values()) else {})


def why_illegal(game: Game, x: int, y: int) -> str:
    if (x, y) in game.board.walls:
        return "which is a wall"
    if owner := game.owner_at(x, y):
        return f"which belongs to seat {owner}"
    return f"which is off the board: x is 1 to {game.board.width} and y 1 to {game.board.height}"
